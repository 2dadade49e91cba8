// The lights, and the two shading models. All directions are unit vectors in world space.

#include "brdf.glsl"
#include "environment.glsl"
#include "shadows.glsl"
#include "ambient.glsl"

// A draw of instances with different lights reads each one's rig from the poses' buffer.
#ifdef MIXED_LIGHTS
uniform samplerBuffer uMatrices;
vec3 ambientColor() { return texelFetch(uMatrices, vLightRig).rgb; }
vec4 lightVector(int light) { return texelFetch(uMatrices, vLightRig + 1 + light); }
vec4 lightColor(int light) { return texelFetch(uMatrices, vLightRig + 5 + light); }
vec4 lightCone(int light) { return texelFetch(uMatrices, vLightRig + 9 + light); }
#else
vec3 ambientColor() { return uAmbient.rgb; }
vec4 lightVector(int light) { return uLightVector[light]; }
vec4 lightColor(int light) { return uLightColor[light]; }
vec4 lightCone(int light) { return uLightCone[light]; }
#endif

// Returns a light's attenuated colour at this point, and the direction toward it. A light's colour is what a white
// surface facing it would show, so the usual 1 / pi is already in it.
vec3 incidentLight(int light, out vec3 L) {
    vec4 vector = lightVector(light);
    vec4 color = lightColor(light);
#ifdef POINT_LIGHTS
    vec3 offset = vector.xyz - vPosition * vector.w;
    L = safeNormalize(offset);
    float distance2 = max(dot(offset, offset), 1e-12);
    float inRanges2 = distance2 * color.w;
    float falloff = color.w < 0.0 ? max(1.0 - inRanges2 * inRanges2, 0.0) / distance2 : 1.0 / (1.0 + inRanges2);
    float spot = clamp(dot(lightCone(light), vec4(L, 1)), 0.0, 1.0);
    return color.rgb * (falloff * spot * spot);
#else
    L = vector.xyz;
    return color.rgb;
#endif
}

// Returns how much of a light is not hidden. One without a shadow map is occluded as the ambient light is.
float lightVisibility(int light, vec3 L, Surface s, float openness) {
#ifdef CAST_SHADOWS
    bool mapped = hasShadow(light) && uShadowVector[light] == lightVector(light);
    float NoL = dot(s.meshNormal, L);
    vec3 normal = s.meshNormal;
#ifdef DIFFUSE_TRANSMISSION
    normal *= sign(NoL);
#endif
    // A software rasteriser runs both sides of an if, but does leave a loop.
    float visibility = shadowVisibility(light, vPosition, normal, NoL, uShadowFilter[light].y, mapped ? LIGHT_TAPS : 0, 0.0);
    return mapped ? visibility : openness;
#else
    return 1.0;
#endif
}

// Phong, in gamma space, as the Doomsday engine has it: the light is not clamped, and a highlight does not ask
// whether the surface faces the light.
vec3 shadePhong(Surface s) {
#ifdef CLASSIC_EVEN_AMBIENT
    Ambient ambient = occludeAmbient(s, vec3(1), vec3(1), vec3(0.2), 1.0);
    vec3 diffuseLight = ambientColor() * ambient.irradiance;
#else
    Ambient ambient = occludeAmbient(s, environmentIrradiance(s.N), uHarmonics[0].rgb, vec3(0.2), 1.0);
    vec3 diffuseLight = ambientColor() * pow(max(ambient.irradiance, 1e-9), vec3(1.0 / 2.2));
#endif
    vec3 specularLight = vec3(0);
    float exponent = max(1.0, vSpecular.a * s.specularMap.a);
    vec3 R = reflect(-s.V, s.N);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 L;
        vec3 color = incidentLight(i, L);
        float visibility = lightVisibility(i, L, s, ambient.openness);
        // To take a light away in gamma space would darken far more than a shadow does.
        diffuseLight += color * max(dot(s.N, L), 0.0) * mix(0.3, 1.0, visibility);
#ifdef SPECULAR
        specularLight += color * visibility * pow(max(dot(R, L), 1e-6), exponent);
#endif
    }
    return s.diffuse * diffuseLight + vSpecular.rgb * s.specularMap.rgb * specularLight + s.emission;
}

#include "physical.glsl"
