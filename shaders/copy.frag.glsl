// Copies a picture of any size, for the blend state to work on.

uniform sampler2D uImage;

in vec2 vScreen;
out vec4 oColor;

void main() {
    oColor = textureLod(uImage, vScreen * 0.5 + 0.5, 0.0);
}
