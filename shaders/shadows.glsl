// Cast shadows. Each light, and each sampled source of the environment, has a layer of one texture.

#ifdef CAST_SHADOWS
uniform sampler2DArrayShadow uShadowMaps;

// Returns how much of a source a point sees. The point is lifted along its normal, by as much as the surface slopes
// under the filter, so that it does not shadow itself.
float shadowVisibility(int shadow, vec3 point, vec3 normal, float NoL, float radius, int taps, float turn) {
    vec4 map = uShadowFilter[shadow];
    mat4 matrix = uShadowMatrix[shadow];
    float side = map.x * (matrix * vec4(point, 1)).w;
    float lift = side * (1.5 * map.z + (radius + 1.5 * map.z) * sqrt(max(1.0 - NoL * NoL, 0.0)));
    vec4 projected = matrix * vec4(point + normal * lift, 1);
    vec3 at = projected.xyz / projected.w;
    vec2 spoke = radius * vec2(cos(turn), sin(turn));
    float sum = 0.0;
    for (int i = 0; i < taps; i++) {  // on Vogel's spiral
        sum += texture(uShadowMaps, vec4(at.xy + spoke * sqrt((float(i) + 0.5) / float(taps)), map.w, min(at.z, 1.0)));
        spoke = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688) * spoke;
    }
    return projected.w > 0.0 ? sum / float(taps) : 1.0;
}

bool hasShadow(int shadow) { return uShadowFilter[shadow].w >= 0.0; }

#ifdef ACCUMULATED
const int LIGHT_TAPS = 4, SOURCE_TAPS = 1;
#else
const int LIGHT_TAPS = 8, SOURCE_TAPS = 12;
#endif
#endif
