// A vertex's normal and tangent, in world space, for vectors.geom.glsl.

#include "frame.glsl"
#include "deform.glsl"
#include "attributes.glsl"

out vec3 vPosition, vNormal;
out vec4 vTangent;
out vec2 vUV;

void main() {
    Deformed vertex = deform();
    vPosition = vertex.position;
    vNormal = vertex.normal;
    vTangent = vec4(vertex.linear * aTangent.xyz, aTangent.w * vertex.handedness);
    vUV = aUV0;
}
