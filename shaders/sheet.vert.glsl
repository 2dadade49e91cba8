// A mesh laid out by its texture coordinates.

#include "attributes.glsl"

uniform int uUVSet;
uniform mat3 uTransform;
uniform vec4 uWindow;  // as in sheet.frag.glsl
uniform vec2 uOffset;
uniform vec4 uFlatColor;

out vec4 vColor;

void main() {
    vec2 uv = (uTransform * vec3(uvOfSet(uint(uUVSet)), 1)).xy;
    vColor = uFlatColor;
    gl_Position = vec4((uv - uWindow.xy) / uWindow.zw * vec2(1, -1) + uOffset, 0, 1);
}
