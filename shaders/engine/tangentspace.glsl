varying mat3 plinthTangentSpace;

#ifdef DENG_VERTEX_SHADER
void setTangentSpace(mat4 bone) {
    plinthTangentSpace = mat3(bone) * mat3(aTangent, aBitangent, aNormal);
}
#else
vec3 modelSpaceNormalVector(vec2 atlasUV) {
    mat3 axes = mat3(plinthUnit(plinthTangentSpace[0]), plinthUnit(plinthTangentSpace[1]), plinthUnit(plinthTangentSpace[2]));
    return plinthUnit(axes * normalVector(atlasUV));
}
#endif
