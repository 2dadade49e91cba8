// A stage of a Quake III shader script. renderer/internal/stage works out all that is the same for its vertices.
uniform vec4 uStage[22];
const int STAGE_COLOR = 0, STAGE_OPTIONS = 1, STAGE_MOVE = 2, STAGE_VECTORS = 3, STAGE_MODS = 5, STAGE_DEFORMS = 13, STAGE_WOBBLES = 19;

VARYING float vStageAlpha;

// Whether the stage's alphaFunc keeps an alpha. The game compares bytes.
bool stageKeeps(float alpha) {
    const int GT0 = 1, LT128 = 2, GE128 = 3;
    int test = int(uStage[STAGE_OPTIONS].z);
    return test == GT0 ? alpha > 0.5 / 255.0 : test == LT128 ? alpha < 0.5 : test == GE128 ? alpha >= 0.5 : true;
}

bool stageBlends() {
    return uStage[STAGE_OPTIONS].w != 0.0;
}
