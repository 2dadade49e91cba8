// The filter of the main maps. With DETAILED it is anisotropic, and decodes sRGB before it interpolates.

#ifdef DETAILED
const float MAX_ANISOTROPY = 8.0;

vec4 fetchDecoded(sampler2D page, ivec2 at) {
    vec4 texel = texelFetch(page, at, 0);
    return vec4(srgbToLinear(texel.rgb), texel.a);
}

// A page holds colours and plain numbers alike, so the hardware cannot be the one to decode it.
vec4 bilinearDecoded(sampler2D page, vec2 texel) {
    ivec2 at = ivec2(texel - 0.5);
    vec2 weight = texel - 0.5 - vec2(at);
    return mix(mix(fetchDecoded(page, at), fetchDecoded(page, at + ivec2(1, 0)), weight.x),
               mix(fetchDecoded(page, at + ivec2(0, 1)), fetchDecoded(page, at + 1), weight.x), weight.y);
}

// It averages trilinear taps along the footprint's longer side. Each wraps by itself, so none leaves the region.
vec4 filterMap(sampler2D page, vec2 texelSize, uvec4 region, vec2 uv, vec4 absent, bool srgb) {
#ifdef ACCUMULATED
    const float footprint = 0.4;  // the jitter does the rest
#else
    const float footprint = 0.75;  // trilinear taps blur by more than their spacing
#endif
    vec2 size = vec2(unpack16(region.y));
    vec2 ddx = footprint * dFdx(uv), ddy = footprint * dFdy(uv);
    vec2 x = ddx * size, y = ddy * size;
    vec2 major = dot(x, x) > dot(y, y) ? ddx : ddy;
    float longer = max(length(major * size), 1e-6);
    float shorter = abs(x.x * y.y - x.y * y.x) / longer;
    float taps = clamp(ceil(longer / max(shorter, 1.0) - 0.25), 1.0, MAX_ANISOTROPY);
    float lod = min(log2(max(longer / taps, 1.0)), float(int(region.z)));
    bool nearest = (region.w & 16u) != 0u && shorter <= 1.0;

    int level = int(lod + 0.004);
    float nextWeight = lod - float(level);
    int levels = nextWeight > 0.004 ? 2 : 1;
    vec4 sum = vec4(0);
    for (int i = 0; i < int(taps) * levels; i++) {
        int next = i & (levels - 1);
        bvec2 repeats;
        vec2 at = wrapUV(region, uv + major * ((float(i >> (levels - 1)) + 0.5) / taps - 0.5), repeats);
        vec2 texel = atlasTexel(region, at, repeats, level + next, nearest);
        float weight = levels == 1 ? 1.0 : next == 1 ? nextWeight : 1.0 - nextWeight;
        sum += weight * (srgb ? bilinearDecoded(page, texel) : textureLod(page, texel * texelSize, 0.0));
    }
    return region.y == 0u ? absent : sum / taps;
}
#else
vec4 filterMap(sampler2D page, vec2 texelSize, uvec4 region, vec2 uv, vec4 absent, bool srgb) {
    vec4 texel = sampleMap(page, texelSize, region, uv, absent);
    return vec4(srgb ? srgbToLinear(texel.rgb) : texel.rgb, texel.a);
}
#endif
