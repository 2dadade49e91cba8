#ifdef DENG_VERTEX_SHADER
mat4 vertexBoneTransform() {
    return plinthBone;
}
#endif
