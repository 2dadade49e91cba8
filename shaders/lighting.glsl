// The two shading models. All directions are unit vectors in world space.

#include "color.glsl"
#include "brdf.glsl"

struct Surface {
    vec3 diffuse, emission;
    vec3 N, V;  // the normal, and toward the eye
    vec4 specularMap;
    float occlusion;
};

// What follows is known when a variant is compiled, unless its draw mixes shading models. The bits are those of
// shadingModel in renderer/features.go.
#ifdef MIXED_SHADING
#define SHADING_MODEL vShadingModel
#else
const int SHADING_MODEL = 0
#ifdef PHYSICAL
    | 1
#endif
#ifdef SPECULAR_GLOSS
    | 2
#endif
#ifdef LINEAR
    | 4
#endif
#ifdef UNLIT
    | 8
#endif
    ;
#endif

bool isPhysical() { return (SHADING_MODEL & 1) != 0; }
bool isSpecularGloss() { return (SHADING_MODEL & 2) != 0; }
bool isLinear() { return (SHADING_MODEL & 4) != 0; }
#ifdef UNLIT
bool isUnlit() { return true; }
#else
bool isUnlit() { return (SHADING_MODEL & 8) != 0; }
#endif

// A draw of instances with different lights reads each one's rig from the poses' buffer.
#ifdef MIXED_LIGHTS
uniform samplerBuffer uMatrices;
vec3 ambientColor() { return texelFetch(uMatrices, vLightRig).rgb; }
vec4 lightVector(int light) { return texelFetch(uMatrices, vLightRig + 1 + light); }
vec4 lightColor(int light) { return texelFetch(uMatrices, vLightRig + 5 + light); }
#else
vec3 ambientColor() { return uAmbient.rgb; }
vec4 lightVector(int light) { return uLightVector[light]; }
vec4 lightColor(int light) { return uLightColor[light]; }
#endif

// Returns a light's attenuated colour at this point, and the direction toward it.
vec3 incidentLight(int light, out vec3 L) {
    vec4 vector = lightVector(light);
    vec4 color = lightColor(light);
#ifdef POINT_LIGHTS
    vec3 offset = vector.xyz - vPosition * vector.w;
    L = safeNormalize(offset);
    return color.rgb / (1.0 + dot(offset, offset) * color.w);
#else
    L = vector.xyz;
    return color.rgb;
#endif
}

// Phong, in gamma space, as the Doomsday engine has it: the light is not clamped, and a highlight does not ask
// whether the surface faces the light.
vec3 shadePhong(Surface s) {
    vec3 diffuseLight = ambientColor();
    vec3 specularLight = vec3(0);
    float exponent = max(1.0, vSpecular.a * s.specularMap.a);
    vec3 R = reflect(-s.V, s.N);
    for (int i = 0; i < 4; i++) {
        vec3 L;
        vec3 color = incidentLight(i, L);
        diffuseLight += color * max(dot(s.N, L), 0.0);
#ifdef SPECULAR
        specularLight += color * pow(max(dot(R, L), 1e-6), exponent);
#endif
    }
    return s.diffuse * diffuseLight + vSpecular.rgb * s.specularMap.rgb * specularLight + s.emission;
}

// The environment that metals reflect: a light ceiling, a dark floor, and two soft boxes that turn with the camera.
// Roughness blurs each of them. The result multiplies the ambient colour.
float studioRadiance(vec3 R, float roughness) {
    float blur = 0.06 + 1.3 * roughness * roughness;
    float room = mix(0.42, 1.5, smoothstep(-0.1 - blur, -0.1 + blur + 0.25, R.y));
    vec3 inViewSpace = R * mat3(uCameraAxes);
    float key = smoothstep(0.9 - blur, 0.9 + 0.5 * blur, dot(inViewSpace, vec3(-0.6, 0.48, 0.64)));
    float rim = smoothstep(0.92 - blur, 0.92 + 0.5 * blur, dot(inViewSpace, vec3(0.936, 0.28, -0.213)));
    return room + (2.5 * key + 1.5 * rim) / (1.0 + 6.0 * blur);
}

// glTF's model, in linear light and not yet tone mapped: Lambert and GGX. A light's colour is what a white surface
// facing it would show, so the usual 1 / pi is already in it.
vec3 shadePhysical(Surface s) {
    vec3 f0, albedo;
    float roughness;
    if (isSpecularGloss()) {
        f0 = vSpecular.rgb * srgbToLinear(s.specularMap.rgb);
        roughness = 1.0 - vSpecular.a * s.specularMap.a;
        albedo = s.diffuse * (1.0 - max(f0.r, max(f0.g, f0.b)));
    } else {
        float metalness = clamp(vSpecular.x * s.specularMap.b, 0.0, 1.0);
        f0 = mix(vec3(0.04), s.diffuse, metalness);
        roughness = vSpecular.y * s.specularMap.g;
        albedo = s.diffuse * (1.0 - metalness);
    }
    roughness = clamp(roughness, 0.0, 1.0);
    // A light has no size, so on a perfect mirror its highlight would fall between the pixels.
    float alpha = max(roughness * roughness, 0.01);
    float alpha2 = alpha * alpha;
    float signedNoV = dot(s.N, s.V);
    float NoV = max(signedNoV, 1e-4);

    vec3 color = ambientColor() * s.occlusion * (albedo * (1.0 + 0.35 * s.N.y) +
        environmentBRDF(f0, roughness, NoV) * studioRadiance(reflect(-s.V, s.N), roughness));
    for (int i = 0; i < 4; i++) {
        vec3 L;
        vec3 light = incidentLight(i, L);
        float signedNoL = dot(s.N, L);
        float NoL = max(signedNoL, 0.0);
        // h = V + L, whose dot products follow from those that are known.
        float hoh = 2.0 * max(1.0 + dot(s.V, L), 1e-4);
        float Noh = max(signedNoL + signedNoV, 0.0);
        float VoH = sqrt(0.25 * hoh);

        vec2 DV = D_GGX(Noh, hoh, alpha2) * V_SmithGGXCorrelated(NoV, NoL, alpha2);
        vec3 F = F_Schlick(f0, VoH);
        color += light * NoL * (albedo + F * (DV.x / DV.y - albedo));
    }
    return color + s.emission;
}
