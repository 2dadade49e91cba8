// What comes before a package's vertex shader. The engine's inputs are plain globals here, which the real main fills.

#define DENG_VERTEX_SHADER
#define attribute in
#define varying out
#include "frame.glsl"
#include "deform.glsl"
#include "engine/space.glsl"

layout(location = 2) in vec4 plinthTangent;
layout(location = 3) in vec4 plinthColor;
layout(location = 4) in vec2 plinthUV;
uniform vec4 plinthBounds[4];
out float plinthDepth;

vec4 aVertex, aColor, aBounds, aBounds2, aBounds3, aBounds4;
vec2 aUV;
vec3 aTangent, aBitangent;
mat4 plinthBone;

void plinthPackageMain();

void main() {
    Deformed vertex = deform();
    mat4 skin = mat4(vertex.linear);
    skin[3] = vec4(vertex.position - vertex.linear * aPosition, 1);
    plinthBone = plinthToModel * skin;
    plinthDepth = eyeDepth(vertex.position);

    aVertex = vec4(aPosition, 1);
    aUV = plinthUV;
#ifdef VERTEX_COLOR
    aColor = plinthColor;
#else
    aColor = vec4(1);
#endif
    aTangent = plinthTangent.xyz;
    aBitangent = cross(aNormal, aTangent) * plinthTangent.w * plinthGreen;
    aBounds = plinthBounds[0];
    aBounds2 = plinthBounds[1];
    aBounds3 = plinthBounds[2];
    aBounds4 = plinthBounds[3];
    plinthPackageMain();
}

#define main plinthPackageMain
