// A line from each corner along its normal (blue), tangent (red) and bitangent (green).

#include "frame.glsl"
#include "normalize.glsl"

layout(triangles) in;
layout(line_strip, max_vertices = 18) out;

// The length of the normals and of the tangents; 0 for none.
uniform vec2 uLengths;

in vec3 vPosition[], vNormal[];
in vec4 vTangent[];
in vec2 vUV[];
out vec4 vColor;

void line(vec3 from, vec3 along, vec3 color) {
    if (along == vec3(0)) {
        return;
    }
    for (int end = 0; end < 2; end++) {
        vColor = vec4(color, 1);
        gl_Position = uViewProjection * vec4(from + float(end) * along, 1);
        EmitVertex();
    }
    EndPrimitive();
}

void main() {
    // What a mesh does not store is taken from the triangle, as lighting and a normal map would take it.
    vec3 ab = vPosition[1] - vPosition[0], ac = vPosition[2] - vPosition[0];
    vec2 toB = vUV[1] - vUV[0], toC = vUV[2] - vUV[0];
    float uvWinding = sign(toB.x * toC.y - toC.x * toB.y);
    vec3 alongU = (ab * toC.y - ac * toB.y) * uvWinding, alongV = (ac * toB.x - ab * toC.x) * uvWinding;
    for (int i = 0; i < 3; i++) {
        vec3 normal = safeNormalize(vNormal[i] == vec3(0) ? cross(safeNormalize(ab), safeNormalize(ac)) : vNormal[i]);
        vec4 tangent = vTangent[i];
        if (tangent.xyz == vec3(0)) {
            tangent = vec4(alongU - normal * dot(normal, alongU), -dot(cross(normal, safeNormalize(alongU)), alongV));
        }
        tangent.xyz = safeNormalize(tangent.xyz);
        line(vPosition[i], normal * uLengths.x, vec3(0.4, 0.8, 1));
        line(vPosition[i], tangent.xyz * uLengths.y, vec3(1, 0.4, 0.4));
        line(vPosition[i], cross(normal, tangent.xyz) * sign(tangent.w) * uLengths.y, vec3(0.4, 1, 0.4));
    }
}
