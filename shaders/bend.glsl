// Spline bones and Flex, which follow skinning. anim/bend.go does the same on the CPU, and renderer/bend.go lays out
// what is read here.

// By vertex: the gradient of its Flex weight, and the weight; then its ties, as (segment, parameter, weight).
uniform samplerBuffer uBindings;

struct BendRecord {
    int ties, lags;
    int softness, firstTie, vertices;  // in uBindings
    int joints, segments;              // in uMatrices
    int firstLag;                      // in uPlacements
    float amount;
};

// A part's record follows its morphs. For one that is not bent, it is a single texel of zeros.
BendRecord bendRecordOf(ivec4 placement) {
    int at = placement.z + placement.w;
    ivec4 counts = texelFetch(uPlacements, at);
    if (counts.z == 0) {
        return BendRecord(0, 0, -1, 0, 0, placement.x, 0, 0, 0.0);
    }
    ivec4 places = texelFetch(uPlacements, at + 1);
    int first = places.x + gl_VertexID;
    return BendRecord(counts.x, counts.y, counts.w != 0 ? first : -1, first + counts.w * counts.z, counts.z,
                      places.y, places.z, at + 2, intBitsToFloat(places.w));
}

vec4 softnessOf(BendRecord bend) {
    return bend.softness < 0 ? vec4(0) : texelFetch(uBindings, bend.softness);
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

// Turns a point from the carried curve's tangent toward the posed one's, by Rodrigues's formula, and moves it along.
void followSpline(vec3 tie, int segments, inout vec3 position, inout mat3 linear) {
    vec3 from, to, t0, t1;
    splineAt(segments + 2 * int(tie.x), tie.y, from, t0);
    splineAt(segments + 2 * int(tie.x) + 1, tie.y, to, t1);
    vec3 axis = cross(t0, t1);
    float sine = length(axis), cosine = dot(t0, t1);
    if (sine < 1e-6 && cosine < 0.0) {
        axis = cross(t0, vec3(t0.y - 2.0 * t0.z, t0.z + 2.0 * t0.x, -t0.x));
    }
    mat3 turn = mat3(1);
    if (length(axis) >= 1e-6) {
        axis = normalize(axis);
        float angle = tie.z * atan(sine, cosine);
        mat3 crossing = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
        turn += sin(angle) * crossing + (1.0 - cos(angle)) * crossing * crossing;
    }
    position = from + turn * (position - from) + tie.z * (to - from);
    linear = turn * linear;
}

// The position is in the viewer's space, and the normal in the mesh's.
void bendVertex(BendRecord bend, bool skinned, inout vec3 position, inout mat3 linear, inout vec3 normal) {
    for (int i = 0; i < bend.ties; i++) {
        vec3 tie = texelFetch(uBindings, bend.firstTie + i * bend.vertices).xyz;
        if (tie.z != 0.0) {
            followSpline(tie, bend.segments, position, linear);
        }
    }
    if (bend.lags == 0) {
        return;
    }
    // A lag is (first matrix, its target's first texel as for a morph, how far the target's weight trails). The first
    // is that of the mesh's own positions.
    vec4 soft = softnessOf(bend) * bend.amount;
    mat3x4 rows = skinRows(texelFetch(uPlacements, bend.firstLag).x, skinned);
    vec3 behind = vec4(aPosition, 1) * rows;
    linear += soft.w * transpose(mat3(rows));
#ifdef MORPH
    for (int i = 1; i < bend.lags; i++) {
        ivec3 lag = texelFetch(uPlacements, bend.firstLag + i).xyz;
        behind += vec4(texelFetch(uTargets, lag.y + 2 * gl_VertexID).xyz, 0) * skinRows(lag.x, skinned);
        normal += soft.w * intBitsToFloat(lag.z) * texelFetch(uTargets, lag.y + 2 * gl_VertexID + 1).xyz;
    }
#endif
    position += soft.w * behind;
    linear += outerProduct(behind, soft.xyz);
}
