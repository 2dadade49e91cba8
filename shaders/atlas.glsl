// Sampling a map out of the atlas. Every mip level lies inside a gutter of one texel that repeats it, so no level of one
// map can bleed into another. renderer/internal/atlas lays them out.
//
// A region is (x | y << 16, width | height << 16, last level, flags), in texels. The flags are the wrap of u, the wrap
// of v << 2, nearest << 4 and the UV set << 8. An absent map has no size.

// A draw has one page for each kind of map.
uniform sampler2D uDiffusePage, uNormalPage, uSpecularPage, uEmissionPage, uLightPage;
uniform vec2 uTexelSizes[5];

const int REPEAT = 0, CLAMP = 1, MIRROR = 2;

// Signed numbers turn into floats in one step on a processor, and unsigned ones in several.
ivec2 unpack16(uint packedPair) {
    return ivec2(packedPair & 0xffffu, packedPair >> 16);
}

// Returns where on the page a level has those coordinates, in texels.
vec2 atlasTexel(uvec4 region, vec2 uv, bvec2 repeats, int level, bool nearest) {
    ivec2 corner = unpack16(region.x);
    ivec2 topSize = unpack16(region.y);
    vec2 size = vec2(max(topSize >> level, 1));
    corner += level > 0 ? ivec2(topSize.x + 2, topSize.y - (topSize.y >> (level - 1)) + 3 * (level - 1)) : ivec2(0);
    vec2 texel = nearest ? floor(uv * size) + 0.5 : uv * size;
    return vec2(corner) + mix(clamp(texel, vec2(0.5), size - 0.5), texel, repeats);
}

// Within 0.01, which is all that the choice of a level needs: a float's bits are nearly its logarithm.
float fastLog2(float x) {
    float coarse = float(floatBitsToInt(x) - 0x3f800000) / 8388608.0;
    float mantissa = fract(coarse);
    return coarse + 0.346 * mantissa * (1.0 - mantissa);
}

vec2 wrapUV(uvec4 region, vec2 uv, out bvec2 repeats) {
    ivec2 wrap = ivec2(region.w, region.w >> 2) & 3;
    repeats = equal(wrap, ivec2(REPEAT));
    uv = mix(uv, 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)), equal(wrap, ivec2(MIRROR)));
    return mix(uv, fract(uv), repeats);
}

vec4 sampleMap(sampler2D page, vec2 texelSize, uvec4 region, vec2 uv, vec4 absent) {
    // The gradients come from the coordinates before they wrap, or every seam would show the smallest level.
    vec2 size = vec2(unpack16(region.y));
    vec2 ddx = dFdx(uv) * size;
    vec2 ddy = dFdy(uv) * size;
    bvec2 repeats;
    uv = wrapUV(region, uv, repeats);

    // A footprint up to twice as long as wide takes the level of its width, which keeps slanted faces sharp.
    float ddx2 = dot(ddx, ddx), ddy2 = dot(ddy, ddy);
    float footprint2 = max(min(ddx2, ddy2), 0.25 * max(ddx2, ddy2));
    bool nearest = (region.w & 16u) != 0u && footprint2 <= 1.0;
#ifdef MIPS
    // Trilinear filtering. A software rasteriser runs both sides of an if, but does leave a loop: a magnified map is
    // sampled only once.
    float lod = min(0.5 * fastLog2(max(footprint2, 1.0)), float(int(region.z)));
    float level = floor(lod);
    float nextWeight = lod - level;
    float weight = 1.0;
    vec4 color = vec4(0);
    do {
        color += weight * (textureLod(page, atlasTexel(region, uv, repeats, int(level), nearest) * texelSize, 0.0) - color);
        weight = nextWeight;
        level += 1.0;
    } while (level < lod + 0.996);
#else
    vec4 color = textureLod(page, atlasTexel(region, uv, repeats, 0, nearest) * texelSize, 0.0);
#endif
    return region.y == 0u ? absent : color;
}
