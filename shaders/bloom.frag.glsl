// The blurred highlights, to be screened over the picture.

uniform sampler2D uImage;
uniform float uStrength;

in vec2 vScreen;
out vec4 oColor;

void main() {
    oColor = vec4(1.0 - exp(-uStrength * textureLod(uImage, vScreen * 0.5 + 0.5, 0.0).rgb), 0);
}
