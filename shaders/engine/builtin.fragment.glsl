// The fragment half of the built-in shaders, for those that inherit one. PLINTH_BUILTIN is a scene.Shader.

#define NONEMISSIVE 2
#define MATTE 3
#define UNLIT 4

in vec2 vUV;
in vec4 vColor;
flat in vec4 vUVBounds[4];

void main() {
    vec2 uv = vUV + uOffsetUV;
#ifdef PREDEF_TRANSFORM_UV
    PREDEF_TRANSFORM_UV(uv);
#endif
    uv = fract(uv);
    vec4 diffuse = vColor * texture(uTex, mapToBounds(uv, vUVBounds[0]));
    float alpha = diffuse.a;
#ifdef PREDEF_TRANSFORM_ALPHA
    PREDEF_TRANSFORM_ALPHA(alpha);
#endif
    if (alpha * (PLINTH_BUILTIN >= MATTE ? 1.0 : uAlpha) < uAlphaLimit) {
        discard;
    }
    out_FragColor = vec4(diffuse.rgb * uColor, PLINTH_BUILTIN == NONEMISSIVE || PLINTH_BUILTIN == MATTE ? uAlpha : uAlpha * alpha);

#if PLINTH_BUILTIN != UNLIT
    vec3 normal = modelSpaceNormalVector(mapToBounds(uv, vUVBounds[1]));
    out_FragColor.rgb *= diffuseLight(normal);
#if PLINTH_BUILTIN < MATTE
    vec4 specGloss = specularGloss(mapToBounds(uv, vUVBounds[2]));
    out_FragColor.rgb += specularLight(specGloss, normal);
#endif
#if PLINTH_BUILTIN < NONEMISSIVE
    vec4 emission = emittedLight(mapToBounds(uv, vUVBounds[3]));
#ifdef PREDEF_TRANSFORM_EMISSION
    PREDEF_TRANSFORM_EMISSION(emission);
#endif
    out_FragColor.rgb += emission.rgb + specGloss.rgb * reflectedColorBiased(normal, uReflectionBlur * (1.0 - specGloss.a));
#endif
    applyFog();
#endif
}
