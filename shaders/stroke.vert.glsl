// A line of any width with round ends, as one instance of a strip of four corners. A line of no length is a dot.

#include "frame.glsl"

layout(location = 0) in vec3 aFrom;
layout(location = 1) in vec3 aTo;
layout(location = 2) in vec4 aColor;
layout(location = 3) in float aWidth;

uniform vec3 uViewport;  // half its width and height in pixels, and the pixels in a unit of aWidth
uniform float uOpacity;

flat out vec4 vColor;
flat out vec4 vEnds;  // in pixels
flat out float vRadius;

// Returns the end in pixels from the picture's middle, and its depth. One behind the eye slides along the line.
vec3 onScreen(vec4 end, vec4 other) {
    float minW = 1e-3 * other.w;
    end = end.w < minW ? mix(end, other, (minW - end.w) / (other.w - end.w)) : end;
    return vec3(end.xy * uViewport.xy, end.z) / end.w;
}

void main() {
    vec4 clipFrom = uViewProjection * vec4(aFrom, 1), clipTo = uViewProjection * vec4(aTo, 1);
    vec3 from = onScreen(clipFrom, clipTo), to = onScreen(clipTo, clipFrom);
    vColor = vec4(aColor.rgb, aColor.a * uOpacity);
    vEnds = vec4(from.xy, to.xy) + uViewport.xyxy;
    vRadius = 0.5 * aWidth * uViewport.z;

    vec2 along = distance(from.xy, to.xy) > 1e-3 ? normalize(to.xy - from.xy) : vec2(1, 0);
    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec3 end = side.x < 0.0 ? from : to;
    end.xy += (along * side.x + vec2(-along.y, along.x) * side.y) * (vRadius + 1.0);
    // A line that lies on a surface must win against it.
    gl_Position = max(clipFrom.w, clipTo.w) > 0.0 ? vec4(end.xy / uViewport.xy, end.z - 2e-3, 1) : vec4(2, 2, 2, 1);
}
