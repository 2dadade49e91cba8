// The sRGB transfer functions. Their powers are fitted by polynomials, each to a sixteenth of one of the 255 levels.
vec3 srgbToLinear(vec3 c) {
    vec3 curve = 0.0010608 + c * (0.027959 + c * (0.5638042 + c * (0.5183193 - 0.1111434 * c)));
    return mix(c * (1.0 / 12.92), curve, greaterThan(c, vec3(0.04045)));
}

vec3 linearToSrgb(vec3 c) {
    vec3 t = sqrt(sqrt(clamp(c, 0.0, 1.0)));
    return mix(c * 12.92, -0.072305 + t * (0.2594687 + t * (0.9452203 - 0.1323839 * t)), greaterThan(c, vec3(0.0031308)));
}

float maxOf(vec3 v) { return max(v.x, max(v.y, v.z)); }
float minOf(vec3 v) { return min(v.x, min(v.y, v.z)); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
