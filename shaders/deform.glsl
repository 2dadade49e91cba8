// Morphing and skinning: from a mesh's own space to the viewer's. anim.Deform does the same on the CPU.

layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 8) in uvec4 aJoints0;
layout(location = 9) in vec4 aWeights0;
layout(location = 10) in uvec4 aJoints1;
layout(location = 11) in vec4 aWeights1;
layout(location = 12) in uint aMesh;

// Three texels for each matrix of the pose: its rows.
uniform samplerBuffer uMatrices;
// A placement is (first matrix, whether skinned, first morph, morphs). A morph is (first texel in uTargets,
// less twice the mesh's first vertex; weight).
uniform isamplerBuffer uPlacements;
// Where an instanced mesh's placements begin, and how many it has; in a batch -1 and 1, and each mesh's placement is at its
// index. Then how far on the same placement is for each further copy of the model.
uniform ivec3 uInstances;
// Two texels for each vertex of each target: the offsets of its position and its normal. Before them come any leans, one
// for each weight of each vertex.
uniform samplerBuffer uTargets;

// The rows of an affine matrix: a point is transformed as vec4(p, 1) * rows.
mat3x4 matrixRows(int index) {
    return mat3x4(texelFetch(uMatrices, 3 * index), texelFetch(uMatrices, 3 * index + 1), texelFetch(uMatrices, 3 * index + 2));
}

mat3x4 blend(int first, uvec4 joints, vec4 weights, int firstLean) {
    ivec4 at = first + ivec4(joints);
    mat3x4 a = matrixRows(at.x), b = matrixRows(at.y), c = matrixRows(at.z), d = matrixRows(at.w);
    mat3x4 rows = a * weights.x + b * weights.y + c * weights.z + d * weights.w;
#ifdef LEANS
    vec3 lean = texelFetch(uTargets, firstLean).xyz * mat3(a) + texelFetch(uTargets, firstLean + 1).xyz * mat3(b) +
                texelFetch(uTargets, firstLean + 2).xyz * mat3(c) + texelFetch(uTargets, firstLean + 3).xyz * mat3(d);
    rows += outerProduct(vec4(0, 0, 0, 1), lean);
#endif
    return rows;
}

// The vertex's mix of the matrices that begin at that index. A rigid part is one bone with all the weight.
mat3x4 skinRows(int first, bool skinned) {
#if defined(EIGHT_WEIGHTS)
    return blend(first, skinned ? aJoints0 : uvec4(0), skinned ? aWeights0 : vec4(1, 0, 0, 0), 8 * gl_VertexID) +
           blend(first, skinned ? aJoints1 : uvec4(0), skinned ? aWeights1 : vec4(0), 8 * gl_VertexID + 4);
#elif defined(SKIN)
    return blend(first, skinned ? aJoints0 : uvec4(0), skinned ? aWeights0 : vec4(1, 0, 0, 0), 4 * gl_VertexID);
#else
    return matrixRows(first);
#endif
}

#include "bend.glsl"

struct Deformed {
    vec3 position, normal;
    mat3 linear;       // for tangents
    float handedness;  // -1 where the transform mirrors
};

ivec4 placementOfPart() {
    // Integers are slow to divide in software, and a float holds these exactly.
    int copy = int((float(gl_InstanceID) + 0.5) / float(uInstances.y));
    int own = uInstances.x < 0 ? int(aMesh) : uInstances.x + gl_InstanceID - copy * uInstances.y;
    return texelFetch(uPlacements, own + copy * uInstances.z);
}

Deformed deform() {
    ivec4 placement = placementOfPart();
    vec3 position = aPosition, normal = aNormal;
#ifdef MORPH
    for (int i = 0; i < placement.w; i++) {
        ivec2 morph = texelFetch(uPlacements, placement.z + i).xy;
        position += intBitsToFloat(morph.y) * texelFetch(uTargets, morph.x + 2 * gl_VertexID).xyz;
        normal += intBitsToFloat(morph.y) * texelFetch(uTargets, morph.x + 2 * gl_VertexID + 1).xyz;
    }
#endif

#ifdef BEND
    BendRecord bend = bendRecordOf(placement);
    placement.x = bend.joints;
#endif
    mat3x4 rows = skinRows(placement.x, placement.y != 0);

    Deformed result;
    result.position = vec4(position, 1) * rows;
    result.linear = transpose(mat3(rows));
    result.handedness = determinant(result.linear) < 0.0 ? -1.0 : 1.0;
#ifdef BEND
    bendVertex(bend, placement.y != 0, result.position, result.linear, normal);
#endif
    // Normals go by the cofactor matrix, which is the inverse transpose but for a factor, and always exists.
    mat3 m = result.linear;
    result.normal = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal * result.handedness;
    return result;
}
