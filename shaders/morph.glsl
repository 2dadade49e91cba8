// Morph targets. renderer/internal/geometry/targets.go packs them, and renderer/posebuffers.go lists their weights.
//
// In uTargets, a dense target has two texels for each vertex: the offsets of its position and its normal. A mesh's sparse
// targets share a table of words, three to a texel: for each vertex, and once more, the word where its entries begin;
// then the entries, each of which names a target that moves that vertex, in ascending order. Two texels of offsets for
// each entry follow the table.
//
// In uParts, a part's list is a head; the dense targets that have weight, as (first texel less twice the slot's first
// vertex, weight); and every target from the first sparse one that has weight to the last, as (target, weight).

struct MorphRecord {
    int denseCount, sparseCount;
    int table, offsetBase;  // in uTargets
    int entry, end;         // the vertex's words in the table
};

int tableWord(MorphRecord morphs, int index) {
    ivec3 words = texelFetch(uTargets, morphs.table + index / 3).xyz;
    int component = index % 3;
    return component == 0 ? words.x : component == 1 ? words.y : words.z;
}

MorphRecord fetchMorphRecord(PartRecord part) {
    ivec4 head = part.morphs < 0 ? ivec4(0, 0, -1, 0) : texelFetch(uParts, part.morphs);
    return MorphRecord(head.x, head.y, head.z, head.w, 0, 0);
}

void findEntries(PartRecord part, inout MorphRecord morphs) {
    if (morphs.table >= 0) {
        morphs.entry = tableWord(morphs, gl_VertexID - part.firstVertex);
        morphs.end = tableWord(morphs, gl_VertexID - part.firstVertex + 1);
    }
}

const int NO_TARGET = 0x7fffffff;

// Moves on to the vertex's first entry for this target or a later one, by binary search, and returns that one's target.
int seekEntry(inout MorphRecord morphs, int target) {
    int found = NO_TARGET;
    for (int high = morphs.end; morphs.entry < high;) {
        int middle = (morphs.entry + high) / 2;
        int candidate = tableWord(morphs, middle);
        if (candidate < target) {
            morphs.entry = middle + 1;
        } else {
            high = middle;
            found = candidate;
        }
    }
    return found;
}

void addOffsets(int texel, float weight, inout vec3 position, inout vec3 normal) {
    position += weight * targetVector(texel);
    normal += weight * targetVector(texel + 1);
}

// A vertex that no sparse target moves reads two words, however many of them have weight.
void morphVertex(PartRecord part, inout vec3 position, inout vec3 normal) {
    MorphRecord morphs = fetchMorphRecord(part);
    for (int i = 0; i < morphs.denseCount; i++) {
        ivec2 morph = texelFetch(uParts, part.morphs + 1 + i).xy;
        addOffsets(morph.x + 2 * gl_VertexID, intBitsToFloat(morph.y), position, normal);
    }
    if (morphs.sparseCount == 0) {
        return;
    }
    findEntries(part, morphs);
    int weights = part.morphs + 1 + morphs.denseCount;
    int firstTarget = texelFetch(uParts, weights).x;
    seekEntry(morphs, firstTarget);
    for (int entry = morphs.entry; entry < morphs.end; entry++) {
        int index = tableWord(morphs, entry) - firstTarget;
        if (index >= morphs.sparseCount) {
            break;
        }
        float weight = intBitsToFloat(texelFetch(uParts, weights + index).y);
        if (weight != 0.0) {
            addOffsets(morphs.offsetBase + 2 * entry, weight, position, normal);
        }
    }
}

// Returns the vertex's offsets in one target, which is named as in a part's list.
void fetchOffsets(PartRecord part, int target, bool dense, out vec3 position, out vec3 normal) {
    position = vec3(0);
    normal = vec3(0);
    if (dense) {
        addOffsets(target + 2 * gl_VertexID, 1.0, position, normal);
        return;
    }
    MorphRecord morphs = fetchMorphRecord(part);
    findEntries(part, morphs);
    if (seekEntry(morphs, target) == target) {
        addOffsets(morphs.offsetBase + 2 * morphs.entry, 1.0, position, normal);
    }
}
