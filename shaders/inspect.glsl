// What inspect.vert.glsl hands inspect.frag.glsl. VARYING is "out" in one and "in" in the other.

// The modes of renderer/debugview.go.
const int FLAT_COLOR = 0, MAP = 1, VERTEX_COLORS = 2, CHECKER = 3, FACE_ORIENTATION = 4, BONE_COLOR = 5;
const int BONE_WEIGHT = 6, FLEX_WEIGHT = 7, HEAT_MAP = 8;  // these show vTint.r on the heat ramp
const int TEXEL_DENSITY = 9;
uniform int uMode;

VARYING vec3 vPosition;
VARYING vec3 vNormal;
VARYING vec3 vTint;
VARYING vec2 vUV;
flat VARYING uvec4 vRegion;

#include "normalize.glsl"
