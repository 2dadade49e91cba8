// What comes before a package's fragment shader.

#define DENG_FRAGMENT_SHADER
#define varying in
#include "frame.glsl"
#include "engine/space.glsl"

in float plinthDepth;
out vec4 out_FragColor;

// Shaders displace their coordinates in units of the engine's atlas, which is 8192 texels a side. Ours is as small as
// its maps, so coordinates are in the engine's units until the moment of sampling.
uniform vec2 plinthAtlasScale;

vec4 plinthTexture(sampler2D page, vec2 uv) { return textureLod(page, uv * plinthAtlasScale, 0.0); }
vec4 plinthTexture(sampler2D page, vec2 uv, float level) { return plinthTexture(page, uv); }
vec4 plinthTexture(samplerCube cube, vec3 direction) { return texture(cube, direction); }
vec4 plinthTexture(samplerCube cube, vec3 direction, float bias) { return texture(cube, direction, bias); }

#define texture plinthTexture
#define texture2D plinthTexture
#define textureLod plinthTexture
#define textureCube plinthTexture
