// The light from all around, in linear light. renderer/internal/ibl prefilters it.

uniform sampler2D uEnvironment;
uniform sampler2D uAlbedos;

const float LAST_ROUGHNESS_LEVEL = 8.0;
const int IRRADIANCE_LEVEL = 9;

vec3 toEnvironment(vec3 d) {
    return vec3(uEnvironmentTurn.x * d.x - uEnvironmentTurn.y * d.z, d.y, uEnvironmentTurn.y * d.x + uEnvironmentTurn.x * d.z);
}

#ifdef ENVIRONMENT
vec2 octahedral(vec3 direction) {
    vec3 d = toEnvironment(direction);
    vec2 p = d.xz / max(abs(d.x) + abs(d.y) + abs(d.z), 1e-9);
    return d.y < 0.0 ? (1.0 - abs(p.yx)) * (2.0 * step(0.0, p) - 1.0) : p;
}

vec3 environmentLevel(vec2 at, int level) {
    vec4 area = uEnvironmentLevel[level];
    return textureLod(uEnvironment, area.xy + area.zw * at, 0.0).rgb;
}

// A grey panorama, as the studio is, takes a third of the arithmetic.
#ifdef GREY_ENVIRONMENT
#define HARMONIC(i) uHarmonics[i].r
#else
#define HARMONIC(i) uHarmonics[i].rgb
#endif

// The mean radiance under a GGX lobe around R.
vec3 environmentRadiance(vec3 R, float roughness) {
    vec2 at = octahedral(R);
    float level = roughness * LAST_ROUGHNESS_LEVEL;
#if !defined(DETAILED) && !defined(GLOSSY)
    return vec3(max(HARMONIC(0) + (HARMONIC(1) * R.x + HARMONIC(2) * R.y + HARMONIC(3) * R.z) * (1.5 - 0.5 * roughness), 0.0));
#elif defined(DETAILED)
    float below = min(floor(level), LAST_ROUGHNESS_LEVEL - 1.0);
    return mix(environmentLevel(at, int(below)), environmentLevel(at, int(below) + 1), level - below);
#else
    return environmentLevel(at, int(level + 0.5));
#endif
}

// What a white Lambertian surface shows.
vec3 environmentIrradiance(vec3 N) {
#ifdef DETAILED
    return environmentLevel(octahedral(N), IRRADIANCE_LEVEL);
#else
    return vec3(max(HARMONIC(0) + HARMONIC(1) * N.x + HARMONIC(2) * N.y + HARMONIC(3) * N.z +
        HARMONIC(4) * (N.x * N.y) + HARMONIC(5) * (N.y * N.z) + HARMONIC(6) * (N.z * N.x) +
        HARMONIC(7) * (N.x * N.x - N.z * N.z) + HARMONIC(8) * (3.0 * N.y * N.y - 1.0), 0.0));
#endif
}
#else
// With no panorama, metals reflect a light ceiling, a dark floor, and two soft boxes that turn with the camera.
vec3 environmentRadiance(vec3 R, float roughness) {
    float blur = 0.06 + 1.3 * roughness * roughness;
    float room = mix(0.42, 1.5, smoothstep(-0.1 - blur, -0.1 + blur + 0.25, R.y));
    vec3 inViewSpace = R * mat3(uCameraAxes);
    float key = smoothstep(0.9 - blur, 0.9 + 0.5 * blur, dot(inViewSpace, vec3(-0.6, 0.48, 0.64)));
    float rim = smoothstep(0.92 - blur, 0.92 + 0.5 * blur, dot(inViewSpace, vec3(0.936, 0.28, -0.213)));
    return vec3(room + (2.5 * key + 1.5 * rim) / (1.0 + 6.0 * blur));
}

vec3 environmentIrradiance(vec3 N) { return vec3(1.0 + 0.35 * N.y); }
#endif

// How much of an even environment a lobe reflects: GGX f0 * x + f90 * y, and the sheen z.
vec3 directionalAlbedo(float roughness, float NoV) {
#if defined(DETAILED) || defined(SHEEN)
    vec2 side = vec2(textureSize(uAlbedos, 0));
    return textureLod(uAlbedos, (vec2(sqrt(NoV), roughness) * (side - 1.0) + 0.5) / side, 0.0).rgb;
#else
    vec4 r = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);  // Karis's fit
    return vec3(vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * NoV)) * r.x + r.y) + r.zw, 0);
#endif
}
