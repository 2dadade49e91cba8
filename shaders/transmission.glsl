// What shows through glass: the picture so far, and where that has nothing, the environment.

uniform sampler2D uBehind;  // premultiplied radiance, with mip levels

vec3 refractedRadiance(Surface s, float ior, float thickness, float roughness) {
    vec3 direction = thickness > 0.0 ? refract(-s.V, s.N, 1.0 / ior) : -s.V;
    vec4 exit = uViewProjection * vec4(vPosition + direction * thickness, 1);
    vec2 at = exit.xy / max(exit.w, 1e-9) * 0.5 + 0.5;
    // A surface that does not bend light cannot blur it.
    roughness *= sqrt(clamp(2.0 * ior - 2.0, 0.0, 1.0));
    float radius = 0.06 * roughness * roughness / uPixelSize.y;  // in pixels
    vec4 behind = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1) - 0.5;
        behind += 0.25 * textureLod(uBehind, at + corner * radius * uPixelSize, log2(1.0 + radius));
    }
    return behind.rgb + (1.0 - behind.a) * ambientColor() * environmentRadiance(direction, 0.6 * roughness);
}

vec3 transmittedRadiance(Surface s, Lobes lobes, float roughness) {
    // Dispersion gives red and blue an index of their own.
    float halfSpread = (lobes.ior - 1.0) * 0.025 * lobes.dispersion;
    vec3 radiance = vec3(0);
    int rays = halfSpread > 0.0 ? 3 : 1;
    for (int i = 0; i < rays; i++) {
        vec3 channels = rays == 1 ? vec3(1) : vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        radiance += channels * refractedRadiance(s, max(lobes.ior + halfSpread * float(i - 1), 1.0), lobes.thickness, roughness);
    }
    return radiance;
}
