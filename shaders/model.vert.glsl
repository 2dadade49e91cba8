#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "deform.glsl"

layout(location = 2) in vec4 aTangent;
layout(location = 3) in vec4 aColor;
layout(location = 4) in vec2 aUV0;
layout(location = 5) in vec2 aUV1;
layout(location = 6) in vec2 aUV2;
layout(location = 7) in vec2 aUV3;

// A row for each mesh in each pass. renderer/table.go has its layout.
uniform usamplerBuffer uMaterials;
uniform int uFirstRow;
const int ROW_TEXELS = 20;

// The solid and the translucent half of a surface are drawn by different programs, at the same depth.
invariant gl_Position;

vec4 numbers(int texel) {
    return uintBitsToFloat(texelFetch(uMaterials, texel));
}

void readMap(int row, int kind, out uvec4 place, out vec2 uv) {
    int first = row + 5 + 3 * kind;
    place = texelFetch(uMaterials, first);
    uint set = place.w >> 8;
    uv = set == 0u ? aUV0 : set == 1u ? aUV1 : set == 2u ? aUV2 : aUV3;
#ifdef UV_TRANSFORM
    uv = mat2(numbers(first + 1)) * uv + numbers(first + 2).xy;
#endif
}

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
