// The camera, the lights and the fog, in world space. renderer/uniforms.go has the same layout.
layout(std140) uniform Frame {
    mat4 uViewProjection;
    mat4 uCameraAxes;      // right, up and backward
    vec4 uEye;             // a position, or with w = 0 the direction toward an orthographic camera
    vec4 uAmbient;         // w is -1 where the green of normal maps is to be flipped, and otherwise 1
    vec4 uLightVector[4];  // a position, or with w = 0 the direction toward the light
    vec4 uLightColor[4];   // w is 1 / range^2, and below 0 for a light that falls off as glTF's do
    vec4 uLightCone[4];    // a spot light's strength toward L is the square of dot(xyz, L) + w, within 0 to 1
    vec4 uFogPlane;        // a point's depth from the eye is dot(xyz, point) + w
    vec4 uFogTint;         // a is 0 with no fog
    vec4 uFogExtent;       // its start, and 1 / its length
};

float eyeDepth(vec3 point) {
    return dot(uFogPlane, vec4(point, 1));
}

float fogAmount(float depth) {
    return uFogTint.a * clamp((depth - uFogExtent.x) * uFogExtent.y, 0.0, 1.0);
}

vec3 fogged(vec3 color, float depth) {
    return mix(color, uFogTint.rgb, fogAmount(depth));
}
