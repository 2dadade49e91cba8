// The views that show one fact about a surface, and plain colour for wireframes and masks.

#define VARYING out
#define UV_TRANSFORM
#include "frame.glsl"
#include "inspect.glsl"
#include "deform.glsl"
#include "attributes.glsl"

// The kind of map, or the checker's UV set. For heat, 1 shows Flex's weights.
uniform int uWhich;
// A colour for each matrix of the pose.
uniform samplerBuffer uTints;

invariant gl_Position;

vec3 blendTints(int first, uvec4 joints, vec4 weights) {
    ivec4 at = first + ivec4(joints);
    return mat4x3(texelFetch(uTints, at.x).rgb, texelFetch(uTints, at.y).rgb, texelFetch(uTints, at.z).rgb, texelFetch(uTints, at.w).rgb) * weights;
}

vec3 tintByWeight() {
    ivec4 placement = placementOfPart();
#ifdef SKIN
    if (placement.y != 0) {
        vec3 tint = blendTints(placement.x, aJoints0, aWeights0);
#ifdef EIGHT_WEIGHTS
        tint += blendTints(placement.x, aJoints1, aWeights1);
#endif
        return tint;
    }
#endif
    return texelFetch(uTints, placement.x).rgb;
}

void main() {
    Deformed vertex = deform();
    vPosition = vertex.position;
    vNormal = unit(vertex.normal);
    gl_Position = uViewProjection * vec4(vertex.position, 1);

    vTint = vec3(1);
    vPlace = uvec4(0);
    vUV = uvOfSet(uint(uWhich));
#ifdef VERTEX_COLOR
    vTint = aColor.rgb;
#endif
    if (uMode == MAP) {
        readMap((uFirstRow + int(aMesh)) * ROW_TEXELS, uWhich, vPlace, vUV);
    } else if (uMode == HEAT && uWhich == 1) {
        vTint = softnessOf(bendRecordOf(placementOfPart())).www;
    } else if (uMode >= HEAT) {
        vTint = tintByWeight();
    }
}
