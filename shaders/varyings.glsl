// What the model's vertex shader hands its fragment shader. VARYING is "out" in one and "in" in the other.
// A mesh's row of the material table is fetched once a vertex and passed on flat, which costs far less than
// fetching it for every pixel.

VARYING vec3 vPosition;
VARYING vec3 vNormal;
VARYING vec3 vToEye;  // not of unit length

flat VARYING vec4 vColor;     // diffuse, and alpha
flat VARYING vec4 vSpecular;  // colour and glossiness; or metalness, roughness
flat VARYING vec4 vEmission;  // colour, and the alpha limit
flat VARYING vec4 vOptions;   // normal scale in x and y, occlusion strength, alpha rule

#ifdef MIXED_SHADING
flat VARYING int vShadingModel;
#endif
#ifdef MIXED_LIGHTS
flat VARYING int vLightRig;
#endif
#ifdef REFLECTION
flat VARYING vec2 vReflection;  // strength and blur
#endif
#ifdef VERTEX_COLOR
VARYING vec4 vVertexColor;
#endif
#if defined(NORMAL_MAP) || defined(LOBES)
VARYING vec4 vTangent;
#endif
#ifdef LOBES
flat VARYING int vLobes;    // the first texel in uLobes
flat VARYING float vScale;  // from the mesh's space to the world's
VARYING vec4 vUVSets[2];
#endif

// A map is its region of the atlas, and its texture coordinates.
#ifdef DIFFUSE_MAP
flat VARYING uvec4 vDiffuseRegion;
VARYING vec2 vDiffuseUV;
#endif
#ifdef NORMAL_MAP
flat VARYING uvec4 vNormalRegion;
VARYING vec2 vNormalUV;
#endif
#if defined(NORMAL_MAP) && defined(UV_TRANSFORM)
flat VARYING vec4 vNormalTransform;  // the matrix of its texture transform
#endif
#ifdef SPECULAR_MAP
flat VARYING uvec4 vSpecularRegion;
VARYING vec2 vSpecularUV;
#endif
#ifdef EMISSION_MAP
flat VARYING uvec4 vEmissionRegion;
VARYING vec2 vEmissionUV;
#endif
#ifdef LIGHT_MAP
flat VARYING uvec4 vLightRegion;
VARYING vec2 vLightUV;
#endif

#include "normalize.glsl"
