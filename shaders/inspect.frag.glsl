// Colours are in gamma space.

#define VARYING in
#include "frame.glsl"
#include "inspect.glsl"
#include "atlas.glsl"
#include "checker.glsl"

uniform vec4 uFlatColor;

out vec4 oColor;

// A light at the eye, which shows the form and leaves what faces it at its exact colour.
float headlight() {
    vec3 faceNormal = safeNormalize(cross(safeNormalize(dFdx(vPosition)), safeNormalize(dFdy(vPosition))));
    vec3 normal = safeNormalize(vNormal);
    return 0.5 + 0.5 * abs(dot(normal == vec3(0) ? faceNormal : normal, safeNormalize(uEye.xyz - vPosition * uEye.w)));
}

// Blue, cyan, green, yellow and red, at each quarter. It starts dark, so that a slight weight stands out from none.
vec3 heatRamp(float weight) {
    vec3 color = clamp(vec3(4.0 * weight - 2.0, 2.0 - abs(4.0 * weight - 2.0), 2.0 - 4.0 * weight), 0.0, 1.0);
    return mix(vec3(0.12, 0.16, 0.5), color, min(50.0 * weight, 1.0));
}

// A pixel's footprint in texels, over its footprint on the surface: on the heat ramp, from a quarter of the density in
// uFlatColor.r to four times as much.
vec3 densityColor() {
    vec2 texels = vUV * vec2(unpack16(vRegion.y));
    float texelArea = abs(determinant(mat2(dFdx(texels), dFdy(texels))));
    float expected = length(cross(dFdx(vPosition) * uFlatColor.r, dFdy(vPosition) * uFlatColor.r));
    return heatRamp(clamp(0.5 + log2(max(texelArea, 1e-30) / max(expected, 1e-30)) / 8.0, 0.02, 1.0));
}

void main() {
    if (uMode == FLAT_COLOR) {
        oColor = uFlatColor;
        return;
    }
    float shade = headlight();
    vec3 hatching = vec3(fract((gl_FragCoord.x + gl_FragCoord.y) / 10.0) < 0.45 ? 0.42 : 0.5) * shade;
    oColor = vec4(vTint, 1);
    if (uMode == MAP) {
        oColor.rgb = sampleMap(uDiffusePage, uTexelSizes[0], vRegion, vUV, vec4(hatching, 1)).rgb;
    } else if (uMode == CHECKER) {
        oColor.rgb = mix(checker(vUV) * shade, hatching, bvec3(fwidth(vUV) == vec2(0)));
    } else if (uMode == TEXEL_DENSITY) {
        oColor.rgb = mix(densityColor() * shade, hatching, bvec3(vRegion.y == 0u));
    } else if (uMode == FACE_ORIENTATION) {
        oColor.rgb = (gl_FrontFacing ? vec3(0.4, 0.6, 1) : vec3(1, 0.2, 0.2)) * shade;
    } else if (uMode == HEAT_MAP && vTint.r < -0.5) {
        oColor.rgb = hatching;
    } else if (uMode >= BONE_WEIGHT) {
        oColor.rgb = heatRamp(vTint.r) * shade;
    } else if (uMode == BONE_COLOR) {
        oColor.rgb *= shade;
    }
}
