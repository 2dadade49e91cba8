// Spline bones and Flex, which follow skinning. anim.Deform does the same on the CPU, and renderer/posebuffers.go
// lays out what is read here.

// By vertex: the gradient of its Flex weight, and the weight; then its spline bindings, as (segment, parameter, weight).
uniform samplerBuffer uBindings;

struct BendRecord {
    int splineCount, springCount;
    int flexWeight, firstSpline, vertexCount;  // in uBindings
    int firstJoint, firstSegment;              // in uMatrices
    int firstSpring;                           // in uParts
    float amount;
};

BendRecord fetchBendRecord(PartRecord part) {
    if (part.bend < 0) {
        return BendRecord(0, 0, -1, 0, 0, part.firstMatrix, 0, 0, 0.0);
    }
    ivec4 counts = texelFetch(uParts, part.bend);
    ivec4 starts = texelFetch(uParts, part.bend + 1);
    int first = starts.x + gl_VertexID;
    return BendRecord(counts.x, counts.y, counts.w != 0 ? first : -1, first + counts.w * counts.z, counts.z,
                      starts.y, starts.z, part.bend + 2, intBitsToFloat(starts.w));
}

vec4 fetchFlexWeight(BendRecord bend) {
    return bend.flexWeight < 0 ? vec4(0) : texelFetch(uBindings, bend.flexWeight);
}

// A cubic segment is stored as the matrix whose columns are its four points. The tangent is a unit vector, or zero.
void splineAt(int segment, float t, out vec3 point, out vec3 tangent) {
    mat4x3 p = transpose(matrixRows(segment));
    vec3 middle = mix(p[1], p[2], t);
    vec3 first = mix(mix(p[0], p[1], t), middle, t), second = mix(middle, mix(p[2], p[3], t), t);
    point = mix(first, second, t);
    tangent = second - first;
    tangent = dot(tangent, tangent) > 0.0 ? normalize(tangent) : vec3(0);
}

// Rotates a point from the carried curve's tangent toward the posed one's, by Rodrigues's formula, and moves it along.
void followSpline(vec3 binding, int firstSegment, inout vec3 position, inout mat3 linear) {
    vec3 from, to, t0, t1;
    splineAt(firstSegment + 2 * int(binding.x), binding.y, from, t0);
    splineAt(firstSegment + 2 * int(binding.x) + 1, binding.y, to, t1);
    vec3 axis = cross(t0, t1);
    float sine = length(axis), cosine = dot(t0, t1);
    if (sine < 1e-6 && cosine < 0.0) {
        axis = cross(t0, vec3(t0.y - 2.0 * t0.z, t0.z + 2.0 * t0.x, -t0.x));
    }
    mat3 rotation = mat3(1);
    if (length(axis) >= 1e-6) {
        axis = normalize(axis);
        float angle = binding.z * atan(sine, cosine);
        mat3 crossMatrix = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
        rotation += sin(angle) * crossMatrix + (1.0 - cos(angle)) * crossMatrix * crossMatrix;
    }
    position = from + rotation * (position - from) + binding.z * (to - from);
    linear = rotation * linear;
}

// The position is in world space, and the normal in the mesh's.
void bendVertex(PartRecord part, BendRecord bend, inout vec3 position, inout mat3 linear, inout vec3 normal) {
    for (int i = 0; i < bend.splineCount; i++) {
        vec3 binding = texelFetch(uBindings, bend.firstSpline + i * bend.vertexCount).xyz;
        if (binding.z != 0.0) {
            followSpline(binding, bend.firstSegment, position, linear);
        }
    }
    if (bend.springCount == 0) {
        return;
    }
    // A spring is (first matrix, its target as in a list of morphs, how far the target's weight trails, whether the target
    // is dense). The first is that of the mesh's own positions.
    vec4 flex = fetchFlexWeight(bend) * bend.amount;
    mat3x4 rows = skinRows(part, texelFetch(uParts, bend.firstSpring).x, -1);
    vec3 offset = vec4(aPosition, 1) * rows;
    linear += flex.w * transpose(mat3(rows));
#ifdef MORPH
    for (int i = 1; i < bend.springCount; i++) {
        ivec4 spring = texelFetch(uParts, bend.firstSpring + i);
        vec3 positionOffset, normalOffset;
        fetchOffsets(part, spring.y, spring.w != 0, positionOffset, normalOffset);
        offset += vec4(positionOffset, 0) * skinRows(part, spring.x, -1);
        normal += flex.w * intBitsToFloat(spring.z) * normalOffset;
    }
#endif
    position += flex.w * offset;
    linear += outerProduct(offset, flex.xyz);
}
