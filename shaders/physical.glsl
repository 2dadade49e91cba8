// glTF's shading model with its extensions, in linear light. From the top, the layers are the clearcoat, the sheen, the
// GGX reflection, and under a dielectric what it scatters or transmits.

#ifdef IRIDESCENCE
#include "iridescence.glsl"
#endif
#if defined(TRANSMISSION) && defined(LINEAR_LIGHT)
#include "transmission.glsl"
#endif

// A BSDF is a surface's parameters as the lobes take them.
struct BSDF {
    vec3 baseColor;
    float metalness, roughness, NoV;
    vec3 f0;  // of the dielectric
    float f90;
    mat3 frame;  // the direction of the anisotropy, the one across it, and the normal
    vec2 alpha;  // along the first two
    vec3 dielectricFilm, metalFilm;
    vec4 headOn, toGrazing;  // what mixReflectances gives at f0, and from there to f90
    // What the sheen reflects of an even environment, were it white, and what it leaves for the layers below.
    float sheenAlbedo, underSheen;
};

// Returns a frame around a normal, whose first axis is as near to a direction as it can be.
mat3 frameAround(vec3 N, vec3 direction) {
    vec3 across = cross(N, direction);
    across = safeNormalize(dot(across, across) > 1e-8 ? across : cross(N, abs(N.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    return mat3(cross(across, N), across, N);
}

// Takes the reflectances of the dielectric and of the metal. It returns that of their mix, and in w the share of the
// light that goes on into the dielectric.
vec4 mixReflectances(BSDF b, Lobes lobes, vec3 dielectric, vec3 metal) {
#ifdef IRIDESCENCE
    dielectric = mix(dielectric, b.dielectricFilm, lobes.iridescence);
    metal = mix(metal, b.metalFilm, lobes.iridescence);
#endif
    return vec4(mix(dielectric, metal, b.metalness), (1.0 - b.metalness) * (1.0 - maxOf(dielectric)));
}

BSDF makeBSDF(Surface s, Lobes lobes) {
    BSDF b;
    b.baseColor = s.diffuse;
    b.metalness = metalnessOf(s);
    b.roughness = roughnessOf(s);
    b.NoV = clamp(dot(s.N, s.V), 1e-4, 1.0);
    float ratio = (lobes.ior - 1.0) / (lobes.ior + 1.0);
    b.f0 = min(ratio * ratio * lobes.specularColor, 1.0) * lobes.specularWeight;
    b.f90 = lobes.specularWeight;
    if (isSpecularGloss()) {
        b.f0 = vSpecular.rgb * s.specularMap.rgb;
        b.baseColor *= 1.0 - maxOf(b.f0);
    }
    b.frame = frameAround(s.N, lobes.anisotropy > 0.0 ? lobes.anisotropyDirection : s.V);
    float alpha = b.roughness * b.roughness;
    b.alpha = vec2(mix(alpha, 1.0, lobes.anisotropy * lobes.anisotropy), alpha);
    b.dielectricFilm = b.metalFilm = vec3(0);
#ifdef IRIDESCENCE
    b.dielectricFilm = filmFresnel(lobes.iridescenceIOR, lobes.iridescenceThickness, b.f0, b.NoV);
    b.metalFilm = filmFresnel(lobes.iridescenceIOR, lobes.iridescenceThickness, b.baseColor, b.NoV);
#endif
    b.headOn = mixReflectances(b, lobes, b.f0, b.baseColor);
    b.toGrazing = mixReflectances(b, lobes, vec3(b.f90), vec3(1)) - b.headOn;
    b.sheenAlbedo = 0.0;
#ifdef SHEEN
    b.sheenAlbedo = directionalAlbedo(lobes.sheenRoughness, b.NoV).z;
#endif
    b.underSheen = 1.0 - maxOf(lobes.sheenColor) * b.sheenAlbedo;
    return b;
}

#include "reflection_lobe.glsl"

// Returns the light of the environment, and the openness that it found.
vec3 shadeEnvironment(Surface s, Lobes lobes, BSDF b, out float openness) {
    vec2 albedo = directionalAlbedo(b.roughness, b.NoV).xy;
#ifdef ENVIRONMENT
    vec4 reflectance = mixReflectances(b, lobes, multipleScattering(b.f0, b.f90, albedo), multipleScattering(min(b.baseColor, 1.0), 1.0, albedo));
#else
    vec4 reflectance = vec4(mixReflectances(b, lobes, b.f0 * albedo.x + b.f90 * albedo.y, b.baseColor * albedo.x + albedo.y).rgb, 1.0 - b.metalness);
#endif
    Ambient ambient = occludeAmbient(s, environmentIrradiance(s.N), uHarmonics[0].rgb, reflectance.rgb + reflectance.w * b.baseColor, b.alpha.y);
    openness = ambient.openness;

    vec3 scattered = b.baseColor * ambient.irradiance;
#ifdef DIFFUSE_TRANSMISSION
    scattered = mix(scattered, lobes.diffuseTransmissionColor * environmentIrradiance(-s.N) * s.occlusion, lobes.diffuseTransmission);
#endif
    scattered *= ambientColor();
#if defined(TRANSMISSION) && defined(LINEAR_LIGHT)
    scattered = mix(scattered, b.baseColor * exp(-lobes.absorption * lobes.thickness) * transmittedRadiance(s, lobes, b.roughness), lobes.transmission);
#endif
    vec3 reflected = mix(ambient.bounce, reflectedRadiance(b.frame, b.alpha, s), ambient.specularVisibility);
    vec3 color = reflectance.w * scattered + reflectance.rgb * reflected * ambientColor();
#ifdef SHEEN
    color = color * b.underSheen + lobes.sheenColor * b.sheenAlbedo * ambient.irradiance * ambientColor();
#endif
    color += s.emission;
#ifdef CLEARCOAT
    vec2 coatAlbedo = directionalAlbedo(lobes.clearcoatRoughness, clamp(dot(lobes.clearcoatNormal, s.V), 1e-4, 1.0)).xy;
    vec3 coat = reflectedRadiance(frameAround(lobes.clearcoatNormal, s.V), vec2(lobes.clearcoatRoughness * lobes.clearcoatRoughness), s);
    color = mix(color, mix(ambient.bounce, coat, ambient.specularVisibility) * ambientColor(), lobes.clearcoat * (0.04 * coatAlbedo.x + coatAlbedo.y));
#endif
    return color;
}

// A light has no size, so on a perfect mirror its highlight would fall between the pixels.
const float MIN_LIGHT_ALPHA = 0.01;

// Returns pi times the BSDF times the cosine, toward a light.
vec3 shadeLight(Surface s, Lobes lobes, BSDF b, vec3 L) {
    float signedNoL = dot(s.N, L);
    float NoL = max(signedNoL, 0.0);
    // h = V + L, whose dot products follow from those that are known.
    float hoh = 2.0 * max(1.0 + dot(s.V, L), 1e-4);
    float Noh = max(signedNoL + dot(s.N, s.V), 0.0);
    float grazing = schlickWeight(sqrt(0.25 * hoh));
    float alpha = max(b.alpha.y, MIN_LIGHT_ALPHA);
#ifdef ANISOTROPY
    float specular = specularAnisotropic(s.V * b.frame, L * b.frame, max(b.alpha, MIN_LIGHT_ALPHA));
#else
    vec2 DV = D_GGX(Noh, hoh, alpha * alpha) * V_SmithGGXCorrelated(b.NoV, NoL, alpha * alpha);
    float specular = DV.x / DV.y;
#endif
    vec4 reflectance = b.headOn + b.toGrazing * grazing;
    float diffuseShare = (1.0 - lobes.diffuseTransmission) * (1.0 - lobes.transmission);
    vec3 color = NoL * (reflectance.rgb * specular + b.baseColor * (reflectance.w * diffuseShare));
#if defined(TRANSMISSION) || defined(DIFFUSE_TRANSMISSION)
    // A light behind the surface counts as its mirror image in front.
    vec3 mirrored = L - 2.0 * signedNoL * s.N;
    float entering = b.headOn.w + b.toGrazing.w * schlickWeight(0.5 * length(s.V + mirrored));
    float blur = max(b.alpha.y * clamp(2.0 * lobes.ior - 2.0, 0.0, 1.0), MIN_LIGHT_ALPHA);
    vec3 refracted = b.baseColor * exp(-lobes.absorption * lobes.thickness) * specularGGX(s.N, s.V, mirrored, blur * blur);
    color += max(-signedNoL, 0.0) * entering * mix(lobes.diffuseTransmissionColor * lobes.diffuseTransmission, refracted, lobes.transmission);
#endif
#ifdef SHEEN
    float sheen = sheenCharlie(b.NoV, NoL, Noh * inversesqrt(hoh), lobes.sheenRoughness * lobes.sheenRoughness);
    color = color * b.underSheen + lobes.sheenColor * sheen * NoL;
#endif
#ifdef CLEARCOAT
    vec3 Nc = lobes.clearcoatNormal;
    float coatAlpha = max(lobes.clearcoatRoughness * lobes.clearcoatRoughness, MIN_LIGHT_ALPHA);
    float coat = specularGGX(Nc, s.V, L, coatAlpha * coatAlpha) * max(dot(Nc, L), 0.0);
    color = mix(color, vec3(coat), lobes.clearcoat * mix(0.04, 1.0, schlickWeight(min(abs(dot(Nc, s.V)), 1.0))));
#endif
    return color;
}

vec3 shadePhysical(Surface s, Lobes lobes) {
    BSDF b = makeBSDF(s, lobes);
    float openness;
    vec3 color = shadeEnvironment(s, lobes, b, openness);
#ifndef NO_LIGHTS
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 L;
        vec3 light = incidentLight(i, L);
        color += light * lightVisibility(i, L, s, openness) * shadeLight(s, lobes, b, L);
    }
#endif
    return color;
}
