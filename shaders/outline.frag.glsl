// A line around the outside of a mask.

uniform sampler2D uImage;
uniform vec2 uStep;  // the line's width, as a share of the picture
uniform vec4 uPlain;

in vec2 vScreen;
out vec4 oColor;

void main() {
    vec2 at = vScreen * 0.5 + 0.5;
    float outside = 1.0 - textureLod(uImage, at, 0.0).r;
    if (outside < 0.01) {
        discard;
    }
    float near = 0.0;
    for (int i = 0; i < 8; i++) {
        float angle = radians(45.0 * float(i));
        near += textureLod(uImage, at + uStep * vec2(cos(angle), sin(angle)), 0.0).r;
    }
    oColor = vec4(uPlain.rgb, outside * min(0.6 * near, 1.0));
}
