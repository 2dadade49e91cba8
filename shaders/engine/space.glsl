// The engine's shaders work in the model's own space.
uniform mat4 plinthToModel, plinthFromModel;
// -1 where the green of this mesh's normal map points down the image.
uniform float plinthGreen;

vec3 plinthUnit(vec3 v) {
    return v == vec3(0) ? v : normalize(v);
}
