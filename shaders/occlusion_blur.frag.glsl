// Averages the openness over a block of 4x4 texels, but not across a step in distance.

#include "illumination.glsl"

uniform sampler2D uImage;

out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(uImage, 0) - 1;
    float own = texelFetch(uImage, pixel, 0).y;
    vec2 sum = vec2(0);
    for (int i = 0; i < 16; i++) {
        vec2 texel = texelFetch(uImage, clamp(pixel + ivec2(i & 3, i >> 2) - 2, ivec2(0), last), 0).xy;
        sum += vec2(texel.x, 1) * max(1.0 - abs(texel.y - own) / (0.2 * uOcclusionRadius), 1e-6);
    }
    oColor = vec4(sum.x / sum.y, own, 0, 0);
}
