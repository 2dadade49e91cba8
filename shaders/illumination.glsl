// The environment, the shadow maps and the exposure of a frame. renderer/illumination.go has the same layout.

// The first shadows are those of the four lights, and the rest of sources in the environment.
const int LIGHT_COUNT = 4, SHADOW_COUNT = 16;

layout(std140) uniform Illumination {
    mat4 uShadowMatrix[SHADOW_COUNT];  // to the map's texture coordinates and depth
    vec4 uShadowVector[SHADOW_COUNT];  // as uLightVector
    vec4 uShadowSource[SHADOW_COUNT];  // of the environment's: what a white surface facing it shows, and its solid angle
    vec4 uShadowFilter[SHADOW_COUNT];  // the map's side in the world where w is 1; the filter's radius and a texel, as
                                       // shares of the side; and the layer, or -1 for no shadow
    vec4 uEnvironmentLevel[10];        // the texture coordinates of its middle, and from there to its corner
    vec4 uHarmonics[9];                // in world space
    vec2 uEnvironmentTurn;             // the cosine and sine of its rotation
    float uExposure;                   // a factor
    int uShadowEnd;                    // past the last that is in use
    vec4 uDepthToDistance;             // a depth z lies (x * z + y) / (z * z + w) ahead of the eye
    vec2 uPixelSize;                   // as a share of the picture
    vec2 uRandom;                      // differs for each accumulated frame
    ivec2 uSobol;                      // likewise, in 16 bits
    float uOcclusionRadius;
    float uSourceDensity;              // sources in a steradian, for each unit of luminance; 0 where there is no sun
};

float distanceAtDepth(float depth) {
    return (uDepthToDistance.x * depth + uDepthToDistance.y) / (uDepthToDistance.z * depth + uDepthToDistance.w);
}

// Jimenez's interleaved gradient noise, from 0 to 1.
float pixelNoise() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))) + uRandom.x);
}
