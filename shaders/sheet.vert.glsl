// A mesh laid out by its texture coordinates.

#include "attributes.glsl"

uniform int uWhich;  // the UV set
uniform mat3 uTransform;
uniform vec4 uWindow;  // as in sheet.frag.glsl
uniform vec2 uNudge;
uniform vec4 uPlain;

out vec4 vColor;

void main() {
    vec2 uv = (uTransform * vec3(uvOfSet(uint(uWhich)), 1)).xy;
    vColor = uPlain;
    gl_Position = vec4((uv - uWindow.xy) / uWindow.zw * vec2(1, -1) + uNudge, 0, 1);
}
