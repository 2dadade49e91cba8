#define VARYING out
#include "frame.glsl"
#include "varyings.glsl"
#include "deform.glsl"
#include "attributes.glsl"

// The opaque and the translucent part of a surface are drawn by different programs, at the same depth.
invariant gl_Position;

#ifdef STAGE
#include "stage.glsl"
#include "stage_vertex.glsl"
#endif

void main() {
    PartRecord part = fetchPartRecord();
    Deformed vertex = deform(part);
    vPosition = vertex.position;
    vNormal = safeNormalize(vertex.normal);
    gl_Position = uViewProjection * vec4(vertex.position, 1);

    int row = part.materialRow * ROW_TEXELS;
    vColor = materialFloats(row);
    vSpecular = materialFloats(row + 1);
    vEmission = materialFloats(row + 2);
    vOptions = materialFloats(row + 3);
#ifdef MIXED_SHADING
    vShadingModel = int(texelFetch(uMaterials, row + 4).z);
#endif
#ifdef MIXED_LIGHTS
    vLightRig = part.lightRig;
#endif
#ifdef REFLECTION
    vReflection = materialFloats(row + 4).xy;
#endif
#ifdef VERTEX_COLOR
    bool ignoreVertexAlpha = texelFetch(uMaterials, row + 4).w != 0u;
    vVertexColor = vec4(aColor.rgb, ignoreVertexAlpha ? 1.0 : aColor.a);
#endif
#ifdef DIFFUSE_MAP
    fetchMap(row, 0, vDiffuseRegion, vDiffuseUV);
#endif
#ifdef NORMAL_MAP
    fetchMap(row, 1, vNormalRegion, vNormalUV);
#endif
#if defined(NORMAL_MAP) && defined(UV_TRANSFORM)
    vNormalTransform = materialFloats(firstMapTexel(row, 1) + 1);
#endif
#if defined(NORMAL_MAP) || defined(LOBES)
    vTangent = vec4(safeNormalize(vertex.linear * aTangent.xyz), aTangent.w * vertex.handedness);
#endif
#ifdef LOBES
    vLobes = int(texelFetch(uMaterials, row + 4).z >> 4);
    vScale = (length(vertex.linear[0]) + length(vertex.linear[1]) + length(vertex.linear[2])) / 3.0;
    vUVSets = vec4[](vec4(aUV0, aUV1), vec4(aUV2, aUV3));
#endif
#ifdef SPECULAR_MAP
    fetchMap(row, 2, vSpecularRegion, vSpecularUV);
#endif
#ifdef EMISSION_MAP
    fetchMap(row, 3, vEmissionRegion, vEmissionUV);
#endif
#ifdef LIGHT_MAP
    fetchMap(row, 4, vLightRegion, vLightUV);
#endif
#ifdef STAGE
    applyStage(part, vertex);
#endif
    vToEye = uEye.xyz - vPosition * uEye.w;
}
