#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "deform.glsl"
#include "attributes.glsl"

// The solid and the translucent half of a surface are drawn by different programs, at the same depth.
invariant gl_Position;

void main() {
    Deformed vertex = deform();
    vPosition = vertex.position;
    vNormal = unit(vertex.normal);
    gl_Position = uViewProjection * vec4(vertex.position, 1);

    int row = (uFirstRow + int(aMesh)) * ROW_TEXELS;
    vColor = numbers(row);
    vSpecular = numbers(row + 1);
    vEmission = numbers(row + 2);
    vOptions = numbers(row + 3);
#ifdef REFLECTION
    vReflection = numbers(row + 4).xy;
#endif
#ifdef VERTEX_COLOR
    vVertexColor = aColor;
#endif
#ifdef DIFFUSE_MAP
    readMap(row, 0, vDiffusePlace, vDiffuseUV);
#endif
#ifdef NORMAL_MAP
    readMap(row, 1, vNormalPlace, vNormalUV);
    vTangent = vec4(unit(vertex.linear * aTangent.xyz), aTangent.w * vertex.handedness);
#endif
#ifdef SPECULAR_MAP
    readMap(row, 2, vSpecularPlace, vSpecularUV);
#endif
#ifdef EMISSION_MAP
    readMap(row, 3, vEmissionPlace, vEmissionUV);
#endif
#ifdef LIGHT_MAP
    readMap(row, 4, vLightPlace, vLightUV);
#endif
}
