uniform float uSpecular;
uniform float uEmission;
uniform float uGlossiness;
uniform vec4 uAmbientLight;
uniform vec4 uLightIntensities[4];
uniform vec3 uLightDirs[4];
uniform vec3 uEyePos;

varying vec3 vEyeDir; // from the surface to the eye, in the model's space

vec3 diffuseLightContrib(int light, vec3 n) {
    return uLightIntensities[light].rgb * max(dot(n, uLightDirs[light]), 0.0);
}

#ifdef DENG_VERTEX_SHADER
void calculateEyeDirection(vec4 modelPos) {
    vEyeDir = uEyePos - modelPos.xyz / modelPos.w;
}
#else
vec3 diffuseLight(vec3 n) {
    vec3 light = uAmbientLight.rgb;
    for (int i = 0; i < 4; i++) {
        light += diffuseLightContrib(i, n);
    }
    return light;
}

vec4 specularGloss(vec2 atlasUV) {
    return texture(uTex, atlasUV);
}

vec3 specularLightContrib(vec4 specGloss, int light, vec3 n) {
    float RoL = max(dot(reflect(-normalize(vEyeDir), n), uLightDirs[light]), 1e-6);
    return uSpecular * specGloss.rgb * uLightIntensities[light].rgb * pow(RoL, max(1.0, uGlossiness * specGloss.a));
}

vec3 specularLight(vec4 specGloss, vec3 n) {
    vec3 light = vec3(0);
    for (int i = 0; i < 4; i++) {
        light += specularLightContrib(specGloss, i, n);
    }
    return light;
}

vec4 emittedLight(vec2 atlasUV) {
    return vec4(uEmission * texture(uTex, atlasUV).rgb, 0);
}
#endif
