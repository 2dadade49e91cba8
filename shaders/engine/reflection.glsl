#ifdef DENG_FRAGMENT_SHADER
#include "cube.glsl"

uniform float uReflection;
uniform float uReflectionBlur;

vec3 reflectedColorBiased(vec3 n, float blur) {
    mat3 toViewer = mat3(plinthFromModel);
    return uReflection * reflectedCube(normalize(toViewer * n), normalize(toViewer * vEyeDir), blur);
}

vec3 reflectedColor(vec3 n) {
    return reflectedColorBiased(n, 0.0);
}

vec4 diffuseAndReflectedLight(vec4 factor, vec2 atlasUV, vec4 specGloss, vec3 n) {
    vec4 color = factor * texture(uTex, atlasUV) * vec4(diffuseLight(n), uAmbientLight.a);
    return color + vec4(specGloss.rgb * reflectedColorBiased(n, uReflectionBlur * (1.0 - specGloss.a)), 0);
}
#endif
