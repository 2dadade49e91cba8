// Dual-quaternion skinning (Kavan and others, 2007), with the scales blended linearly and applied first.
//
// A skin's entry in uMatrices is the model-to-world matrix, and then three texels for each joint, in model space: the
// real part, the dual part and the scale.

layout(location = 13) in float aDualQuaternionBlend;

// Returns the weighted sum of four joints. q and -q are the same rotation, so each takes the sign that is nearer the pivot.
mat3x4 sumDualQuaternions(int firstJoint, uvec4 joints, vec4 weights, vec4 pivot) {
    mat3x4 sum = mat3x4(0);
    for (int i = 0; i < 4; i++) {
        mat3x4 joint = matrixRows(firstJoint + int(joints[i]));
        float signedWeight = dot(joint[0], pivot) < 0.0 ? -weights[i] : weights[i];
        sum += mat3x4(joint[0] * signedWeight, joint[1] * signedWeight, joint[2] * weights[i]);
    }
    return sum;
}

// Returns the rows of the vertex's matrix, to world space.
mat3x4 dualQuaternionRows(int first) {
    vec4 pivot = matrixRows(first + 1 + int(aJoints0.x))[0];
    mat3x4 sum = sumDualQuaternions(first + 1, aJoints0, aWeights0, pivot);
#ifdef EIGHT_WEIGHTS
    sum += sumDualQuaternions(first + 1, aJoints1, aWeights1, pivot);
#endif
    float inverseNorm = inversesqrt(max(dot(sum[0], sum[0]), 1e-20));
    vec4 real = sum[0] * inverseNorm;
    vec4 dual = sum[1] * inverseNorm;
    vec3 scale = sum[2].xyz;

    mat3 crossMatrix = mat3(0, real.z, -real.y, -real.z, 0, real.x, real.y, -real.x, 0);
    mat3 rotation = mat3(1) + 2.0 * (real.w * crossMatrix + crossMatrix * crossMatrix);
    vec3 translation = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    mat4 inModelSpace = mat4(vec4(rotation[0] * scale.x, 0), vec4(rotation[1] * scale.y, 0), vec4(rotation[2] * scale.z, 0), vec4(translation, 1));
    return transpose(inModelSpace) * matrixRows(first);
}
