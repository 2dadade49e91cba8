// What glTF's material extensions add to a surface. renderer/lobes.go writes the records.

struct Lobes {
    float ior, specularWeight;
    vec3 specularColor;
    float transmission, thickness, dispersion;
    vec3 absorption;  // for each unit of distance
    float clearcoat, clearcoatRoughness;
    vec3 clearcoatNormal;
    vec3 sheenColor;
    float sheenRoughness;
    float anisotropy;
    vec3 anisotropyDirection;
    float iridescence, iridescenceIOR, iridescenceThickness;
    float diffuseTransmission;
    vec3 diffuseTransmissionColor;
};

#ifdef LOBES
uniform usamplerBuffer uLobes;
uniform sampler2D uLobePage;
uniform vec2 uLobeTexelSize;

// In the order of scene.MapKind.
const int TRANSMISSION_MAP = 0, THICKNESS_MAP = 1, SPECULAR_WEIGHT_MAP = 2, SPECULAR_COLOR_MAP = 3, CLEARCOAT_MAP = 4,
    CLEARCOAT_ROUGHNESS_MAP = 5, CLEARCOAT_NORMAL_MAP = 6, SHEEN_COLOR_MAP = 7, SHEEN_ROUGHNESS_MAP = 8, ANISOTROPY_MAP = 9,
    IRIDESCENCE_MAP = 10, IRIDESCENCE_THICKNESS_MAP = 11, DIFFUSE_TRANSMISSION_MAP = 12, DIFFUSE_TRANSMISSION_COLOR_MAP = 13;
const int FACTOR_TEXELS = 8;

vec4 lobeFloats(int texel) {
    return uintBitsToFloat(texelFetch(uLobes, vLobes + texel));
}

int firstLobeMapTexel(int kind) { return FACTOR_TEXELS + 3 * kind; }

vec4 lobeMap(int kind, vec4 absent) {
#ifdef LOBE_MAPS
    int first = firstLobeMapTexel(kind);
    uvec4 region = texelFetch(uLobes, vLobes + first);
    vec4 sets = (region.w >> 9) == 0u ? vUVSets[0] : vUVSets[1];
    vec2 uv = mat2(lobeFloats(first + 1)) * ((region.w & 256u) == 0u ? sets.xy : sets.zw) + lobeFloats(first + 2).xy;
    return sampleMap(uLobePage, uLobeTexelSize, region, uv, absent);
#else
    return absent;
#endif
}

vec4 lobeMap(int kind) { return lobeMap(kind, vec4(1)); }
vec3 lobeColorMap(int kind) { return srgbToLinear(lobeMap(kind).rgb); }
#endif

Lobes sampleLobes(Surface s) {
    Lobes l = Lobes(1.5, 1.0, vec3(1), 0.0, 0.0, 0.0, vec3(0), 0.0, 0.0, s.meshNormal, vec3(0), 0.0, 0.0, vec3(0), 0.0, 1.3, 0.0, 0.0, vec3(1));
#ifdef LOBES
    vec4 specular = lobeFloats(0), volume = lobeFloats(1);
    l.specularColor = specular.rgb;
    l.specularWeight = specular.a;
    l.ior = volume.x;
#ifdef SPECULAR_LOBE
    l.specularColor *= lobeColorMap(SPECULAR_COLOR_MAP);
    l.specularWeight *= lobeMap(SPECULAR_WEIGHT_MAP).a;
#endif
#if defined(TRANSMISSION) || defined(DIFFUSE_TRANSMISSION)
    l.thickness = volume.z * lobeMap(THICKNESS_MAP).g * vScale;
    l.absorption = lobeFloats(2).rgb;
#endif
#ifdef TRANSMISSION
    l.transmission = volume.y * lobeMap(TRANSMISSION_MAP).r;
    l.dispersion = volume.w;
#endif
#ifdef CLEARCOAT
    vec4 coat = lobeFloats(3);
    l.clearcoat = coat.x * lobeMap(CLEARCOAT_MAP).r;
    l.clearcoatRoughness = coat.y * lobeMap(CLEARCOAT_ROUGHNESS_MAP).g;
#ifdef LOBE_MAPS
    vec3 mapped = decodeNormal(lobeMap(CLEARCOAT_NORMAL_MAP, FLAT_NORMAL).xyz, coat.zw);
    mapped = transformNormal(mapped, lobeFloats(firstLobeMapTexel(CLEARCOAT_NORMAL_MAP) + 1));
    l.clearcoatNormal = safeNormalize(tangentFrame(s.meshNormal) * mapped);
#endif
#endif
#ifdef SHEEN
    vec4 sheen = lobeFloats(4);
    l.sheenColor = sheen.rgb * lobeColorMap(SHEEN_COLOR_MAP);
    l.sheenRoughness = max(sheen.a * lobeMap(SHEEN_ROUGHNESS_MAP).a, 0.1);
#endif
#ifdef ANISOTROPY
    vec3 anisotropy = lobeFloats(5).xyz;  // the cosine and sine of its rotation, and its strength
    vec3 texel = lobeMap(ANISOTROPY_MAP, vec4(1, 0.5, 1, 1)).rgb;
    vec2 direction = mat2(anisotropy.x, anisotropy.y, -anisotropy.y, anisotropy.x) * (texel.rg * 2.0 - 1.0);
    l.anisotropy = anisotropy.z * texel.b;
    l.anisotropyDirection = tangentFrame(s.meshNormal) * vec3(direction, 0);
#endif
#ifdef IRIDESCENCE
    vec4 film = lobeFloats(6);
    l.iridescenceIOR = film.y;
    l.iridescenceThickness = mix(film.z, film.w, lobeMap(IRIDESCENCE_THICKNESS_MAP).g);
    l.iridescence = film.x * lobeMap(IRIDESCENCE_MAP).r * step(1e-3, l.iridescenceThickness);
#endif
#ifdef DIFFUSE_TRANSMISSION
    vec4 through = lobeFloats(7);
    l.diffuseTransmissionColor = through.rgb * lobeColorMap(DIFFUSE_TRANSMISSION_COLOR_MAP) * exp(-l.absorption * l.thickness);
    l.diffuseTransmission = through.a * lobeMap(DIFFUSE_TRANSMISSION_MAP).a;
#endif
#endif
    return l;
}
