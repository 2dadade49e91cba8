// A map or a page of the atlas, laid flat. Colours are in gamma space.

#define MIPS
#include "atlas.glsl"

uniform uvec4 uRegion;
uniform vec4 uWindow;   // the UV at the picture's middle, and from there to its bottom right
uniform int uChannel;   // 0 for all, or red, green, blue, alpha from 1
uniform float uOutsideOpacity;  // how much shows outside 0..1

in vec2 vScreen;
out vec4 oColor;

void main() {
    vec2 uv = uWindow.xy + uWindow.zw * vScreen * vec2(1, -1);
    vec2 pixel = fwidth(uv);
    // A page has no mip levels, so each pixel takes four samples.
    vec4 texel = vec4(0);
    for (int i = 0; i < 4; i++) {
        texel += 0.25 * sampleMap(uDiffusePage, uTexelSizes[0], uRegion, uv + pixel * (vec2(i & 1, i >> 1) - 0.5) * 0.5, vec4(0));
    }
    ivec2 square = ivec2(gl_FragCoord.xy) / 8;
    vec3 behind = vec3(((square.x + square.y) & 1) == 0 ? 0.2 : 0.25);
    vec3 color = uChannel == 0 || uRegion.y == 0u ? mix(behind, texel.rgb, texel.a) : vec3(texel[uChannel - 1]);
    oColor = vec4(mix(vec3(0.08, 0.09, 0.11), color, uv == clamp(uv, 0.0, 1.0) ? 1.0 : uOutsideOpacity), 1);
}
