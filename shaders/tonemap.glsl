// From linear light to gamma space. The curve is Khronos' PBR Neutral, unless ACES, AGX or NO_TONE_MAP is defined.

// It keeps base colours as authored, and rolls off highlights. The result is still linear.
vec3 toneMapNeutral(vec3 color) {
    const float knee = 0.76, desaturation = 0.15;
    float darkest = minOf(color);
    color -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = maxOf(color);
    if (peak < knee) {
        return color;
    }
    float newPeak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(newPeak), color * newPeak / peak, 1.0 / (desaturation * (peak - newPeak) + 1.0));
}

// Hill's fit to the ACES curve, with the exposure and the plain gamma of Khronos' fidelity tests. The matrices are by row.
vec3 displayACES(vec3 color) {
    vec3 v = color / 0.6 * mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
    v = v * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    return pow(clamp(v, 1e-12, 1.0), vec3(1.0 / 2.2));
}

// Sobotka's AgX, with Wrensch's polynomial for its sigmoid. The matrices are by column.
vec3 displayAgX(vec3 color) {
    const float darkest = -12.47393, brightest = 4.026069;  // stops
    vec3 inset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143) * color;
    vec3 x = clamp((log2(max(inset, 1e-10)) - darkest) / (brightest - darkest), 0.0, 1.0);
    vec3 y = -0.00232 + x * (0.1191 + x * (0.4298 + x * (-6.868 + x * (31.96 + x * (-40.14 + 15.5 * x)))));
    return clamp(mat3(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074) * y, 0.0, 1.0);
}

vec3 toDisplay(vec3 radiance) {
    radiance *= uExposure;
#if defined(ACES)
    return displayACES(radiance);
#elif defined(AGX)
    return displayAgX(radiance);
#elif defined(NO_TONE_MAP)
    return linearToSrgb(min(radiance, 1.0));
#else
    return linearToSrgb(toneMapNeutral(radiance));
#endif
}

// Classic and unlit colours are authored for the screen. They stay as they are, until an exposure or a filmic curve is chosen.
vec3 gradeAuthored(vec3 color, bool linear) {
#ifdef GRADED
    color = linear ? color : srgbToLinear(min(color, 2.0));
#if defined(ACES) || defined(AGX)
    return toDisplay(color);
#else
    return linearToSrgb(color * uExposure);
#endif
#else
    return linear ? linearToSrgb(color) : color;
#endif
}

// Undoes toDisplay, closely for greys that are not bright. It lets glass show a backdrop.
vec3 fromDisplay(vec3 shown) {
#if defined(ACES)
    vec3 y = pow(clamp(shown, 1e-6, 0.97), vec3(2.2));
    vec3 a = 1.0 - 0.983729 * y, b = 0.0245786 - 0.4329510 * y, c = -0.000090537 - 0.238081 * y;
    vec3 radiance = 0.6 * (sqrt(b * b - 4.0 * a * c) - b) / (2.0 * a);
#elif defined(AGX)
    vec3 y = clamp(shown, 1e-3, 0.95);
    vec3 radiance = 0.18 * pow(y / (1.0 - y), vec3(1.4));
#else
    vec3 radiance = srgbToLinear(shown);
#ifndef NO_TONE_MAP
    float darkest = max(minOf(radiance), 0.0);
    radiance += darkest < 0.04 ? sqrt(darkest / 6.25) - darkest : 0.04;
#endif
#endif
    return radiance / uExposure;
}
