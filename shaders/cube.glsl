// The engine's reflection. With no cube map bound, it is black.

uniform samplerCube uCube;

vec3 reflectedCube(vec3 normal, vec3 toEye, float blur) {
    return texture(uCube, reflect(toEye, normal) * vec3(1, -1, -1), min(5.0, blur)).rgb;
}
