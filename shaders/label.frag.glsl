uniform sampler2D uImage;  // the letters' coverage

in vec2 vWithin;
flat in vec2 vSize, vTexel;
flat in vec4 vColor;
out vec4 oColor;

void main() {
    float rounding = 0.25 * vSize.y;
    float plate = clamp(rounding + 0.5 - length(max(abs(vWithin - 0.5 * vSize) - 0.5 * vSize + rounding, 0.0)), 0.0, 1.0);
    oColor = vec4(vColor.rgb, vColor.a * (vTexel.x < 0.0 ? plate : texelFetch(uImage, ivec2(vTexel + vWithin), 0).r));
}
