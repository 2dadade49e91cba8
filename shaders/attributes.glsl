// What a vertex has for its surface, and its mesh's row of the material table.

layout(location = 2) in vec4 aTangent;
layout(location = 3) in vec4 aColor;
layout(location = 4) in vec2 aUV0;
layout(location = 5) in vec2 aUV1;
layout(location = 6) in vec2 aUV2;
layout(location = 7) in vec2 aUV3;

// A row for each mesh in each pass. renderer/materials.go has its layout.
uniform usamplerBuffer uMaterials;
const int ROW_TEXELS = 20;

vec4 materialFloats(int texel) {
    return uintBitsToFloat(texelFetch(uMaterials, texel));
}

vec2 uvOfSet(uint set) {
    return set == 0u ? aUV0 : set == 1u ? aUV1 : set == 2u ? aUV2 : aUV3;
}

int firstMapTexel(int row, int kind) { return row + 5 + 3 * kind; }

void fetchMap(int row, int kind, out uvec4 region, out vec2 uv) {
    int first = firstMapTexel(row, kind);
    region = texelFetch(uMaterials, first);
    uv = uvOfSet(region.w >> 8);
#ifdef UV_TRANSFORM
    uv = mat2(materialFloats(first + 1)) * uv + materialFloats(first + 2).xy;
#endif
}
