// The one lighting shader. The renderer defines only the features that a draw needs.

#define VARYING in
#include "frame.glsl"
#include "surface.glsl"
#include "atlas.glsl"
#include "lighting.glsl"
#include "cube.glsl"

// Only fragments with alpha in [x, y) are kept. It splits a blended surface into its solid and translucent halves.
uniform vec2 uAlphaRange;
uniform vec4 uGhost;
uniform sampler2D uImage;  // the normals, for the second pass of a deferred draw

out vec4 oColor;

// The alpha rules of renderer/table.go: what is tested against the limit, and what is written.
const float OPAQUE = 0.0, MASK = 1.0, BLEND = 2.0, TEST_MAPS = 3.0, WRITE_UNIFORM = 4.0, TEST_MAPS_WRITE_UNIFORM = 5.0;

// Colour maps are in sRGB; a material whose colours are linear decodes them.
vec3 decode(vec3 color) {
#ifdef LINEAR
    return toLinear(color);
#else
    return color;
#endif
}

vec3 surfaceNormal() {
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 normal = unit(vNormal);
#ifdef FACE_NORMALS
    vec3 face = unit(cross(unit(dFdx(vPosition)), unit(dFdy(vPosition))));
    normal = normal == vec3(0) ? face * side : normal;
#endif
#ifdef NORMAL_MAP
    vec3 bent = sampleMap(vNormalPlace, vNormalUV, vec4(0.5, 0.5, 1, 1)).xyz * 2.0 - 1.0;
    bent.xy *= vOptions.xy * vec2(1, uAmbient.w);
    vec3 tangent = unit(vTangent.xyz), bitangent = unit(cross(normal, tangent)) * (vTangent.w < 0.0 ? -1.0 : 1.0);
    normal = unit(mat3(tangent, bitangent, normal) * bent);
#endif
    return normal * side;
}

// Returns the alpha to write, unless it discards the fragment.
float resolveAlpha(float fromMaps) {
    float rule = vOptions.w, whole = fromMaps * vColor.a;
    float written = rule <= MASK ? 1.0 : rule >= WRITE_UNIFORM ? vColor.a : whole;
#ifdef CUTOUT
    float tested = rule == TEST_MAPS || rule == TEST_MAPS_WRITE_UNIFORM ? fromMaps : whole;
    if (rule != OPAQUE && tested < vEmission.a || written < uAlphaRange.x || written >= uAlphaRange.y) {
        discard;
    }
#endif
    return written;
}

void main() {
    Surface s;
    s.specularMap = vec4(1);
    s.emission = vEmission.rgb;
    s.occlusion = 1.0;
    vec4 diffuse = vec4(1);
#ifdef DIFFUSE_MAP
    diffuse = sampleMap(vDiffusePlace, vDiffuseUV, diffuse);
    diffuse.rgb = decode(diffuse.rgb);
#endif
#ifdef VERTEX_COLOR
    diffuse *= vVertexColor;
#endif
#ifdef LIGHT_MAP
    vec4 baked = sampleMap(vLightPlace, vLightUV, vec4(1));
#ifdef LINEAR
    s.occlusion = mix(1.0, baked.r, vOptions.z);
#else
    diffuse *= baked;
#endif
#endif
#ifdef SPECULAR_MAP
    s.specularMap = sampleMap(vSpecularPlace, vSpecularUV, s.specularMap);
#endif
#ifdef EMISSION_MAP
    s.emission *= decode(sampleMap(vEmissionPlace, vEmissionUV, vec4(1)).rgb);
#endif
    s.diffuse = diffuse.rgb * vColor.rgb;
#if defined(DEFERRED) && !defined(SHOW_NORMALS)
    s.normal = texelFetch(uImage, ivec2(gl_FragCoord.xy), 0).xyz * 2.0 - 1.0;
    s.toEye = -normalize(vPosition);
#else
    s.normal = surfaceNormal();
    s.toEye = unit(uEye.xyz - vPosition * uEye.w);
#endif
#ifdef REFLECTION
    s.emission += vReflection.x * s.specularMap.rgb * reflectedCube(s.normal, s.toEye, vReflection.y * (1.0 - s.specularMap.a));
#endif
#ifdef DEFERRED
    oColor.a = 1.0;
#else
    oColor.a = resolveAlpha(diffuse.a);
#endif

#if defined(SHOW_NORMALS)
    oColor.rgb = s.normal * 0.5 + 0.5;
#elif defined(GHOST)
    oColor = vec4(uGhost.rgb * (0.55 + 0.45 * abs(dot(s.normal, s.toEye))), uGhost.a);
#elif defined(SHADOW)
    // The camera looks up from the floor, so depth is height: what is near the floor darkens it most.
    float nearness = 1.0 - gl_FragCoord.z;
    oColor = vec4(clamp(oColor.a, 0.0, 1.0) * (0.25 + 0.75 * nearness * nearness * nearness));
#else
#if defined(UNLIT)
    oColor.rgb = s.diffuse;
#elif defined(PHYSICAL)
    oColor.rgb = physical(s);
#else
    oColor.rgb = classic(s);
#endif
#ifdef LINEAR
    oColor.rgb = toSRGB(oColor.rgb);
#endif
#ifdef FOG
    oColor.rgb = fogged(oColor.rgb, eyeDepth(vPosition));
#endif
#endif
}
