// A vertex's place in the picture and its texture coordinates, for footprint.geom.glsl.

#include "deform.glsl"
#include "attributes.glsl"

uniform mat4 uToClip;

out vec3 vClip; // x, y and w
out vec4 vUV01, vUV23;
flat out int vRow;

void main() {
    PartRecord part = fetchPartRecord();
    vClip = (uToClip * vec4(deform(part).position, 1)).xyw;
    vUV01 = vec4(aUV0, aUV1);
    vUV23 = vec4(aUV2, aUV3);
    vRow = part.materialRow;
}
