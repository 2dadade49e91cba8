// What blooms, at half the resolution: radiance above white, and what is nearly white of the surfaces in gamma space.

#include "illumination.glsl"
#include "color.glsl"

uniform sampler2D uImage, uRadiance;
uniform vec2 uShares;  // of each

in vec2 vScreen;
out vec4 oColor;

void main() {
    vec2 at = vScreen * 0.5 + 0.5;
    vec3 shown = textureLod(uImage, at, 0.0).rgb;
    vec4 radiance = textureLod(uRadiance, at, 0.0) * uShares.y;
    vec3 exposed = radiance.rgb * uExposure;
    float peak = max(maxOf(exposed), 1e-6);
    vec3 excess = exposed * clamp(peak - 1.0, 0.0, 30.0) / peak;
    oColor = vec4(excess + (1.0 - radiance.a) * uShares.x * srgbToLinear(shown) * smoothstep(0.85, 1.0, maxOf(shown)), 0);
}
