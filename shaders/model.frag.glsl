// The one lighting shader. The renderer defines only the features that a draw needs.

#define VARYING in
#include "frame.glsl"
#include "varyings.glsl"
#include "atlas.glsl"
#include "lighting.glsl"
#include "cube.glsl"

// Only fragments with alpha in [x, y) are kept. It splits a blended surface into its opaque and translucent parts.
uniform vec2 uAlphaRange;
uniform vec4 uGhost;
uniform sampler2D uImage;  // the G-buffer's normals, for deferred lighting

out vec4 oColor;

// The alpha rules of renderer/materials.go: what is tested against the limit, and what is written.
const float OPAQUE = 0.0, MASK = 1.0, BLEND = 2.0, TEST_MAPS = 3.0, WRITE_UNIFORM = 4.0, TEST_MAPS_WRITE_UNIFORM = 5.0;

// Colour maps are in sRGB; a material whose colours are linear decodes them.
vec3 decodeColor(vec3 color) {
    return isLinear() ? srgbToLinear(color) : color;
}

vec3 shadingNormal() {
    float faceSign = gl_FrontFacing ? 1.0 : -1.0;
    vec3 N = safeNormalize(vNormal);
#ifdef FACE_NORMALS
    vec3 faceNormal = safeNormalize(cross(safeNormalize(dFdx(vPosition)), safeNormalize(dFdy(vPosition))));
    N = N == vec3(0) ? faceNormal * faceSign : N;
#endif
#ifdef NORMAL_MAP
    vec3 inTangentSpace = sampleMap(uNormalPage, uTexelSizes[1], vNormalRegion, vNormalUV, vec4(0.5, 0.5, 1, 1)).xyz * 2.0 - 1.0;
    inTangentSpace.xy *= vOptions.xy * vec2(1, uAmbient.w);
    vec3 T = safeNormalize(vTangent.xyz);
    vec3 B = safeNormalize(cross(N, T)) * (vTangent.w < 0.0 ? -1.0 : 1.0);
    N = safeNormalize(mat3(T, B, N) * inTangentSpace);
#endif
    return N * faceSign;
}

// Returns the alpha to write, unless it discards the fragment.
float resolveAlpha(float mapAlpha) {
    float rule = vOptions.w;
    float product = mapAlpha * vColor.a;
    float written = rule <= MASK ? 1.0 : rule >= WRITE_UNIFORM ? vColor.a : product;
#ifdef ALPHA_TEST
    float tested = rule == TEST_MAPS || rule == TEST_MAPS_WRITE_UNIFORM ? mapAlpha : product;
    if (rule != OPAQUE && tested < vEmission.a || written < uAlphaRange.x || written >= uAlphaRange.y) {
        discard;
    }
#endif
    return written;
}

Surface sampleSurface(out float mapAlpha) {
    Surface s;
    s.specularMap = vec4(1);
    s.emission = vEmission.rgb;
    s.occlusion = 1.0;
    vec4 diffuse = vec4(1);
#ifdef DIFFUSE_MAP
    diffuse = sampleMap(uDiffusePage, uTexelSizes[0], vDiffuseRegion, vDiffuseUV, diffuse);
    diffuse.rgb = decodeColor(diffuse.rgb);
#endif
#ifdef VERTEX_COLOR
    diffuse *= vVertexColor;
#endif
#ifdef LIGHT_MAP
    vec4 lightMap = sampleMap(uLightPage, uTexelSizes[4], vLightRegion, vLightUV, vec4(1));
    if (isLinear()) {
        s.occlusion = mix(1.0, lightMap.r, vOptions.z);
    } else {
        diffuse *= lightMap;
    }
#endif
#ifdef SPECULAR_MAP
    s.specularMap = sampleMap(uSpecularPage, uTexelSizes[2], vSpecularRegion, vSpecularUV, s.specularMap);
#endif
#ifdef EMISSION_MAP
    s.emission *= decodeColor(sampleMap(uEmissionPage, uTexelSizes[3], vEmissionRegion, vEmissionUV, vec4(1)).rgb);
#endif
    s.diffuse = diffuse.rgb * vColor.rgb;
    mapAlpha = diffuse.a;
#if defined(DEFERRED) && !defined(SHOW_NORMALS)
    s.N = texelFetch(uImage, ivec2(gl_FragCoord.xy), 0).xyz * 2.0 - 1.0;
    s.V = -normalize(vPosition);
#else
    s.N = shadingNormal();
    s.V = safeNormalize(uEye.xyz - vPosition * uEye.w);
#endif
#ifdef REFLECTION
    s.emission += vReflection.x * s.specularMap.rgb * reflectedCube(s.N, s.V, vReflection.y * (1.0 - s.specularMap.a));
#endif
    return s;
}

// Returns the colour to show, in gamma space.
vec3 shade(Surface s) {
    vec3 color = isUnlit() ? s.diffuse : isPhysical() ? toneMapNeutral(shadePhysical(s)) : shadePhong(s);
    if (isLinear()) {
        color = linearToSrgb(color);
    }
#ifdef FOG
    if (!isUnlit()) {
        color = fogged(color, eyeDepth(vPosition));
    }
#endif
    return color;
}

void main() {
    float mapAlpha;
    Surface s = sampleSurface(mapAlpha);
#ifdef DEFERRED
    float alpha = 1.0;
#else
    float alpha = resolveAlpha(mapAlpha);
#endif

#if defined(SHOW_NORMALS)
    oColor = vec4(s.N * 0.5 + 0.5, alpha);
#elif defined(GHOST)
    oColor = vec4(uGhost.rgb * (0.55 + 0.45 * abs(dot(s.N, s.V))), uGhost.a);
#elif defined(SHADOW)
    // The camera looks up from the floor, so depth is height: what is near the floor darkens it most.
    float nearness = 1.0 - gl_FragCoord.z;
    oColor = vec4(clamp(alpha, 0.0, 1.0) * (0.25 + 0.75 * nearness * nearness * nearness));
#else
    oColor = vec4(shade(s), alpha);
#endif
}
