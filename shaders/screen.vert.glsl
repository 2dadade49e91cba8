// One triangle that covers the picture.

out vec2 vScreen;  // -1 to 1

void main() {
    vScreen = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(vScreen, 0, 1);
}
