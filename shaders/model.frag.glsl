// The one lighting shader. The renderer defines only the features that a draw needs.

#define VARYING in
#include "frame.glsl"
#include "varyings.glsl"
#include "illumination.glsl"
#include "color.glsl"
#include "tonemap.glsl"
#include "atlas.glsl"
#include "filtering.glsl"
#include "surface.glsl"
#include "lighting.glsl"
#include "peeling.glsl"
#include "cube.glsl"
#ifdef STAGE
#include "stage.glsl"
#endif

// Only fragments with alpha in [x, y) are kept. It splits a blended surface into its opaque and translucent parts.
uniform vec2 uAlphaRange;
uniform vec4 uGhost;
uniform sampler2D uImage;  // the G-buffer's normals, for deferred lighting

out vec4 oColor;

// The alpha rules of renderer/materials.go: what is tested against the limit, and what is written.
const float OPAQUE = 0.0, MASK = 1.0, BLEND = 2.0, TEST_MAPS = 3.0, WRITE_UNIFORM = 4.0, TEST_MAPS_WRITE_UNIFORM = 5.0;

// Returns the alpha to write, unless it discards the fragment.
float resolveAlpha(float mapAlpha) {
#ifdef STAGE
    if (!stageKeeps(mapAlpha * vStageAlpha)) {
        discard;
    }
    return stageBlends() ? mapAlpha * vStageAlpha : 1.0;
#endif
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
    diffuse = filterMap(uDiffusePage, uTexelSizes[0], vDiffuseRegion, vDiffuseUV, diffuse, isLinear());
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
    s.specularMap = filterMap(uSpecularPage, uTexelSizes[2], vSpecularRegion, vSpecularUV, s.specularMap, isSpecularGloss());
#endif
#ifdef EMISSION_MAP
    s.emission *= filterMap(uEmissionPage, uTexelSizes[3], vEmissionRegion, vEmissionUV, vec4(1), isLinear()).rgb;
#endif
    s.diffuse = diffuse.rgb * vColor.rgb;
    mapAlpha = diffuse.a;
#if defined(DEFERRED) && !defined(SHOW_NORMALS)
    s.N = texelFetch(uImage, ivec2(gl_FragCoord.xy), 0).xyz * 2.0 - 1.0;
    s.meshNormal = s.N;
#else
    s.meshNormal = meshNormal();
    s.N = s.meshNormal;
#endif
    s.V = safeNormalize(vToEye);
#ifdef NORMAL_MAP
    vec4 normalMap = filterMap(uNormalPage, uTexelSizes[1], vNormalRegion, vNormalUV, FLAT_NORMAL, false);
    vec3 mapped = decodeNormal(normalMap.xyz, vOptions.xy);
#ifdef UV_TRANSFORM
    mapped = transformNormal(mapped, vNormalTransform);
#endif
    s.N = safeNormalize(tangentFrame(s.meshNormal) * mapped);
#endif
    s.normalSpread = normalSpread(s.N);
#ifdef REFLECTION
    s.emission += vReflection.x * s.specularMap.rgb * reflectedCube(s.N, s.V, vReflection.y * (1.0 - s.specularMap.a));
#endif
    return s;
}

#ifdef LINEAR_LIGHT
// Returns radiance, which a later pass tone maps. It stays well within the range of a half float.
vec3 shade(Surface s, Lobes lobes) {
    vec3 radiance = isUnlit() ? s.diffuse : shadePhysical(s, lobes);
#ifdef FOG
    radiance = mix(radiance, fromDisplay(uFogTint.rgb), isUnlit() ? 0.0 : fogAmount(eyeDepth(vPosition)));
#endif
    return clamp(radiance, 0.0, 1e4);
}
#else
// Returns the colour to show, in gamma space.
vec3 shade(Surface s, Lobes lobes) {
    vec3 color;
    if (isPhysical() && !isUnlit()) {
        color = toDisplay(shadePhysical(s, lobes));
    } else {
        color = gradeAuthored(isUnlit() ? s.diffuse : shadePhong(s), isLinear());
    }
#ifdef FOG
    if (!isUnlit()) {
        color = fogged(color, eyeDepth(vPosition));
    }
#endif
    return color;
}
#endif

void main() {
    float mapAlpha;
    Surface s = sampleSurface(mapAlpha);
    Lobes lobes = sampleLobes(s);
#ifdef DEFERRED
    float alpha = 1.0;
#else
    float alpha = resolveAlpha(mapAlpha);
#endif
#ifdef PEELED
    if (!inPeeledLayer()) {
        discard;
    }
#endif
#if defined(TRANSMISSION) && !defined(LINEAR_LIGHT)
    alpha *= 1.0 - 0.8 * lobes.transmission * (1.0 - metalnessOf(s));  // with no picture behind it to refract, glass blends
#endif

#if defined(SHOW_NORMALS)
    oColor = vec4(s.N * 0.5 + 0.5, alpha);
#elif defined(GHOST)
    oColor = vec4(uGhost.rgb * (0.55 + 0.45 * abs(dot(s.N, s.V))), uGhost.a);
#elif defined(SHADOW) && defined(PEELED)
    oColor = vec4(gl_FragCoord.z);
#elif defined(SHADOW)
    // The camera looks up from the floor, so depth is height: what is near the floor darkens it most.
    float nearness = 1.0 - gl_FragCoord.z;
    oColor = vec4(clamp(alpha, 0.0, 1.0) * (0.25 + 0.75 * nearness * nearness * nearness));
#else
    oColor = vec4(shade(s, lobes), alpha);
#endif
}
