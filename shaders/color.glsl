// The sRGB transfer functions. Their powers are fitted by polynomials, each to a sixteenth of one of the 255 levels.
vec3 srgbToLinear(vec3 c) {
    vec3 curve = 0.0010608 + c * (0.027959 + c * (0.5638042 + c * (0.5183193 - 0.1111434 * c)));
    return mix(c * (1.0 / 12.92), curve, greaterThan(c, vec3(0.04045)));
}

vec3 linearToSrgb(vec3 c) {
    vec3 t = sqrt(sqrt(clamp(c, 0.0, 1.0)));
    return mix(c * 12.92, -0.072305 + t * (0.2594687 + t * (0.9452203 - 0.1323839 * t)), greaterThan(c, vec3(0.0031308)));
}

// Khronos' PBR Neutral tone mapping, in linear light. It keeps base colours as authored, and rolls off highlights.
vec3 toneMapNeutral(vec3 color) {
    const float knee = 0.76, desaturation = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = max(color.r, max(color.g, color.b));
    if (peak < knee) {
        return color;
    }
    float newPeak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(newPeak), color * newPeak / peak, 1.0 / (desaturation * (peak - newPeak) + 1.0));
}
