// What the model's vertex shader hands its fragment shader. VARYING is "out" in one and "in" in the other.
// A mesh's row of the material table is fetched once a vertex and passed on flat, which costs far less than
// fetching it for every pixel.

VARYING vec3 vPosition;
VARYING vec3 vNormal;

flat VARYING vec4 vColor;     // diffuse, and alpha
flat VARYING vec4 vSpecular;  // colour and glossiness; or metalness, roughness
flat VARYING vec4 vEmission;  // colour, and the alpha limit
flat VARYING vec4 vOptions;   // normal scale in x and y, occlusion strength, alpha rule

#ifdef REFLECTION
flat VARYING vec2 vReflection;  // strength and blur
#endif
#ifdef VERTEX_COLOR
VARYING vec4 vVertexColor;
#endif

// A map is its place in the atlas, and its texture coordinates.
#ifdef DIFFUSE_MAP
flat VARYING uvec4 vDiffusePlace;
VARYING vec2 vDiffuseUV;
#endif
#ifdef NORMAL_MAP
flat VARYING uvec4 vNormalPlace;
VARYING vec2 vNormalUV;
VARYING vec4 vTangent;
#endif
#ifdef SPECULAR_MAP
flat VARYING uvec4 vSpecularPlace;
VARYING vec2 vSpecularUV;
#endif
#ifdef EMISSION_MAP
flat VARYING uvec4 vEmissionPlace;
VARYING vec2 vEmissionUV;
#endif
#ifdef LIGHT_MAP
flat VARYING uvec4 vLightPlace;
VARYING vec2 vLightUV;
#endif

#include "unit.glsl"
