// The backdrop and the floor, in gamma space. The floor is found by casting a ray from each pixel, so it has no
// edge and no depth range, and never hides the model.

#include "frame.glsl"
#include "illumination.glsl"
#include "color.glsl"
#include "tonemap.glsl"
#include "environment.glsl"
#include "shadows.glsl"

uniform vec4 uSolid;      // a plain colour, where its alpha is 1
uniform vec2 uHalfExtent; // half the width and height of the view at distance 1 (or throughout, if orthographic)
uniform vec3 uEyeOffset;  // of the camera from the floor's middle
uniform vec4 uFloor;      // its radius, the grid's spacing, and x and z of its middle
uniform vec4 uPassing;    // the cosine and the sine of the grid's turn, and its scroll
uniform vec3 uShadowBox;  // the shadow's middle in x and z, from the floor's, and half its side
uniform sampler2D uShadow;
uniform vec3 uFloorCenter;
uniform sampler2D uPanorama;
uniform float uBlur;      // of the environment, from 0 to 1

in vec2 vScreen;
out vec4 oColor;

// The coverage of lines one pixel wide. They fade where they would crowd together.
float gridLines(vec2 cells) {
    vec2 pixel = fwidth(cells);
    vec2 line = 1.0 - min(abs(fract(cells + 0.5) - 0.5) / pixel, 1.0);
    line *= 1.0 - smoothstep(0.08, 0.35, pixel);
    return max(line.x, line.y);
}

#ifdef ENVIRONMENT
// A level's texels are many pixels wide here, and a bilinear filter would show them. Four taps make a cubic B-spline.
vec3 smoothLevel(vec2 at, int level) {
    vec2 texelsPerUnit = uEnvironmentLevel[level].zw * vec2(textureSize(uEnvironment, 0));
    vec2 t = fract(at * texelsPerUnit), s = 1.0 - t;
    vec2 first = s * s * s / 6.0, last = t * t * t / 6.0;
    vec2 lower = first + 2.0 / 3.0 - t * t + 3.0 * last, upper = 1.0 - lower;
    vec2 low = max(at + (-t - first / lower) / texelsPerUnit, -1.0), high = min(at + (s + last / upper) / texelsPerUnit, 1.0);
    vec3 cubic = mix(mix(environmentLevel(low, level), environmentLevel(vec2(high.x, low.y), level), upper.x),
                     mix(environmentLevel(vec2(low.x, high.y), level), environmentLevel(high, level), upper.x), upper.y);
    // The two sides of a fold agree only on the edge itself.
    return mix(environmentLevel(at, level), cubic, min((1.0 - max(abs(at.x), abs(at.y))) * texelsPerUnit.x, 1.0));
}

// A sun saturates every pixel that its texels touch, and so shows their squares. Averaging the logarithms keeps it round.
vec3 smoothPanorama(vec2 uv) {
    vec2 size = vec2(textureSize(uPanorama, 0)), nearest = floor(uv * size) + 0.5, t = uv * size - nearest;
    vec2 weights[3] = vec2[](0.5 * (0.5 - t) * (0.5 - t), 0.75 - t * t, 0.5 * (0.5 + t) * (0.5 + t));
    vec3 sum = vec3(0);
    for (int i = 0; i < 9; i++) {
        vec3 texel = textureLod(uPanorama, (nearest + vec2(i % 3 - 1, i / 3 - 1)) / size, 0.0).rgb;
        sum += weights[i % 3].x * weights[i / 3].y * log2(1.0 + texel);
    }
    return exp2(sum) - 1.0;
}

vec3 environmentBehind(vec3 direction) {
    if (uBlur > 0.0) {
        vec2 at = octahedral(direction);
        float level = 0.5 * uBlur * LAST_ROUGHNESS_LEVEL;
        return mix(smoothLevel(at, int(level)), smoothLevel(at, int(level) + 1), fract(level));
    }
    vec3 d = normalize(toEnvironment(direction));
    vec2 uv = vec2(0.5 + atan(d.z, d.x + 1e-20) / 6.2831853, acos(clamp(d.y, -1.0, 1.0)) / 3.14159265);
    if (textureSize(uPanorama, 0).x <= 512) {
        return smoothPanorama(uv);
    }
    return textureLod(uPanorama, uv, 0.0).rgb;
}
#endif

#ifdef CAST_SHADOWS
// The sources that cast on the floor: each one's index among the shadows, and its share of the floor's light.
uniform vec2 uFloorShadows[SHADOW_COUNT];
uniform int uFloorShadowCount;

