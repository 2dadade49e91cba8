// What inspect.vert.glsl hands inspect.frag.glsl. VARYING is "out" in one and "in" in the other.

// The modes of renderer/inspect.go.
const int PLAIN = 0, MAP = 1, COLORS = 2, CHECKER = 3, SIDES = 4, HEAT = 5, TINTS = 6;
uniform int uMode;

VARYING vec3 vPosition;
VARYING vec3 vNormal;
VARYING vec3 vTint;
VARYING vec2 vUV;
flat VARYING uvec4 vPlace;

#include "unit.glsl"
