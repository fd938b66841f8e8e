// tandem-assimp: reads one FBX or OBJ file with assimp, and sends it back cooked. It ends after
// that, and may crash on the way.
#pragma once

#include "plugins/assimp/import.h"
#include "plugins/assimp/wire.h"

#include <assimp/scene.h>

typedef struct Reader {
    Import import;
    const struct aiScene *scene;
    float metres;    // what the file's lengths are multiplied by
    TdMap nodes;     // by name: the index of the first
    TdMap images;    // by the file's name for one: its index + 1, or 0 for one that is left out
    TdMap meshes;    // by assimp's index + 1: the draft's + 1, or 0 for one without triangles
    TdMap materials; // the same
    TdMap mtl_names; // a set: the materials that its .mtl files define
} Reader;

// Asks the importer. `answer` gets bytes or, when this is false, a message.
bool reader_ask(WireKind question, const char *path, TdBuffer *answer);

void reader_convert(Reader *reader, bool is_fbx);

// Looks over a .mtl file before assimp does, and may mend it. No line may end in a blank.
void reader_screen_mtl(Reader *reader, TdBuffer *file);
void reader_check_defined(Reader *reader, const char *material);

// The draft's index of one of the scene's materials.
uint32_t reader_material(Reader *reader, unsigned index);
void reader_add_clip(Reader *reader, const struct aiAnimation *source);

// The index of the node of that name, or TD_MODEL_NONE.
int32_t reader_node(const Reader *reader, const char *name);

static inline TdVec3 reader_vector(struct aiVector3D v, float scale) {
    return (TdVec3){v.x * scale, v.y * scale, v.z * scale};
}
