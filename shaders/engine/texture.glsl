// Bounds are a map's corner and its size.
vec2 mapToBounds(vec2 uv, vec4 bounds) {
    return bounds.xy + uv * bounds.zw;
}

#ifdef DENG_FRAGMENT_SHADER
uniform sampler2D uTex;

vec3 normalVector(vec2 atlasUV) {
    return plinthUnit(texture(uTex, atlasUV).xyz * 2.0 - 1.0);
}
#endif
