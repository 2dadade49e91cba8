// The Fresnel reflectance of a thin film over a base, by Belcour and Barla, as glTF's KHR_materials_iridescence gives it.

// The eye's response, in linear sRGB, to interference over an optical path difference in nanometres. It is the Fourier
// transform of Gaussians that are fitted to the CIE colour matching functions.
vec3 filmSensitivity(float pathDifference, vec3 shift) {
    float phase = 6.2831853e-9 * pathDifference;
    const vec3 height = vec3(5.4856e-13, 4.4201e-13, 5.2481e-13);
    const vec3 mean = vec3(1.6810e6, 1.7953e6, 2.2084e6);
    const vec3 variance = vec3(4.3278e9, 9.3046e9, 6.6121e9);
    vec3 xyz = height * sqrt(6.2831853 * variance) * cos(mean * phase + shift) * exp(-variance * phase * phase);
    xyz.x += 9.7470e-14 * sqrt(6.2831853 * 4.5282e9) * cos(2.2399e6 * phase + shift.x) * exp(-4.5282e9 * phase * phase);
    return mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252) * xyz / 1.0685e-7;
}

vec3 filmFresnel(float filmIOR, float thickness, vec3 baseF0, float cosOutside) {
    const float PI = 3.14159265;
    float cosInside = sqrt(max(1.0 - (1.0 - cosOutside * cosOutside) / (filmIOR * filmIOR), 0.0));
    float topRatio = (filmIOR - 1.0) / (filmIOR + 1.0);
    float top = mix(topRatio * topRatio, 1.0, schlickWeight(cosOutside));

    vec3 root = sqrt(clamp(baseF0, 0.0, 0.9999));
    vec3 baseIOR = (1.0 + root) / (1.0 - root);
    vec3 bottomRatio = (baseIOR - filmIOR) / (baseIOR + filmIOR);
    vec3 bottom = mix(bottomRatio * bottomRatio, vec3(1), schlickWeight(cosInside));

    float pathDifference = 2.0 * filmIOR * thickness * cosInside;
    vec3 shift = PI + PI * vec3(lessThan(baseIOR, vec3(filmIOR)));
    vec3 roundTrip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 inner = (1.0 - top) * (1.0 - top) * bottom / (1.0 - roundTrip);

    // The constant term, and two orders of interference.
    vec3 reflectance = top + inner;
    vec3 amplitude = inner - (1.0 - top);
    for (int order = 1; order <= 2; order++) {
        amplitude *= sqrt(roundTrip);
        reflectance += 2.0 * amplitude * filmSensitivity(float(order) * pathDifference, float(order) * shift);
    }
    return clamp(reflectance, 0.0, 1.0);
}
