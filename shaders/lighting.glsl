// The two lighting equations. All directions are unit vectors in the viewer's space.

struct Surface {
    vec3 diffuse, emission;
    vec3 normal, toEye;
    vec4 specularMap;
    float occlusion;
};

// Returns the colour that a light brings to this point, and the direction toward it.
vec3 incoming(int light, out vec3 toLight) {
#ifdef POINT_LIGHTS
    vec3 offset = uLightVector[light].xyz - vPosition * uLightVector[light].w;
    toLight = unit(offset);
    return uLightColor[light].rgb / (1.0 + dot(offset, offset) * uLightColor[light].w);
#else
    toLight = uLightVector[light].xyz;
    return uLightColor[light].rgb;
#endif
}

// Phong, in gamma space, as the Doomsday engine has it: the light is not clamped, and a highlight does not ask
// whether the surface faces the light.
vec3 classic(Surface s) {
    vec3 light = uAmbient.rgb, highlight = vec3(0);
    float gloss = max(1.0, vSpecular.a * s.specularMap.a);
    vec3 mirrored = reflect(-s.toEye, s.normal);
    for (int i = 0; i < 4; i++) {
        vec3 toLight, color = incoming(i, toLight);
        light += color * max(dot(s.normal, toLight), 0.0);
#ifdef SPECULAR
        highlight += color * pow(max(dot(mirrored, toLight), 1e-6), gloss);
#endif
    }
    return s.diffuse * light + vSpecular.rgb * s.specularMap.rgb * highlight + s.emission;
}

// The sRGB transfer functions. Their powers are fitted by polynomials, each to a sixteenth of one of the 255 levels.
vec3 toLinear(vec3 c) {
    vec3 curve = 0.0010608 + c * (0.027959 + c * (0.5638042 + c * (0.5183193 - 0.1111434 * c)));
    return mix(c * (1.0 / 12.92), curve, greaterThan(c, vec3(0.04045)));
}

vec3 toSRGB(vec3 c) {
    vec3 t = sqrt(sqrt(clamp(c, 0.0, 1.0)));
    return mix(c * 12.92, -0.072305 + t * (0.2594687 + t * (0.9452203 - 0.1323839 * t)), greaterThan(c, vec3(0.0031308)));
}

// The studio that metals mirror: a light ceiling, a dark floor, and two soft boxes that turn with the camera.
// Roughness spreads each feature out. The result multiplies the ambient colour.
float studio(vec3 direction, float roughness) {
    float blur = 0.06 + 1.3 * roughness * roughness;
    float room = mix(0.42, 1.5, smoothstep(-0.1 - blur, -0.1 + blur + 0.25, direction.y));
    vec3 seen = direction * mat3(uCameraAxes);
    float key = smoothstep(0.9 - blur, 0.9 + 0.5 * blur, dot(seen, vec3(-0.6, 0.48, 0.64)));
    float rim = smoothstep(0.92 - blur, 0.92 + 0.5 * blur, dot(seen, vec3(0.936, 0.28, -0.213)));
    return room + (2.5 * key + 1.5 * rim) / (1.0 + 6.0 * blur);
}

// The share of an even environment that a GGX surface mirrors: Karis's fit to the split-sum integral.
vec3 environmentReflectance(vec3 f0, float roughness, float facing) {
    vec4 r = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    vec2 fit = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * facing)) * r.x + r.y) + r.zw;
    return f0 * fit.x + fit.y;
}

// Khronos' PBR Neutral tone mapping, in linear light. It keeps base colours as authored, and rolls off highlights.
vec3 toneMap(vec3 color) {
    const float knee = 0.76, desaturation = 0.15;
    float least = min(color.r, min(color.g, color.b));
    color -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(color.r, max(color.g, color.b));
    if (peak < knee) {
        return color;
    }
    float rolled = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(rolled), color * rolled / peak, 1.0 / (desaturation * (peak - rolled) + 1.0));
}

// glTF's equation, in linear light: Lambert, and GGX with height-correlated Smith visibility and Schlick's Fresnel.
// A light's colour is what a white surface facing it would show, so the usual 1 / pi is already in it.
vec3 physical(Surface s) {
#ifdef SPECULAR_GLOSS
    vec3 f0 = vSpecular.rgb * toLinear(s.specularMap.rgb);
    float roughness = 1.0 - vSpecular.a * s.specularMap.a;
    vec3 albedo = s.diffuse * (1.0 - max(f0.r, max(f0.g, f0.b)));
#else
    float metalness = clamp(vSpecular.x * s.specularMap.b, 0.0, 1.0);
    vec3 f0 = mix(vec3(0.04), s.diffuse, metalness);
    float roughness = vSpecular.y * s.specularMap.g;
    vec3 albedo = s.diffuse * (1.0 - metalness);
#endif
    roughness = clamp(roughness, 0.0, 1.0);
    // A light has no size, so on a perfect mirror its highlight would fall between the pixels.
    float alpha = max(roughness * roughness, 0.01), alpha2 = alpha * alpha;
    float facing = max(dot(s.normal, s.toEye), 1e-4);

    vec3 color = uAmbient.rgb * s.occlusion * (albedo * (1.0 + 0.35 * s.normal.y) +
        environmentReflectance(f0, roughness, facing) * studio(reflect(-s.toEye, s.normal), roughness));
    float visibleFromEye = sqrt(facing * facing * (1.0 - alpha2) + alpha2), toward = dot(s.normal, s.toEye);
    for (int i = 0; i < 4; i++) {
        vec3 toLight, light = incoming(i, toLight);
        // The halfway vector is not needed itself: its square length is twice "between", and its cosines follow.
        float along = dot(s.normal, toLight), between = max(1.0 + dot(s.toEye, toLight), 1e-4);
        float lit = max(along, 0.0), aligned = max(along + toward, 0.0);
        float spread = max(2.0 * between - aligned * aligned, 0.0) + aligned * aligned * alpha2;
        float hidden = lit * visibleFromEye + facing * sqrt(lit * lit * (1.0 - alpha2) + alpha2);
        float grazing = 1.0 - sqrt(0.5 * between), grazing2 = grazing * grazing;
        vec3 fresnel = f0 + (1.0 - f0) * (grazing2 * grazing2 * grazing);
        color += light * lit * (albedo + fresnel * (2.0 * alpha2 * between * between / (hidden * spread * spread) - albedo));
    }
    return toneMap(color + s.emission);
}
