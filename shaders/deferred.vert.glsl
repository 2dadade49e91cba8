// One triangle over the whole picture, behind all that is in it, with the material of one mesh. model.frag.glsl lights
// the normals that were drawn before.

#define VARYING out
#include "frame.glsl"
#include "varyings.glsl"
#include "attributes.glsl"

uniform int uMaterialRow;

void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 1, 1);
    mat3 toCamera = mat3(uViewProjection) * mat3(uCameraAxes);
    vToEye = mat3(uCameraAxes) * vec3(-uEye.w * gl_Position.xy / vec2(toCamera[0].x, toCamera[1].y), 1);
    vPosition = vec3(0);  // the lights have only a direction
    vNormal = vec3(0);

    int row = uMaterialRow * ROW_TEXELS;
    vColor = materialFloats(row);
    vSpecular = materialFloats(row + 1);
    vEmission = materialFloats(row + 2);
    vOptions = materialFloats(row + 3);
}
