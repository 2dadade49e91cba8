// Depth peeling, which draws translucent surfaces in order even where they cross. renderer/peeling.go runs it.

#ifdef PEELED
// The depths of the nearest four layers: the first and the third are in one texture, and the others in the other.
uniform sampler2D uOddLayers, uEvenLayers;
uniform int uLayer;

#ifdef SHADOW
// While a layer is being found, uOddLayers holds the one before it.
bool inPeeledLayer() {
    vec2 before = texelFetch(uOddLayers, ivec2(gl_FragCoord.xy), 0).xy;
    return uLayer == 0 || gl_FragCoord.z > (uLayer == 3 ? before.y : before.x) + 2e-6;
}
#else
// Layers part halfway between their depths. So each fragment is in exactly one, however it is sampled or rounded, and
// the last takes all that lie deeper.
bool inPeeledLayer() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 depths = vec4(texelFetch(uOddLayers, pixel, 0).xy, texelFetch(uEvenLayers, pixel, 0).xy).xzyw;
    vec3 passed = step(0.5 * (depths.xyz + depths.yzw), vec3(gl_FragCoord.z));
    return int(passed.x + passed.y + passed.z) == uLayer;
}
#endif
#endif
