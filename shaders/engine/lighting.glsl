uniform float uSpecular;
uniform float uEmission;
uniform float uGlossiness;
uniform vec4 uAmbientLight;
uniform vec4 uLightIntensities[4];
uniform vec3 uLightDirs[4];
uniform vec3 uEyePos;

varying vec3 plinthToEye;

#ifdef DENG_VERTEX_SHADER
void calculateEyeDirection(vec4 modelPos) {
    plinthToEye = uEyePos - modelPos.xyz / modelPos.w;
}
#else
vec3 diffuseLight(vec3 n) {
    vec3 light = uAmbientLight.rgb;
    for (int i = 0; i < 4; i++) {
        light += uLightIntensities[i].rgb * max(dot(n, uLightDirs[i]), 0.0);
    }
    return light;
}

vec4 specularGloss(vec2 atlasUV) {
    return texture(uTex, atlasUV);
}

vec3 specularLight(vec4 specGloss, vec3 n) {
    vec3 mirrored = reflect(-normalize(plinthToEye), n), light = vec3(0);
    for (int i = 0; i < 4; i++) {
        light += uLightIntensities[i].rgb * pow(max(dot(mirrored, uLightDirs[i]), 1e-6), max(1.0, uGlossiness * specGloss.a));
    }
    return uSpecular * specGloss.rgb * light;
}

vec4 emittedLight(vec2 atlasUV) {
    return vec4(uEmission * texture(uTex, atlasUV).rgb, 0);
}
#endif
