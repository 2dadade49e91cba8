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
    float lambdaV = NoL * sqrt(NoV * NoV * (1.0 - alpha2) + alpha2);
    float lambdaL = NoV * sqrt(NoL * NoL * (1.0 - alpha2) + alpha2);
    return vec2(0.5, lambdaV + lambdaL);
}

// Schlick's approximation of the Fresnel reflectance.
vec3 F_Schlick(vec3 f0, float VoH) {
    float x = 1.0 - VoH;
    float x2 = x * x;
    return f0 + (1.0 - f0) * (x2 * x2 * x);
}

// The fraction of an even environment that a GGX surface reflects: Karis's fit to the split-sum integral.
vec3 environmentBRDF(vec3 f0, float roughness, float NoV) {
    vec4 r = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    vec2 scaleBias = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * NoV)) * r.x + r.y) + r.zw;
    return f0 * scaleBias.x + scaleBias.y;
}
