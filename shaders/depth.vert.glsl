// A model's depth alone. model.vert.glsl then draws it at the very same.

#include "frame.glsl"
#include "deform.glsl"

invariant gl_Position;

void main() {
    gl_Position = uViewProjection * vec4(deform().position, 1);
}
