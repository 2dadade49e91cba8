uniform float uMapTime;
uniform vec2 uScaleUV;
uniform vec2 uSpeedUV;

vec2 drift(vec2 uv) {
    return uv * uScaleUV + uMapTime * uSpeedUV;
}
