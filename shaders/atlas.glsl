// Sampling a map out of the atlas. Every mip level is a tile of its own, inside a gutter of one texel that
// repeats it, so no level of one map can bleed into another. renderer/internal/atlas lays the tiles out.
//
// A place is (x | y << 16, width | height << 16, page | last level << 16, flags), in texels. The flags are the
// wrap of u, the wrap of v << 2, nearest << 4 and the UV set << 8. An absent map has no size.

uniform sampler2DArray uAtlas;
uniform vec2 uAtlasTexel;

const int REPEAT = 0, CLAMP = 1, MIRROR = 2;

// Signed numbers turn into floats in one step on a processor, and unsigned ones in several.
ivec2 halves(uint both) {
    return ivec2(both & 0xffffu, both >> 16);
}

vec4 sampleLevel(uvec4 place, vec2 uv, bvec2 repeats, int level, bool nearest) {
    ivec2 corner = halves(place.x), full = halves(place.y);
    vec2 size = vec2(max(full >> level, 1));
    corner += level > 0 ? ivec2(full.x + 2, full.y - (full.y >> (level - 1)) + 3 * (level - 1)) : ivec2(0);
    vec2 texel = nearest ? floor(uv * size) + 0.5 : uv * size;
    texel = mix(clamp(texel, vec2(0.5), size - 0.5), texel, repeats);
    return textureLod(uAtlas, vec3((vec2(corner) + texel) * uAtlasTexel, float(halves(place.z).x)), 0.0);
}

// Within 0.01, which is all that the choice of a level needs: a float's bits are nearly its logarithm.
float roughLog2(float x) {
    float coarse = float(floatBitsToInt(x) - 0x3f800000) / 8388608.0, part = fract(coarse);
    return coarse + 0.346 * part * (1.0 - part);
}

vec4 sampleMap(uvec4 place, vec2 uv, vec4 absent) {
    // The gradients come from the coordinates before they wrap, or every seam would show the smallest level.
    vec2 size = vec2(halves(place.y));
    vec2 across = dFdx(uv) * size, down = dFdy(uv) * size;
    ivec2 wrap = ivec2(place.w, place.w >> 2) & 3;
    bvec2 repeats = equal(wrap, ivec2(REPEAT));
    uv = mix(uv, 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)), equal(wrap, ivec2(MIRROR)));
    uv = mix(uv, fract(uv), repeats);

    // A footprint up to twice as long as wide takes the level of its width, which keeps slanted faces sharp.
    float a = dot(across, across), b = dot(down, down);
    float square = max(min(a, b), 0.25 * max(a, b));
    bool nearest = (place.w & 16u) != 0u && square <= 1.0;
#ifdef MIPS
    // A software rasteriser runs both sides of an if, but does leave a loop: a magnified map is sampled only once.
    float level = min(0.5 * roughLog2(max(square, 1.0)), float(halves(place.z).y)), share = 1.0;
    float whole = floor(level), rest = level - whole;
    vec4 color = vec4(0);
    do {
        color += share * (sampleLevel(place, uv, repeats, int(whole), nearest) - color);
        share = rest;
        whole += 1.0;
    } while (whole < level + 0.996);
#else
    vec4 color = sampleLevel(place, uv, repeats, 0, nearest);
#endif
    return place.y == 0u ? absent : color;
}
