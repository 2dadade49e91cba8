// What a stage does to a vertex. The game's formulas are in the mesh's own space, where z is up.

uniform uvec4 uStageRegion;
// A sprite's posed vertices are at x + y * gl_InstanceID + gl_VertexID in uMatrices. For anything else, y is 0.
uniform ivec2 uSprite;

const float TURN = 6.2831853;

// The forms are in the order of scene.WaveForm. The game has no noise for vertices.
float waveForm(int form, float x) {
    x = fract(x);
    return form == 0 ? sin(TURN * x) : form == 1 ? 1.0 - 2.0 * floor(2.0 * x) : form == 2 ? 4.0 * abs(fract(x - 0.25) - 0.5) - 1.0 :
           form == 3 ? x : form == 4 ? 1.0 - x : 0.0;
}

// Returns how far deformVertexes moves a vertex.
vec3 stageDisplacement(vec3 position, vec3 normal, vec2 uv) {
    vec3 moved = uStage[STAGE_MOVE].xyz;
    for (int i = 0; i < 3; i++) {
        vec4 wave = uStage[STAGE_DEFORMS + 2 * i];
        float phase = wave.w + dot(uStage[STAGE_DEFORMS + 2 * i + 1], vec4(position, uv.s));
        moved += normal * (wave.y + wave.z * waveForm(int(wave.x), phase));
    }
    return moved;
}

// deformVertexes normal. The game adds noise; here each axis has a sine, whose phase differs from vertex to vertex.
vec3 stageWobble(vec3 position) {
    vec3 wobble = vec3(0);
    vec3 phases = 0.37 * position.yzx + 0.61 * position.zxy + vec3(0, 1, 2) / 3.0;
    for (int i = 0; i < 3; i++) {
        vec2 wave = uStage[STAGE_WOBBLES + i].xy;
        wobble += wave.x * sin(TURN * (phases + wave.y));
    }
    return wobble;
}

vec2 stageTexCoords(vec2 uv, vec3 position, vec3 normal, vec3 worldNormal, vec3 toEye) {
    const int ENVIRONMENT_COORDS = 1, VECTOR_COORDS = 2, CHROME_COORDS = 3, SHINY_COORDS = 4;
    int generator = int(uStage[STAGE_OPTIONS].x);
    if (generator == ENVIRONMENT_COORDS) {
        uv = 0.5 + vec2(0.5, -0.5) * reflect(-toEye, normal).yz;
    } else if (generator == VECTOR_COORDS) {
        uv = vec2(dot(position, uStage[STAGE_VECTORS].xyz), dot(position, uStage[STAGE_VECTORS + 1].xyz));
    } else if (generator == CHROME_COORDS) {
        uv = 0.5 - 0.5 * (worldNormal * mat3(uCameraAxes)).xy;
    } else if (generator == SHINY_COORDS) {
        vec3 viewNormal = worldNormal * mat3(uCameraAxes);
        uv = vec2(1.0 - viewNormal.z, viewNormal.y);
    }
    for (int i = 0; i < 4; i++) {
        vec4 rest = uStage[STAGE_MODS + 2 * i + 1];  // an offset, and turbulence's amplitude and phase
        uv = mat2(uStage[STAGE_MODS + 2 * i]) * uv + rest.xy;
        uv += rest.z * sin(TURN * (vec2(position.x + position.z, position.y) / 1024.0 + rest.w));
    }
    return uv;
}

// alphaGen lightingSpecular
float stageHighlight(vec3 position, vec3 normal, vec3 toEye) {
    const vec3 LIGHT = vec3(-960, 1980, 96);
    float RoV = max(dot(reflect(-normalize(LIGHT - position), normal), toEye), 0.0);
    return RoV * RoV * RoV * RoV;
}

// Replaces what the mesh's own material has set.
void applyStage(PartRecord part, Deformed vertex) {
    vec2 uv = aUV0;
    if (uSprite.y != 0) {
        mat3x4 corner = matrixRows(uSprite.x + uSprite.y * gl_InstanceID + gl_VertexID);
        vertex.position = corner[0].xyz;
        vertex.normal = corner[1].xyz;
        uv = corner[2].xy;
    }
    vNormal = safeNormalize(vertex.normal);
    mat3 toMesh = inverse(vertex.linear);
    vec3 position = part.skinned ? aPosition : toMesh * (vertex.position - vec4(0, 0, 0, 1) * matrixRows(part.firstMatrix));
    vec3 normal = safeNormalize(vNormal * vertex.linear);
    vec3 moved = stageDisplacement(position, normal, uv);
    vec3 wobble = stageWobble(position);
    if (wobble != vec3(0)) {
        normal = safeNormalize(normal + wobble);
        vNormal = safeNormalize(normal * toMesh);
    }
    position += moved;
    vPosition = vertex.position + vertex.linear * moved;
    gl_Position = uViewProjection * vec4(vPosition, 1);
    const float POLYGON_OFFSET = 2e-4;  // the depth range is fitted to what is drawn
    gl_Position.z -= POLYGON_OFFSET * uStage[STAGE_MOVE].w * gl_Position.w;

    vec3 eyeOffset = toMesh * (uEye.xyz - vPosition * uEye.w);
    vec3 toEye = safeNormalize(eyeOffset);
    vColor = uStage[STAGE_COLOR];
    vSpecular = vec4(0, 0, 0, 1);
    vEmission = vec4(0);
    vStageAlpha = vColor.a * (uStage[STAGE_OPTIONS].y != 0.0 ? stageHighlight(position, normal, toEye) : 1.0);
    float portalRange = uStage[STAGE_VECTORS].w;
    if (portalRange != 0.0 && uEye.w != 0.0) {  // an orthographic eye is infinitely far away
        vStageAlpha *= min(length(eyeOffset) / portalRange, 1.0);
    }
#ifdef DIFFUSE_MAP
    vDiffuseRegion = uStageRegion;
    vDiffuseUV = stageTexCoords(uv, position, normal, vNormal, toEye);
#endif
}
