// The vertex half of the built-in shaders, for those that inherit one.

out vec2 vUV;
out vec4 vColor;
flat out vec4 vUVBounds[4];

void main() {
    mat4 bone = vertexBoneTransform();
    setTangentSpace(bone);
    calculateEyeDirection(bone * aVertex);
    gl_Position = uMvpMatrix * bone * aVertex;
    vUV = aUV;
    vColor = aColor;
    vUVBounds = vec4[4](aBounds, aBounds2, aBounds3, aBounds4);
}
