// The debug views, which show one fact about a surface, and flat colour for wireframes and masks.

#define VARYING out
#define UV_TRANSFORM
#include "frame.glsl"
#include "inspect.glsl"
#include "deform.glsl"
#include "attributes.glsl"

// The kind of map, or the checker's UV set.
uniform int uIndex;
// A colour for each matrix of the poses, or a heat map's value for each vertex.
uniform samplerBuffer uTints;

invariant gl_Position;

vec3 blendTints(int first, uvec4 joints, vec4 weights) {
    ivec4 at = first + ivec4(joints);
    return mat4x3(texelFetch(uTints, at.x).rgb, texelFetch(uTints, at.y).rgb, texelFetch(uTints, at.z).rgb, texelFetch(uTints, at.w).rgb) * weights;
}

vec3 tintByWeight(PartRecord part) {
#ifdef SKIN
    if (part.skinned) {
        vec3 tint = blendTints(part.firstMatrix, aJoints0, aWeights0);
#ifdef EIGHT_WEIGHTS
        tint += blendTints(part.firstMatrix, aJoints1, aWeights1);
#endif
        return tint;
    }
#endif
    return texelFetch(uTints, part.firstMatrix).rgb;
}

void main() {
    PartRecord part = fetchPartRecord();
    Deformed vertex = deform(part);
    vPosition = vertex.position;
    vNormal = safeNormalize(vertex.normal);
    gl_Position = uViewProjection * vec4(vertex.position, 1);

    vTint = vec3(1);
    vRegion = uvec4(0);
    vUV = uvOfSet(uint(uIndex));
#ifdef VERTEX_COLOR
    vTint = aColor.rgb;
#endif
    if (uMode == MAP || uMode == TEXEL_DENSITY) {
        fetchMap(part.materialRow * ROW_TEXELS, uIndex, vRegion, vUV);
    } else if (uMode == FLEX_WEIGHT) {
        vTint = fetchFlexWeight(fetchBendRecord(part)).www;
    } else if (uMode == HEAT_MAP) {
        vTint = vec3(part.hasHeat ? clamp(texelFetch(uTints, part.heatBase + gl_VertexID).r, 0.0, 1.0) : -1.0);
    } else if (uMode == BONE_COLOR || uMode == BONE_WEIGHT) {
        vTint = tintByWeight(part);
    }
}
