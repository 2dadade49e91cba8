flat in vec4 vColor;
flat in vec4 vEnds;
flat in float vRadius;
out vec4 oColor;

void main() {
    vec2 along = vEnds.zw - vEnds.xy, at = gl_FragCoord.xy - vEnds.xy;
    float distanceToLine = length(at - along * clamp(dot(at, along) / max(dot(along, along), 1e-6), 0.0, 1.0));
    oColor = vec4(vColor.rgb, vColor.a * clamp(vRadius + 0.5 - distanceToLine, 0.0, 1.0));
}
