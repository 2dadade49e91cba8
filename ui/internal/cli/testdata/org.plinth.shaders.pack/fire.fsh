uniform float uMapTime, uAlphaMultiplier, uAlphaPower, uFresnelTranspPow, uNoiseMultiplier;
uniform vec2 uMainOffset, uMainScaleUV, uMainSpeedUV, uNoiseScaleUV, uNoiseSpeedUV;
uniform vec3 uDiffuseMultiplier;

in vec2 vUV;
in vec4 vColor, vFlame, vNoise;
in float vFacing;

void main(void) {
    vec2 noise = texture(uTex, mapToBounds(fract(vUV * uNoiseScaleUV + uMapTime * uNoiseSpeedUV), vNoise)).rg;
    vec2 at = mapToBounds(fract(vUV * uMainScaleUV + uMapTime * uMainSpeedUV + uMainOffset), vFlame);
    at = clamp(at + (1.0 - 2.0 * noise) * uNoiseMultiplier, vFlame.xy, vFlame.xy + vFlame.zw);
    vec4 flame = vColor * texture(uTex, at);
    float alpha = clamp(pow(flame.a * pow(max(vFacing, 0.0), uFresnelTranspPow), uAlphaPower) * uAlphaMultiplier, 0.0, 1.0);
    out_FragColor = vec4(uDiffuseMultiplier * flame.rgb * alpha, alpha);
}