// The share of its light that a point of the floor keeps. The floor is far from what shadows it, so its shadows are softer.
float floorVisibility(vec3 point, bool wanted) {
    float kept = 1.0;
    for (int i = 0; i < (wanted ? uFloorShadowCount : 0); i++) {
        int shadow = int(uFloorShadows[i].x);
        int taps = shadow < LIGHT_COUNT ? LIGHT_TAPS + 4 : SOURCE_TAPS;
        kept -= uFloorShadows[i].y * (1.0 - shadowVisibility(shadow, point, vec3(0), 1.0, uShadowFilter[shadow].y + 0.012, taps, 6.2831853 * pixelNoise()));
    }
    return max(kept, 0.0);
}
#endif

void main() {
    vec2 fromGlow = vScreen * vec2(0.6, 0.7) - vec2(0, 0.05);
    vec3 color = mix(vec3(0.272, 0.292, 0.332), vec3(0.135, 0.145, 0.172), min(dot(fromGlow, fromGlow), 1.0));
    // A trace of dither hides the bands of so gentle a gradient. It repeats every 8 pixels, so a saved picture packs well.
    color += (fract(dot(gl_FragCoord.xy, vec2(0.625, 0.25))) - 0.5) / 255.0;
    color = mix(color, uSolid.rgb, uSolid.a);
#ifdef ENVIRONMENT
    // An orthographic camera would see one point of it.
    vec2 slope = vScreen * (uEye.w == 0.0 ? 0.4 * uHalfExtent / uHalfExtent.y : uHalfExtent);
    color = toDisplay(environmentBehind(mat3(uCameraAxes) * vec3(slope, -1)));
#endif
#ifdef DEFERRED
    color = vec3(1);  // which multiplies the backdrop that is there
#endif

#if defined(GRID) || defined(SHADOW) || defined(LIGHT_POOL)
    vec3 offset = mat3(uCameraAxes) * vec3(vScreen * uHalfExtent, 0);
    vec3 origin = uEyeOffset + offset * (1.0 - uEye.w);
    vec3 direction = offset * uEye.w - uCameraAxes[2].xyz;
    float t = -origin.y / (abs(direction.y) > 1e-6 ? direction.y : 1e-6);
    vec2 point = origin.xz + t * direction.xz;
    float hit = direction.y < -1e-6 && (t > 0.0 || uEye.w == 0.0) ? 1.0 : 0.0;
#endif
#ifdef LIGHT_POOL
    // The gradient is too dark to show a shadow well, so the floor is lighter around the model.
    color += hit * vec3(0.125, 0.125, 0.12) * (1.0 - smoothstep(0.0, 2.4, length(point) / uFloor.x));
#endif
#ifdef GRID
    vec2 cells = (mat2(uPassing.x, -uPassing.y, uPassing.y, uPassing.x) * (point + uFloor.zw) + uPassing.zw) / uFloor.y;
    float fade = 1.0 - smoothstep(0.6, 3.2, length(point) / uFloor.x);
    float lines = max(0.075 * gridLines(cells), 0.17 * gridLines(cells / 5.0));
    vec3 lineColor = dot(color, vec3(1)) > 1.6 ? vec3(0) : vec3(0.8, 0.86, 1.0);
    color = hit * fade > 0.0 ? mix(color, lineColor, lines * fade) : color;
    if (uEye.w == 0.0) {
        // An orthographic camera that looks level sees the floor edge on, as one line.
        float height = dot(origin, uCameraAxes[1].xyz);
        float groundLine = 1.0 - min(abs(height) / (1.25 * fwidth(height)), 1.0);
        color = mix(color, lineColor, 0.5 * groundLine * (1.0 - smoothstep(0.0, 0.05, abs(direction.y))));
    }
#endif
#ifdef SHADOW
    vec2 inShadow = (point - uShadowBox.xy) / uShadowBox.z;
    if (hit > 0.0 && max(abs(inShadow.x), abs(inShadow.y)) < 1.0) {
        color *= 1.0 - 0.62 * textureLod(uShadow, inShadow * 0.5 + 0.5, 0.0).r;
    }
#ifdef CAST_SHADOWS
    float near = hit * (1.0 - smoothstep(0.9, 2.0, length(inShadow)));
    color *= mix(1.0, floorVisibility(uFloorCenter + vec3(point.x, 0, point.y), near > 0.0), 0.7 * near);
#endif
#endif
    oColor = vec4(color, 1);
}
