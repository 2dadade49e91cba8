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
// Where an instanced draw's placements begin. In a batch it is -1, and each mesh's placement is at its index.
uniform int uFirstInstance;
// Two texels for each vertex of each target: the offsets of its position and its normal.
uniform samplerBuffer uTargets;

// The rows of an affine matrix: a point is transformed as vec4(p, 1) * rows.
mat3x4 matrixRows(int index) {
    return mat3x4(texelFetch(uMatrices, 3 * index), texelFetch(uMatrices, 3 * index + 1), texelFetch(uMatrices, 3 * index + 2));
}

mat3x4 blend(int first, uvec4 joints, vec4 weights) {
    ivec4 at = first + ivec4(joints);
    return matrixRows(at.x) * weights.x + matrixRows(at.y) * weights.y + matrixRows(at.z) * weights.z + matrixRows(at.w) * weights.w;
}

struct Deformed {
    vec3 position, normal;
    mat3 linear;       // for tangents
    float handedness;  // -1 where the transform mirrors
};

ivec4 placementOfPart() {
    return texelFetch(uPlacements, uFirstInstance < 0 ? int(aMesh) : uFirstInstance + gl_InstanceID);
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

#ifdef SKIN
    // A rigid part is one bone with all the weight.
    bool skinned = placement.y != 0;
    mat3x4 rows = blend(placement.x, skinned ? aJoints0 : uvec4(0), skinned ? aWeights0 : vec4(1, 0, 0, 0));
#ifdef EIGHT_WEIGHTS
    rows += blend(placement.x, skinned ? aJoints1 : uvec4(0), skinned ? aWeights1 : vec4(0));
#endif
#else
    mat3x4 rows = matrixRows(placement.x);
#endif

    Deformed result;
    result.position = vec4(position, 1) * rows;
    result.linear = transpose(mat3(rows));
    // Normals go by the cofactor matrix, which is the inverse transpose but for a factor, and always exists.
    mat3 m = result.linear;
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    result.handedness = dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    result.normal = cofactors * normal * result.handedness;
    return result;
}
