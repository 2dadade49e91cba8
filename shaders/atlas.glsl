// Sampling a map out of the atlas. Every mip level is a tile of its own, inside a gutter of one texel that
// repeats it, so no level of one map can bleed into another. renderer/internal/atlas lays the tiles out.
//
// A place is (x | y << 16, width | height << 16, page | last level << 16, flags), in texels. The flags are the
// wrap of u, the wrap of v << 2, nearest << 4 and the UV set << 8. An absent map has no size.

uniform sampler2DArray uAtlas;
uniform vec2 uAtlasTexel;

const uint REPEAT = 0u, CLAMP = 1u, MIRROR = 2u;

uvec2 halves(uint both) {
    return uvec2(both & 0xffffu, both >> 16);
}

vec4 sampleLevel(uvec4 place, vec2 uv, bvec2 repeats, uint level, bool nearest) {
    uvec2 corner = halves(place.x), full = halves(place.y);
    vec2 size = vec2(max(full >> level, 1u));
    if (level > 0u) {
        corner += uvec2(full.x + 2u, full.y - (full.y >> (level - 1u)) + 3u * (level - 1u));
    }
    vec2 texel = nearest ? floor(uv * size) + 0.5 : uv * size;
    texel = mix(clamp(texel, vec2(0.5), size - 0.5), texel, repeats);
    return textureLod(uAtlas, vec3((vec2(corner) + texel) * uAtlasTexel, float(place.z & 0xffffu)), 0.0);
}

vec4 sampleMap(uvec4 place, vec2 uv, vec4 absent) {
    // The gradients come from the coordinates before they wrap, or every seam would show the smallest level.
    vec2 size = vec2(halves(place.y));
    vec2 across = dFdx(uv) * size, down = dFdy(uv) * size;
    if (place.y == 0u) {
        return absent;
    }
    uvec2 wrap = uvec2(place.w, place.w >> 2) & 3u;
    bvec2 repeats = equal(wrap, uvec2(REPEAT));
    uv = mix(uv, 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)), equal(wrap, uvec2(MIRROR)));
    uv = mix(uv, fract(uv), repeats);

    // A footprint up to twice as long as wide takes the level of its width, which keeps slanted faces sharp.
    float a = dot(across, across), b = dot(down, down);
    float square = max(min(a, b), 0.25 * max(a, b));
    bool nearest = (place.w & 16u) != 0u && square <= 1.0;
#ifdef MIPS
    float level = min(0.5 * log2(max(square, 1.0)), float(place.z >> 16));
    vec4 color = sampleLevel(place, uv, repeats, uint(level), nearest);
    if (fract(level) > 0.004) {
        color = mix(color, sampleLevel(place, uv, repeats, uint(level) + 1u, false), fract(level));
    }
    return color;
#else
    return sampleLevel(place, uv, repeats, 0u, nearest);
#endif
}
