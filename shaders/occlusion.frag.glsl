// Horizon-based ambient occlusion, from depth alone. It writes the openness and the distance from the eye. Each pixel
// of a 4x4 block looks in other directions, and occlusion_blur.frag.glsl averages the block.

#include "illumination.glsl"

uniform sampler2D uImage;  // depth
// Half the width and height of the view at distance d are xy * d + zw.
uniform vec4 uExtent;

out vec4 oColor;

const int DIRECTIONS = 4, STEPS = 6;

// In the camera's space, but with z ahead.
vec3 positionAt(ivec2 pixel, ivec2 size, out float depth) {
    pixel = clamp(pixel, ivec2(0), size - 1);
    depth = texelFetch(uImage, pixel, 0).r;
    float ahead = distanceAtDepth(depth);
    return vec3((2.0 * (vec2(pixel) + 0.5) / vec2(size) - 1.0) * (uExtent.xy * ahead + uExtent.zw), ahead);
}

// Of the two neighbours along an axis, it takes the nearer in depth, which is on the same surface.
vec3 tangentAlong(ivec2 axis, ivec2 pixel, ivec2 size, vec3 P) {
    float depth;
    vec3 after = positionAt(pixel + axis, size, depth) - P;
    vec3 before = P - positionAt(pixel - axis, size, depth);
    return normalize(before == vec3(0) || after != vec3(0) && abs(after.z) < abs(before.z) ? after : before);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), size = textureSize(uImage, 0);
    float depth;
    vec3 P = positionAt(pixel, size, depth);
    int directions = depth < 1.0 ? DIRECTIONS : 0;
    vec3 N = cross(tangentAlong(ivec2(0, 1), pixel, size, P), tangentAlong(ivec2(1, 0), pixel, size, P));
    N *= inversesqrt(max(dot(N, N), 1e-12));
    float reach = min(0.5 * uOcclusionRadius / (uExtent.y * P.z + uExtent.w), 0.25) * float(size.y);  // in pixels
    int cell = (pixel.x & 3) + 4 * (pixel.y & 3);
    float turn = (float(cell * 7 & 15) + 0.5) / 16.0, start = (float(cell * 5 + (cell >> 2) & 3) + 0.5) / 4.0;

    float hidden = 0.0;
    for (int i = 0; i < directions; i++) {
        float angle = 6.2831853 * (float(i) + turn) / float(DIRECTIONS);
        vec2 direction = vec2(cos(angle), sin(angle));
        float horizon = 0.0;
        for (int k = 0; k < STEPS; k++) {
            float along = (float(k) + start) / float(STEPS);
            vec3 offset = (positionAt(pixel + ivec2(round(direction * (1.0 + reach * along * along))), size, depth) - P) / uOcclusionRadius;
            float distance2 = max(dot(offset, offset), 1e-12);
            // A horizon hides the square of its elevation's sine. The bias passes over the facets of a smooth mesh.
            float sine = max(dot(N, offset) * inversesqrt(distance2) - 0.08, 0.0) / 0.92;
            horizon = max(horizon, depth < 1.0 ? sine * sine * max(1.0 - distance2, 0.0) : 0.0);
        }
        hidden += horizon;
    }
    // Depth shows only the near side of things, and so misses about half of what hides a point.
    oColor = vec4(max(1.0 - 2.0 * hidden / float(DIRECTIONS), 0.0), P.z, 0, 0);
}
