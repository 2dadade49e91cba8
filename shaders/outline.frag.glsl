// A line around the outside of a mask.

uniform sampler2D uImage;
uniform vec2 uStep;  // the line's width, as a share of the picture
uniform vec4 uFlatColor;

in vec2 vScreen;
out vec4 oColor;

void main() {
    vec2 at = vScreen * 0.5 + 0.5;
    float outside = 1.0 - textureLod(uImage, at, 0.0).r;
    if (outside < 0.01) {
        discard;
    }
    float neighbours = 0.0;
    for (int i = 0; i < 8; i++) {
        float angle = radians(45.0 * float(i));
        neighbours += textureLod(uImage, at + uStep * vec2(cos(angle), sin(angle)), 0.0).r;
    }
    oColor = vec4(uFlatColor.rgb, outside * min(0.6 * neighbours, 1.0));
}
