// Colours are in gamma space.

#define VARYING in
#include "frame.glsl"
#include "inspect.glsl"
#include "atlas.glsl"
#include "checker.glsl"

uniform vec4 uPlain;

out vec4 oColor;

// A light at the eye, which shows the form and leaves what faces it at its exact colour.
float relief() {
    vec3 face = unit(cross(unit(dFdx(vPosition)), unit(dFdy(vPosition)))), normal = unit(vNormal);
    return 0.5 + 0.5 * abs(dot(normal == vec3(0) ? face : normal, unit(uEye.xyz - vPosition * uEye.w)));
}

// Blue, cyan, green, yellow and red, at each quarter. It starts dark, so that a slight weight stands out from none.
vec3 heat(float weight) {
    vec3 color = clamp(vec3(4.0 * weight - 2.0, 2.0 - abs(4.0 * weight - 2.0), 2.0 - 4.0 * weight), 0.0, 1.0);
    return mix(vec3(0.12, 0.16, 0.5), color, min(50.0 * weight, 1.0));
}

void main() {
    if (uMode == PLAIN) {
        oColor = uPlain;
        return;
    }
    float shade = relief();
    vec3 absent = vec3(fract((gl_FragCoord.x + gl_FragCoord.y) / 10.0) < 0.45 ? 0.42 : 0.5) * shade;
    oColor = vec4(vTint, 1);
    if (uMode == MAP) {
        oColor.rgb = sampleMap(vPlace, vUV, vec4(absent, 1)).rgb;
    } else if (uMode == CHECKER) {
        oColor.rgb = mix(checker(vUV) * shade, absent, bvec3(fwidth(vUV) == vec2(0)));
    } else if (uMode == SIDES) {
        oColor.rgb = (gl_FrontFacing ? vec3(0.4, 0.6, 1) : vec3(1, 0.2, 0.2)) * shade;
    } else if (uMode == HEAT) {
        oColor.rgb = heat(vTint.r) * shade;
    } else if (uMode == TINTS) {
        oColor.rgb *= shade;
    }
}
