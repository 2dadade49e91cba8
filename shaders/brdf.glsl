// The terms of glTF's specular BRDF. N is the normal, V and L point to the eye and the light, and H is halfway between
// them; NoV is dot(N, V), and so on. alpha2 is the fourth power of the perceptual roughness.
//
// D and V are each returned as a numerator and a denominator, so that their product takes one division.

// The GGX normal distribution, times pi. It takes h = V + L before that is normalised, which saves a square root.
vec2 D_GGX(float Noh, float hoh, float alpha2) {
    float denominator = max(hoh - Noh * Noh, 0.0) + Noh * Noh * alpha2;
    return vec2(alpha2 * hoh * hoh, denominator * denominator);
}

// Smith's height-correlated visibility for GGX.
vec2 V_SmithGGXCorrelated(float NoV, float NoL, float alpha2) {
#if !defined(GLOSSY) && !defined(LOBES)
    return vec2(0.5, mix(2.0 * NoL * NoV, NoL + NoV, sqrt(alpha2)));  // Hammon's fit, for a draft's faint highlights
#else
    float lambdaV = NoL * sqrt(NoV * NoV * (1.0 - alpha2) + alpha2);
    float lambdaL = NoV * sqrt(NoL * NoL * (1.0 - alpha2) + alpha2);
    return vec2(0.5, lambdaV + lambdaL);
#endif
}

// Schlick's approximation of the Fresnel reflectance is mix(f0, f90, this).
float schlickWeight(float VoH) {
    float x = 1.0 - VoH;
    float x2 = x * x;
    return x2 * x2 * x;
}

// GGX's D times V, times pi, for any unit vectors.
float specularGGX(vec3 N, vec3 V, vec3 L, float alpha2) {
    float NoV = dot(N, V), NoL = dot(N, L);
    vec2 DV = D_GGX(max(NoL + NoV, 0.0), 2.0 * max(1.0 + dot(V, L), 1e-4), alpha2) * V_SmithGGXCorrelated(max(NoV, 1e-4), max(NoL, 0.0), alpha2);
    return DV.x / DV.y;
}

// D_GGX with a roughness along each of the tangent and the bitangent. h is in that frame.
float D_Anisotropic(vec3 h, vec2 alpha) {
    vec3 stretched = safeNormalize(h) / vec3(alpha, 1);
    float lengthSquared = max(dot(stretched, stretched), 1e-4);
    return 1.0 / (alpha.x * alpha.y * lengthSquared * lengthSquared);
}

// specularGGX for the same. V and L are in that frame.
float specularAnisotropic(vec3 V, vec3 L, vec2 alpha) {
    float lambdas = max(L.z, 0.0) * length(V * vec3(alpha, 1)) + max(V.z, 1e-4) * length(L * vec3(alpha, 1));
    return D_Anisotropic(V + L, alpha) * 0.5 / lambdas;
}

// The Charlie distribution of Estevez and Kulla, with Ashikhmin's visibility, times pi.
float sheenCharlie(float NoV, float NoL, float NoH, float alpha) {
    float D = (2.0 + 1.0 / alpha) * pow(max(1.0 - NoH * NoH, 1e-6), 0.5 / alpha) / 2.0;
    return D / (4.0 * (NoL + NoV - NoL * NoV));
}

// A half vector drawn from the normals that are visible from V, by the spherical caps of Dupuy and Benyoub. Both are in
// the tangent frame.
vec3 sampleVisibleNormal(vec3 V, vec2 alpha, vec2 random) {
    vec3 stretched = normalize(V * vec3(alpha, 1));
    float z = mix(1.0, -stretched.z, random.x);
    float azimuth = 6.2831853 * random.y;
    vec3 onCap = vec3(sqrt(max(1.0 - z * z, 0.0)) * vec2(cos(azimuth), sin(azimuth)), z);
    return safeNormalize((onCap + stretched) * vec3(alpha, 1));
}

// The reflectance of a lobe whose directional albedo is f0 * x + f90 * y, with the light that scatters more than once
// between its facets put back. A white one loses nothing.
vec3 multipleScattering(vec3 f0, float f90, vec2 albedo) {
    return (f0 * albedo.x + f90 * albedo.y) / (1.0 - f0 * (1.0 - albedo.x - albedo.y));
}
