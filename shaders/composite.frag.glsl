// Tone maps the picture in linear light, after its samples have been averaged. Its alpha is premultiplied, as is the result's.

#include "illumination.glsl"
#include "color.glsl"
#include "tonemap.glsl"

#ifdef MULTISAMPLED
uniform sampler2DMS uImage;
uniform int uSamples;
#else
uniform sampler2D uImage;
#endif

out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef MULTISAMPLED
    // Only the samples that have something are written, so an edge against a classic surface lets no backdrop through.
    vec4 sum = vec4(0);
    int covered = 0;
    for (int i = 0; i < uSamples; i++) {
        vec4 texel = texelFetch(uImage, pixel, i);
        sum += texel;
        covered |= int(texel.a > 0.0) << i;
    }
    gl_SampleMask[0] = covered;
    vec4 mean = sum / float(max(bitCount(covered), 1));
#else
    vec4 mean = texelFetch(uImage, pixel, 0);
#endif
    if (!(mean.a > 0.0)) {
        discard;
    }
    oColor = vec4(toDisplay(mean.rgb / mean.a), 1) * mean.a;
}
