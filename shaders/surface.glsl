// What a fragment's maps and material say of it. All directions are unit vectors in world space.

struct Surface {
    vec3 diffuse, emission;
    vec3 N, V;           // the normal, and toward the eye
    vec3 meshNormal;     // without the normal map
    float normalSpread;  // how far the normal turns within the pixel, in radians
    vec4 specularMap;
    float occlusion;
};

// What follows is known when a variant is compiled, unless its draw mixes shading models. The bits are those of
// shadingModel in renderer/features.go.
#ifdef MIXED_SHADING
#define SHADING_MODEL vShadingModel
#else
const int SHADING_MODEL = 0
#ifdef PHYSICAL
    | 1
#endif
#ifdef SPECULAR_GLOSS
    | 2
#endif
#ifdef LINEAR
    | 4
#endif
#ifdef UNLIT
    | 8
#endif
    ;
#endif

bool isPhysical() { return (SHADING_MODEL & 1) != 0; }
bool isSpecularGloss() { return (SHADING_MODEL & 2) != 0; }
bool isLinear() { return (SHADING_MODEL & 4) != 0; }
#ifdef UNLIT
bool isUnlit() { return true; }
#else
bool isUnlit() { return (SHADING_MODEL & 8) != 0; }
#endif

float metalnessOf(Surface s) {
#if defined(GLOSSY) || defined(LOBES)
    return isSpecularGloss() ? 0.0 : clamp(vSpecular.x * s.specularMap.b, 0.0, 1.0);
#else
    return 0.0;
#endif
}

float roughnessOf(Surface s) {
    return clamp(isSpecularGloss() ? 1.0 - vSpecular.a * s.specularMap.a : vSpecular.y * s.specularMap.g, 0.0, 1.0);
}

float faceSign() { return gl_FrontFacing ? 1.0 : -1.0; }

// Returns the normal of the side that shows.
vec3 meshNormal() {
    vec3 N = vec3(0);
#if defined(VERTEX_NORMALS) || !defined(FACE_NORMALS)
    N = safeNormalize(vNormal) * faceSign();
#endif
#ifdef FACE_NORMALS
    vec3 faceNormal = safeNormalize(cross(safeNormalize(dFdx(vPosition)), safeNormalize(dFdy(vPosition))));
    N = N == vec3(0) ? faceNormal : N;
#endif
    return N;
}

// One frame has one sample of a reflection for each pixel, so it blurs what the curve of the surface would alias.
float normalSpread(vec3 N) {
#if defined(DETAILED) && !defined(ACCUMULATED)
    return min(0.2 * length(abs(dFdx(N)) + abs(dFdy(N))), 0.1);
#else
    return 0.0;
#endif
}

#if defined(NORMAL_MAP) || defined(LOBES)
const vec4 FLAT_NORMAL = vec4(0.5, 0.5, 1, 1);

// The back of a surface has all three axes reversed.
mat3 tangentFrame(vec3 meshNormal) {
    vec3 T = safeNormalize(vTangent.xyz);
    vec3 B = safeNormalize(cross(meshNormal, T)) * (vTangent.w < 0.0 ? -1.0 : 1.0);
    return mat3(T * faceSign(), B, meshNormal);
}

// Returns a normal map's texel in the map's own tangent space.
vec3 decodeNormal(vec3 texel, vec2 scale) { return (texel * 2.0 - 1.0) * vec3(scale * vec2(1, uAmbient.w), 1); }

// Tangents follow the mesh's UVs, so the slopes of a map must turn and mirror with its texture transform. Its scale leaves
// them as steep. The matrix takes v downward, and a normal's y points up.
vec3 transformNormal(vec3 normal, vec4 matrix) {
    vec2 u = safeNormalize(vec3(matrix.x, -matrix.y, 0)).xy, v = safeNormalize(vec3(-matrix.z, matrix.w, 0)).xy;
    return vec3(dot(u, normal.xy), dot(v, normal.xy), normal.z);
}
#endif

#include "lobes.glsl"
