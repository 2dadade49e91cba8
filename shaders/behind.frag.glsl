// What glass is drawn over, as premultiplied radiance: the picture in linear light, over the one in gamma space.

#include "illumination.glsl"
#include "color.glsl"
#include "tonemap.glsl"

uniform sampler2D uImage, uRadiance;
uniform float uImageShare;  // 0 where uImage only shows the environment, which glass finds by its own ray

out vec4 oColor;

void main() {
    vec4 shown = texelFetch(uImage, ivec2(gl_FragCoord.xy), 0);
    vec4 radiance = texelFetch(uRadiance, ivec2(gl_FragCoord.xy), 0);
    oColor = radiance + (1.0 - radiance.a) * uImageShare * shown.a * vec4(fromDisplay(shown.rgb / max(shown.a, 1e-3)), 1);
}
