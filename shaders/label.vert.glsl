// A letter, or the plate behind a label, as one instance of a strip of four corners.

layout(location = 0) in vec4 aBox;    // left, top, width and height, in pixels from the top left
layout(location = 1) in vec2 aTexel;  // of the letter's top left; negative for a plate
layout(location = 2) in vec4 aColor;

uniform vec3 uViewport;  // half its width and height in pixels

out vec2 vWithin;
flat out vec2 vSize, vTexel;
flat out vec4 vColor;

void main() {
    vWithin = aBox.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vSize = aBox.zw;
    vTexel = aTexel;
    vColor = aColor;
    gl_Position = vec4(((aBox.xy + vWithin) / uViewport.xy - 1.0) * vec2(1, -1), 0, 1);
}
