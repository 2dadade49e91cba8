// A Gaussian blur along one direction.

uniform sampler2D uImage;
uniform vec2 uStep;

in vec2 vScreen;
out vec4 oColor;

void main() {
    vec4 sum = vec4(0);
    float total = 0.0;
    for (int i = -5; i <= 5; i++) {
        float weight = exp(-float(i * i) / 12.0);
        sum += weight * textureLod(uImage, vScreen * 0.5 + 0.5 + uStep * float(i), 0.0);
        total += weight;
    }
    oColor = sum / total;
}
