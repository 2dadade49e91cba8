// The environment's mean radiance under a GGX lobe, whose tangent frame and two alphas are given.

#if defined(ACCUMULATED) && defined(ENVIRONMENT)
// Sobol's sequence, in sixteenths. With uSobol, which is where the frame's share of it begins, the frames' samples fill
// each other's gaps.
const int REFLECTION_SAMPLES = 16;
vec2 sobol(int i) {
    int y = (i & 1) * 8 ^ (i >> 1 & 1) * 12 ^ (i >> 2 & 1) * 10 ^ (i >> 3) * 15;
    return vec2(ivec2(bitfieldReverse(uint(i)) >> 28, y) << 12 ^ uSobol) / 65536.0;
}

// Veach's power heuristic: the share of the light from L that the lobe's samples count. The sources count the rest.
float lobeSampleWeight(vec3 V, vec3 L, vec2 alpha, float lambdaV, vec3 radiance) {
    float ofLobe = float(REFLECTION_SAMPLES) * D_Anisotropic(V + L, alpha) / (6.2831853 * V.z * (1.0 + lambdaV));
    float ratio = min(uSourceDensity * luminance(radiance) / max(ofLobe, 1e-12), 1e9);
    return 1.0 / (1.0 + ratio * ratio);
}

// It samples the lobe's true shape. Each frame takes a few samples, each blurred by a part of the roughness. So few would
// show a sun as rings of sparks, so with one they are sharp, and are combined with the sources, which are drawn toward it.
vec3 reflectedRadiance(mat3 frame, vec2 alpha, Surface s) {
    vec3 V = s.V * frame;
    V.z = max(V.z, 1e-3);
    alpha = max(alpha, 1e-4);
    bool sunny = uSourceDensity > 0.0 && uShadowEnd > LIGHT_COUNT;
    int level = sunny ? 0 : int(LAST_ROUGHNESS_LEVEL * sqrt(0.1 * sqrt(alpha.x * alpha.y)) + uRandom.y);
    vec4 sum = 1e-4 * vec4(environmentLevel(octahedral(reflect(-s.V, frame[2])), level), 1);
    float lambdaV = length(V * vec3(alpha, 1)) / V.z;
    for (int i = 0; i < REFLECTION_SAMPLES; i++) {
        vec3 L = reflect(-V, sampleVisibleNormal(V, alpha * mix(vec2(0.92), vec2(1), alpha), sobol(i)));
        float unmasked = max(L.z, 0.0) / (abs(L.z) * lambdaV + length(L * vec3(alpha, 1)) + 1e-9) * (1.0 + lambdaV);
        vec3 radiance = environmentLevel(octahedral(frame * L), level);
        sum += unmasked * vec4(radiance * (sunny ? lobeSampleWeight(V, L, alpha, lambdaV, radiance) : 1.0), 1);
    }
    for (int i = LIGHT_COUNT; i < (sunny ? uShadowEnd : 0); i++) {
        vec3 L = uShadowVector[i].xyz * frame;
        float weight = 1.0 - lobeSampleWeight(V, L, alpha, lambdaV, environmentLevel(octahedral(uShadowVector[i].xyz), 0));
        sum.rgb += uShadowSource[i].rgb * (float(REFLECTION_SAMPLES) * weight * specularAnisotropic(V, L, alpha) * max(L.z, 0.0));
    }
    return sum.rgb / sum.a;
}
#else
// The split-sum approximation: one look along the lobe's peak.
vec3 reflectedRadiance(mat3 frame, vec2 alpha, Surface s) {
    vec3 N = frame[2];
#ifdef ANISOTROPY
    // McAuley's bent normal: a brushed surface reflects as a bundle of cylinders does.
    float stretch = (alpha.x - alpha.y) / (alpha.x + alpha.y + 0.05);
    N = safeNormalize(mix(N, safeNormalize(cross(cross(frame[1], s.V), frame[1])), 0.7 * stretch));
    alpha.y = mix(alpha.y, alpha.x, 0.15);
#endif
    vec3 R = reflect(-s.V, N);
#ifdef ENVIRONMENT
    R = mix(R, N, 0.9 * alpha.y * alpha.y);  // a rough lobe peaks nearer the normal
#endif
    return environmentRadiance(R, sqrt(min(max(alpha.y, s.normalSpread), 1.0)));
}
#endif
