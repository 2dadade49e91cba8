// The narrowest footprint that a pixel of a triangle can have, in each UV set. It goes to the texel of the triangle's
// material row, where blending keeps the least.

layout(triangles) in;
layout(points, max_vertices = 1) out;

uniform vec2 uHalfPicture; // in pixels
uniform vec2 uTableSize;
uniform int uUVSets;
uniform bool uDraft;

in vec3 vClip[];
in vec4 vUV01[], vUV23[];
flat in int vRow[];
out vec4 vColor;

// A filter takes at most 8 taps, along the longer of the two screen axes' steps. That is at least the footprint's
// length over the root of 2.
const float MAX_ELONGATION = 11.4;
const float UNSEEN = 1e30;

vec2 uvOf(int corner, int set) {
    vec4 pair = set < 2 ? vUV01[corner] : vUV23[corner];
    return (set & 1) == 0 ? pair.xy : pair.zw;
}

// Takes the derivative of the texture coordinates by the pixels. A draft's width is that of sampleMap, and any other
// comes from the singular values.
float footprintWidth(mat2 derivative) {
    if (uDraft) {
        float x = length(derivative[0]), y = length(derivative[1]);
        return max(min(x, y), 0.5 * max(x, y));
    }
    float squares = dot(derivative[0], derivative[0]) + dot(derivative[1], derivative[1]);
    float area = abs(determinant(derivative));
    float longer = 0.5 * (sqrt(squares + 2.0 * area) + sqrt(max(squares - 2.0 * area, 0.0)));
    return max(area / max(longer, 1e-30), longer / MAX_ELONGATION);
}

// Perspective makes it vary over the triangle, so it is taken at each corner.
vec4 widthsAt(int corner) {
    int second = (corner + 1) % 3, third = (corner + 2) % 3;
    vec3 at = vClip[corner], a = vClip[second] - at, b = vClip[third] - at;
    vec2 scale = uHalfPicture / (at.z * at.z);
    mat2 edges = mat2((a.xy * at.z - at.xy * a.z) * scale, (b.xy * at.z - at.xy * b.z) * scale);
    vec4 widths = vec4(UNSEEN);
    if (abs(determinant(edges)) < 1e-9) {
        return widths;
    }
    mat2 toEdges = inverse(edges);
    for (int set = 0; set < uUVSets; set++) {
        vec2 uv = uvOf(corner, set);
        widths[set] = footprintWidth(mat2(uvOf(second, set) - uv, uvOf(third, set) - uv) * toEdges);
    }
    return widths;
}

void main() {
    mat3 clip = transpose(mat3(vClip[0], vClip[1], vClip[2]));
    vec3 x = clip[0], y = clip[1], w = clip[2];
    if (all(lessThan(x, -w)) || all(greaterThan(x, w)) || all(lessThan(y, -w)) || all(greaterThan(y, w)) || all(lessThanEqual(w, vec3(0)))) {
        return;
    }
    bool passesTheEye = any(lessThanEqual(w, vec3(0)));
    vColor = passesTheEye ? vec4(0) : min(widthsAt(0), min(widthsAt(1), widthsAt(2)));
    int columns = int(uTableSize.x);
    gl_Position = vec4(2.0 * (vec2(vRow[0] % columns, vRow[0] / columns) + 0.5) / uTableSize - 1.0, 0, 1);
    gl_PointSize = 1.0;
    EmitVertex();
}
