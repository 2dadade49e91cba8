// What is the same for a whole picture, in the viewer's space. renderer/frame.go has the same layout.
layout(std140) uniform Frame {
    mat4 uViewProjection;
    mat4 uCameraAxes;      // right, up and backward
    vec4 uEye;             // a position, or with w = 0 the direction toward an orthographic camera
    vec4 uAmbient;         // w is -1 where the green of normal maps is to be flipped, and otherwise 1
    vec4 uLightVector[4];  // a position, or with w = 0 the direction toward the light
    vec4 uLightColor[4];   // w is 1 / range^2
};
