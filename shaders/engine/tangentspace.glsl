// The tangent space's axes, in the model's space.
varying vec3 vTSTangent, vTSBitangent, vTSNormal;

#ifdef DENG_VERTEX_SHADER
vec3 transformVector(vec3 direction, mat4 matrix) {
    return mat3(matrix) * direction;
}

void setTangentSpace(mat4 bone) {
    mat3 axes = mat3(bone) * mat3(aTangent, aBitangent, aNormal);
    vTSTangent = axes[0];
    vTSBitangent = axes[1];
    vTSNormal = axes[2];
}
#else
mat3 fragmentTangentSpace() {
    return mat3(plinthUnit(vTSTangent), plinthUnit(vTSBitangent), plinthUnit(vTSNormal));
}

vec3 modelSpaceNormalVector(vec2 atlasUV) {
    return plinthUnit(fragmentTangentSpace() * normalVector(atlasUV));
}
#endif
