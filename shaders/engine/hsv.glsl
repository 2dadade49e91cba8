// HSV has the hue in degrees, then saturation and value from 0 to 1. Alpha passes through.

vec4 rgbToHsv(vec4 color) {
    float value = max(color.r, max(color.g, color.b));
    float chroma = value - min(color.r, min(color.g, color.b));
    if (chroma < 1e-5 || value <= 0.0) {
        return vec4(0, 0, value, color.a);
    }
    vec3 sextants = (color.gbr - color.brg) / chroma + vec3(0, 2, 4);
    float sextant = value == color.r ? sextants.x : value == color.g ? sextants.y : sextants.z;
    return vec4(60.0 * mod(sextant, 6.0), chroma / value, value, color.a);
}

vec4 hsvToRgb(vec4 color) {
    vec3 k = mod(color.x / 60.0 + vec3(5, 3, 1), 6.0);
    return vec4(color.z * (1.0 - max(color.y, 0.0) * clamp(min(k, 4.0 - k), 0.0, 1.0)), color.a);
}
