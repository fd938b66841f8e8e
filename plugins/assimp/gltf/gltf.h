// Reading glTF 2.0. This does not go through assimp, which loses or misreads too much of it: see
// docs/models.md. Nothing in the file is trusted, and after a failure each function gives defaults.
#pragma once

#include "plugins/assimp/import.h"

typedef struct Gltf {
    Import *import;
    TdArena arena;   // for the whole import
    TdArena scratch; // for one primitive or track
    TdValue root;
    bool is_binary;
    TdReader chunk;                         // a GLB's own buffer
    TdReader *buffers;                      // read when first needed
    uint64_t budget;                        // how many more numbers may be read or made
    int32_t *node_indices;                  // the draft's for each of the file's
    TdMap meshes, materials, images, skins; // by the file's index + 1: the draft's
} Gltf;

// Fails at a value's line.
bool gltf_fail(Gltf *gltf, const TdValue *at, const char *format, ...) TD_PRINTF(3, 4);

// Members of an object, which may be NULL. One that is absent gives the default, or an empty list.
const TdValue *gltf_object(Gltf *gltf, const TdValue *object, const char *key);
const TdValue *gltf_list(Gltf *gltf, const TdValue *object, const char *key);
const char *gltf_text(Gltf *gltf, const TdValue *object, const char *key, const char *absent);
uint32_t gltf_whole(Gltf *gltf, const TdValue *object, const char *key, uint32_t absent);
float gltf_float(Gltf *gltf, const TdValue *object, const char *key, float absent);
bool gltf_flag(Gltf *gltf, const TdValue *object, const char *key);
bool gltf_floats(Gltf *gltf, const TdValue *object, const char *key, size_t count, float *out);
const TdValue *gltf_extension(Gltf *gltf, const TdValue *object, const char *name);

// The object that an index, which may be NULL, picks from a list of the root's; or NULL.
const TdValue *gltf_pick(Gltf *gltf, const char *list, const TdValue *index);
const TdValue *gltf_pick_from(Gltf *gltf, const TdValue *list, const TdValue *index);
uint32_t gltf_index(Gltf *gltf, const char *list, const TdValue *item);

// An item's name, or else its kind and index, in the draft's arena. "" for NULL.
const char *gltf_name(Gltf *gltf, const char *list, const TdValue *item, const char *kind);

// Warns if an object owes its looks to this extension, which is not supported.
void gltf_miss_extension(Gltf *gltf, const TdValue *object, const char *name, const char *loss);

// The entry of a table of what has been made already. NULL when memory runs out.
TdMapEntry *gltf_memo(Gltf *gltf, TdMap *map, uint64_t key, bool *is_new);

// Bytes that last for the import.
TdReader gltf_view(Gltf *gltf, const TdValue *view);
TdReader gltf_data_uri(Gltf *gltf, const TdValue *at, const char *uri);

// The project's file that a URI names. The failure is left to the caller.
bool gltf_file_uri(Gltf *gltf, const char *uri, TdAssetId *id, TdError *error);

// An accessor's elements, in `scratch`. The count is 0 when it is absent or bad.
typedef struct GltfNumbers {
    uint32_t count, width;
    union {
        float *floats;
        uint32_t *wholes;
    };
} GltfNumbers;

typedef struct GltfWanted {
    uint32_t least_width, most_width;
    uint32_t count; // 0 for any
    bool wholes;
} GltfWanted;

GltfNumbers gltf_numbers(Gltf *gltf, const TdValue *index, GltfWanted wanted);

// The draft's index of a material; of the default one for NULL.
uint32_t gltf_material(Gltf *gltf, const TdValue *material);

// Gives the draft's last node the parts and weights of a node of the file.
void gltf_add_parts(Gltf *gltf, const TdValue *node);
void gltf_add_clips(Gltf *gltf);
