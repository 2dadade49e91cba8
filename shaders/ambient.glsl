// How much of the environment reaches a point of a model.

// What a surface gets of the environment. Ambient colour has yet to multiply it.
struct Ambient {
    vec3 irradiance;           // what a white Lambertian surface shows, bounced light included
    float openness;            // the cosine-weighted share of the hemisphere that is not hidden
    float specularVisibility;
    vec3 bounce;               // the radiance of what hides the rest
};

#if defined(CAST_SHADOWS) && !defined(ACCUMULATED)
uniform sampler2D uOcclusion;  // openness and distance, at half the resolution

// It takes those of the four nearest texels that lie at this fragment's distance.
float screenOpenness() {
    ivec2 size = textureSize(uOcclusion, 0);
    vec2 at = gl_FragCoord.xy * uPixelSize * vec2(size) - 0.5;
    vec2 within = fract(at);
    float own = distanceAtDepth(gl_FragCoord.z);
    vec2 sum = vec2(1e-4);
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 texel = texelFetch(uOcclusion, clamp(ivec2(floor(at)) + corner, ivec2(0), size - 1), 0).xy;
        vec2 bilinear = mix(1.0 - within, within, vec2(corner)) + 0.01;
        sum += vec2(texel.x, 1) * bilinear.x * bilinear.y * max(1.0 - abs(texel.y - own) / (0.15 * uOcclusionRadius), 0.0);
    }
    return sum.x / sum.y;
}
#else
float screenOpenness() { return 1.0; }
#endif

// The shape of a GGX lobe around the reflected ray. Times a source's colour, it is the radiance that the source adds.
float reflectionLobe(float RoL, float alpha) {
    float d = max(1.0 - RoL, 0.0) + alpha * alpha * (1.0 + RoL);
    return alpha * alpha / (d * d) * clamp(2.0 * RoL + 0.5, 0.0, 1.0);
}

// What hides the environment is taken to have this surface's albedo, and to be as hidden. So a white model in a white
// furnace loses no light in its creases.
float bounceGain(float albedo, float openness) {
    return openness / (1.0 - min(albedo, 1.0) * (1.0 - openness));
}

vec3 bounceGain(vec3 albedo, float openness) {
    openness = max(openness, 0.05);
    return albedo * vec3(bounceGain(albedo.r, openness), bounceGain(albedo.g, openness), bounceGain(albedo.b, openness));
}

// Lagarde's estimate of specular occlusion from the diffuse one.
float specularOcclusion(float openness, float NoV, float alpha) {
    return clamp(pow(NoV + openness, exp2(-16.0 * alpha - 1.0)) - 1.0 + openness, 0.0, 1.0);
}

#if defined(CAST_SHADOWS) && defined(ACCUMULATED)
// The sources stand for the whole environment. They only say what share of it is hidden, so an open surface is exact.
Ambient occludeAmbient(Surface s, vec3 irradiance, vec3 meanRadiance, vec3 albedo, float alpha) {
    vec3 R = reflect(-s.V, s.N);
    vec4 seen = vec4(1e-6), whole = vec4(1e-6);  // light, and solid angle
    vec2 mirrored = vec2(1e-9);                  // seen, and whole
    for (int i = LIGHT_COUNT; i < uShadowEnd; i++) {
        vec3 L = uShadowVector[i].xyz;
        float meshNoL = dot(s.meshNormal, L);
        float visibility = shadowVisibility(i, vPosition, s.meshNormal, meshNoL, uShadowFilter[i].y, SOURCE_TAPS, 6.2831853 * pixelNoise());
        float above = step(0.0, meshNoL);
        vec4 weight = uShadowSource[i] * max(dot(s.N, L), 0.0) * above;
        seen += weight * visibility;
        whole += weight;
        mirrored += vec2(visibility, 1) * luminance(uShadowSource[i].rgb) * reflectionLobe(dot(R, L), max(alpha, 0.15)) * above;
    }
    float openness = seen.a / whole.a;
    vec3 bounce = meanRadiance * bounceGain(albedo, openness);
    // A baked map counts only for what it has beyond the shadows.
    float baked = min(s.occlusion / max(openness, 0.05), 1.0);
    return Ambient(baked * (irradiance * seen.rgb / whole.rgb + bounce * (1.0 - openness)), openness, baked * mirrored.x / mirrored.y, baked * bounce);
}
#elif defined(CAST_SHADOWS)
// The environment's few strongest sources have shadows, and the rest of it is occluded in screen space.
Ambient occludeAmbient(Surface s, vec3 irradiance, vec3 meanRadiance, vec3 albedo, float alpha) {
    vec3 R = reflect(-s.V, s.N);
    vec3 keys = vec3(0), keysSeen = vec3(0);
    float hiddenReflection = 0.0;
    for (int i = LIGHT_COUNT; i < uShadowEnd; i++) {
        vec3 L = uShadowVector[i].xyz;
        float meshNoL = dot(s.meshNormal, L);
        float visibility = shadowVisibility(i, vPosition, s.meshNormal, meshNoL, uShadowFilter[i].y, SOURCE_TAPS, 0.0);
        visibility = mix(1.0, visibility, smoothstep(0.0, 0.1, meshNoL));
        vec3 light = uShadowSource[i].rgb * max(dot(s.N, L), 0.0);
        keys += light;
        keysSeen += light * visibility;
        float spread = alpha + 0.25 * sqrt(uShadowSource[i].a);
        hiddenReflection += (1.0 - visibility) * luminance(uShadowSource[i].rgb) * reflectionLobe(dot(R, L), spread);
    }
    float computed = screenOpenness();
    float baked = min(s.occlusion / max(computed, 0.05), 1.0);
    vec3 gain = bounceGain(albedo, computed);
    vec3 rest = max(irradiance - keys, 0.0);
#ifdef CLASSIC_EVEN_AMBIENT
    bool even = !isPhysical();
    rest = even ? irradiance : rest;
    keysSeen = even ? vec3(0) : keysSeen;
#endif
    float mean = max(luminance(meanRadiance), 1e-6);
    float specular = specularOcclusion(computed, max(dot(s.N, s.V), 1e-4), alpha) * mean / (mean + hiddenReflection);
    return Ambient(baked * (keysSeen + rest * (computed + gain * (1.0 - computed))), computed, baked * specular, baked * gain * meanRadiance);
}
#else
Ambient occludeAmbient(Surface s, vec3 irradiance, vec3 meanRadiance, vec3 albedo, float alpha) {
    return Ambient(irradiance * s.occlusion, 1.0, s.occlusion, vec3(0));
}
#endif
