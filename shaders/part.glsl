// The record of the part that a vertex belongs to. renderer/posebuffers.go writes it.

// The vertex's mesh, among those of all the models in the vertex array.
layout(location = 12) in uint aSlot;

// Part records of three texels each, and the lists that they refer to.
uniform isamplerBuffer uParts;
// A record's first texel is x + y * aSlot + z * gl_InstanceID.
uniform ivec3 uPartIndex;

struct PartRecord {
    int firstMatrix;       // in uMatrices
    bool skinned;
    int materialRow;
    int lightRig;          // its first texel in uMatrices
    int morphs;            // its list in uParts, or -1
    int firstVertex;       // of its slot
    int bend;              // in uParts, or -1
    int dualQuaternions;   // in uMatrices, or -1
    int jointOffsetBase;   // in uTargets
    int jointOffsetStride; // 0 for none
    int heatBase;          // in uTints
    bool hasHeat;
};

// The compiler drops the fetches whose fields a variant does not read.
PartRecord fetchPartRecord() {
    int first = uPartIndex.x + uPartIndex.y * int(aSlot) + uPartIndex.z * gl_InstanceID;
    ivec4 a = texelFetch(uParts, first);
    ivec4 b = texelFetch(uParts, first + 1);
    ivec4 c = texelFetch(uParts, first + 2);
    return PartRecord(a.x, a.y != 0, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w != 0);
}
