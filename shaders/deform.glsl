// Morphing and skinning: from a mesh's own space to the world's. anim.Deform does the same on the CPU.

layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 8) in uvec4 aJoints0;
layout(location = 9) in vec4 aWeights0;
layout(location = 10) in uvec4 aJoints1;
layout(location = 11) in vec4 aWeights1;

#include "part.glsl"

// Three texels for each matrix of the poses: its rows.
uniform samplerBuffer uMatrices;
// Morph targets, as morph.glsl describes. A tessellated mesh also has an offset for each joint of each vertex here.
uniform isamplerBuffer uTargets;

vec3 targetVector(int texel) {
    return intBitsToFloat(texelFetch(uTargets, texel).xyz);
}

#ifdef MORPH
#include "morph.glsl"
#endif

// The rows of an affine matrix: a point is transformed as vec4(p, 1) * rows.
mat3x4 matrixRows(int index) {
    return mat3x4(texelFetch(uMatrices, 3 * index), texelFetch(uMatrices, 3 * index + 1), texelFetch(uMatrices, 3 * index + 2));
}

// Linear blend skinning for one set of four weights. The joint offsets, each turned by its joint, are added to offsetSum.
mat3x4 blendJointMatrices(PartRecord part, int firstMatrix, int set, uvec4 joints, vec4 weights, inout vec3 offsetSum) {
    ivec4 index = firstMatrix + ivec4(joints);
    mat3x4 a = matrixRows(index.x), b = matrixRows(index.y), c = matrixRows(index.z), d = matrixRows(index.w);
#ifdef JOINT_OFFSETS
    if (part.jointOffsetStride > 4 * set) {
        int first = part.jointOffsetBase + part.jointOffsetStride * gl_VertexID + 4 * set;
        offsetSum += targetVector(first) * mat3(a) + targetVector(first + 1) * mat3(b) +
                     targetVector(first + 2) * mat3(c) + targetVector(first + 3) * mat3(d);
    }
#endif
    return a * weights.x + b * weights.y + c * weights.z + d * weights.w;
}

#ifdef DUAL_QUATERNIONS
#include "dual_quaternion.glsl"
#endif

// The vertex's mix of the matrices that begin at that index, and of the dual quaternions, unless those are at -1. A
// rigid part is one joint with all the weight.
mat3x4 skinRows(PartRecord part, int firstMatrix, int dualQuaternions) {
#if defined(SKIN) || defined(EIGHT_WEIGHTS)
    bool skinned = part.skinned;
    vec3 offsetSum = vec3(0);
    mat3x4 rows = blendJointMatrices(part, firstMatrix, 0, skinned ? aJoints0 : uvec4(0), skinned ? aWeights0 : vec4(1, 0, 0, 0), offsetSum);
#ifdef EIGHT_WEIGHTS
    rows += blendJointMatrices(part, firstMatrix, 1, skinned ? aJoints1 : uvec4(0), skinned ? aWeights1 : vec4(0), offsetSum);
#endif
#ifdef DUAL_QUATERNIONS
    if (dualQuaternions >= 0) {
        rows += (dualQuaternionRows(dualQuaternions) - rows) * aDualQuaternionBlend;
    }
#endif
#ifdef JOINT_OFFSETS
    rows += outerProduct(vec4(0, 0, 0, 1), offsetSum);
#endif
    return rows;
#else
    return matrixRows(firstMatrix);
#endif
}

#include "bend.glsl"

struct Deformed {
    vec3 position, normal;
    mat3 linear;       // for tangents
    float handedness;  // -1 where the transform mirrors
};

Deformed deform(PartRecord part) {
    vec3 position = aPosition;
    vec3 normal = aNormal;
#ifdef MORPH
    morphVertex(part, position, normal);
#endif

    int firstMatrix = part.firstMatrix;
#ifdef BEND
    BendRecord bend = fetchBendRecord(part);
    firstMatrix = bend.firstJoint;
#endif
    mat3x4 rows = skinRows(part, firstMatrix, part.dualQuaternions);

    Deformed result;
    result.position = vec4(position, 1) * rows;
    result.linear = transpose(mat3(rows));
    result.handedness = determinant(result.linear) < 0.0 ? -1.0 : 1.0;
#ifdef BEND
    bendVertex(part, bend, result.position, result.linear, normal);
#endif
    // Normals go by the cofactor matrix, which is the inverse transpose but for a factor, and always exists.
    mat3 m = result.linear;
    result.normal = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal * result.handedness;
    return result;
}

Deformed deform() {
    return deform(fetchPartRecord());
}
