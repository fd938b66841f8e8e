// From URIs to buffers, views and accessors.
#include "plugins/assimp/gltf/gltf.h"

#include "runtime/base/base64.h"

#include <stdlib.h>

enum {
    BYTE = 5120,
    UNSIGNED_BYTE,
    SHORT,
    UNSIGNED_SHORT,
    UNSIGNED_INT = 5125,
    FLOAT,
};

// Accessors may overlap or have no bytes at all, so a small file could ask for endless work.
enum {
    NUMBERS_FOR_EACH_BYTE = 256
};

static TdReader keep(Gltf *gltf, TdBuffer *bytes) {
    const char *copy =
        bytes->failed ? NULL : td_arena_text(&gltf->arena, td_buffer_text(bytes), bytes->size);
    TdReader kept = {(const uint8_t *)copy, copy ? bytes->size : 0};
    if (!copy)
        import_fail(gltf->import, TD_OUT_OF_MEMORY);
    td_buffer_free(bytes);
    return kept;
}

TdReader gltf_data_uri(Gltf *gltf, const TdValue *at, const char *uri) {
    const char *start = strstr(uri, ";base64,");
    const char *text = start ? start + strlen(";base64,") : "";
    TdBuffer bytes = {0};
    if ((!start || !td_base64_decode(text, strlen(text), &bytes)) && !bytes.failed)
        gltf_fail(gltf, at, "uri: the data is not base64");
    return keep(gltf, &bytes);
}

bool gltf_file_uri(Gltf *gltf, const char *uri, TdAssetId *id, TdError *error) {
    char path[TD_NAME_MOST_BYTES];
    size_t length = 0;
    if (strstr(uri, "://"))
        return td_fail(error, "\"%s\" is not a file of the project; copy it there", uri);
    for (const char *at = uri; *at; at++) {
        char digits[3] = {*at == '%' ? at[1] : 0, *at == '%' && at[1] ? at[2] : 0};
        bool escaped = strspn(digits, "0123456789abcdefABCDEF") == 2 && strcmp(digits, "00") != 0;
        if (length == sizeof path - 1)
            return td_fail(error, "the path \"%.40s...\" is too long", uri);
        path[length++] = escaped ? (char)strtol(digits, NULL, 16) : *at;
        at += escaped ? 2 : 0;
    }
    path[length] = 0;
    return td_asset_load_relative(gltf->import->load, path, id, error);
}

static TdReader read_file(Gltf *gltf, const TdValue *at, const char *uri) {
    TdBuffer bytes = {0};
    TdAssetId id;
    TdError cause;
    if (!gltf_file_uri(gltf, uri, &id, &cause) ||
        !td_asset_load_file(gltf->import->load, id, &bytes, &cause))
        gltf_fail(gltf, at, "buffer \"%s\": %s", uri, cause.message);
    return keep(gltf, &bytes);
}

static TdReader buffer_bytes(Gltf *gltf, const TdValue *buffer) {
    uint32_t index = gltf_index(gltf, "buffers", buffer);
    TdReader *bytes = &gltf->buffers[index];
    if (bytes->at)
        return *bytes;
    const char *uri = gltf_text(gltf, buffer, "uri", NULL);
    bool is_file = uri && strncmp(uri, "data:", 5) != 0;
    if (uri)
        *bytes = is_file ? read_file(gltf, buffer, uri) : gltf_data_uri(gltf, buffer, uri);
    else if (!index)
        *bytes = gltf->chunk;
    uint32_t length = gltf_whole(gltf, buffer, "byteLength", 0);
    if (length > bytes->left)
        gltf_fail(gltf, buffer, "buffer %u%s%s%s is cut short: it has %u of its %u bytes", index,
                  is_file ? " (" : "", is_file ? uri : "", is_file ? ")" : "",
                  (unsigned)bytes->left, length);
    else
        bytes->left = length;
    gltf->budget += (uint64_t)bytes->left * NUMBERS_FOR_EACH_BYTE;
    return *bytes;
}

TdReader gltf_view(Gltf *gltf, const TdValue *view) {
    const TdValue *buffer = gltf_pick(gltf, "buffers", td_value_find(view, "buffer"));
    TdReader bytes = buffer ? buffer_bytes(gltf, buffer) : (TdReader){0};
    size_t offset = gltf_whole(gltf, view, "byteOffset", 0);
    size_t length = gltf_whole(gltf, view, "byteLength", 0);
    if (bytes.at && offset + length <= bytes.left)
        return (TdReader){bytes.at + offset, length};
    if (view)
        gltf_fail(gltf, view, "buffer view %u reaches past the end of its buffer",
                  gltf_index(gltf, "bufferViews", view));
    return (TdReader){0};
}

// Accessors -----------------------------------------------------------------------------------

typedef struct Layout {
    uint32_t component, width;
    bool normalized, wholes;
} Layout;

static size_t component_size(uint32_t component) {
    if (component == BYTE || component == UNSIGNED_BYTE)
        return 1;
    if (component == SHORT || component == UNSIGNED_SHORT)
        return 2;
    return component == UNSIGNED_INT || component == FLOAT ? 4 : 0;
}

static bool is_unsigned(uint32_t component) {
    return component == UNSIGNED_BYTE || component == UNSIGNED_SHORT || component == UNSIGNED_INT;
}

static void convert(const uint8_t *from, const Layout *layout, void *to) {
    size_t size = component_size(layout->component);
    uint32_t bits = 0;
    memcpy(&bits, from, size);
    if (layout->wholes || layout->component == FLOAT) {
        memcpy(to, &bits, sizeof bits);
        return;
    }
    double value = bits, range = (double)((uint64_t)1 << (8 * size));
    if (!is_unsigned(layout->component)) {
        value -= value >= range / 2 ? range : 0;
        range /= 2;
    }
    float result = layout->normalized ? fmaxf((float)(value / (range - 1)), -1) : (float)value;
    memcpy(to, &result, sizeof result);
}

// Reads `count` elements from where `source` says, into `out` or, by `places`, into some of it.
static void read_elements(Gltf *gltf, const TdValue *source, const Layout *layout, uint32_t count,
                          const uint32_t *places, uint32_t *out) {
    const TdValue *view = gltf_pick(gltf, "bufferViews", td_value_find(source, "bufferView"));
    TdReader bytes = gltf_view(gltf, view);
    uint64_t size = component_size(layout->component), element = size * layout->width;
    uint64_t offset = gltf_whole(gltf, source, "byteOffset", 0);
    uint64_t stride = gltf_whole(gltf, view, "byteStride", 0);
    stride = stride ? stride : element;
    if (!bytes.at || stride < element || offset + stride * (count - 1) + element > bytes.left) {
        gltf_fail(gltf, source, "an accessor of %u elements does not fit its buffer view", count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < layout->width; k++)
            convert(bytes.at + offset + i * stride + k * size, layout,
                    &out[(places ? places[i] : i) * layout->width + k]);
}

static uint32_t *room_for(Gltf *gltf, const TdValue *accessor, uint64_t count) {
    if (!count || count > gltf->budget || count > (uint64_t)4 * TD_MESH_MOST_INDICES) {
        gltf_fail(gltf, accessor, "accessor %u has %s", gltf_index(gltf, "accessors", accessor),
                  count ? "far more elements than the file could hold" : "no elements");
        return NULL;
    }
    gltf->budget -= count;
    uint32_t *room = td_arena_alloc(&gltf->scratch, count * sizeof *room);
    if (!room)
        import_fail(gltf->import, TD_OUT_OF_MEMORY);
    return room;
}

static void apply_sparse(Gltf *gltf, const TdValue *accessor, const Layout *layout,
                         GltfNumbers *numbers) {
    const TdValue *sparse = gltf_object(gltf, accessor, "sparse");
    const TdValue *indices = gltf_object(gltf, sparse, "indices");
    uint32_t count = gltf_whole(gltf, sparse, "count", 0);
    Layout of_indices = {gltf_whole(gltf, indices, "componentType", 0), 1, .wholes = true};
    uint32_t *places = count ? room_for(gltf, accessor, count) : NULL;
    if (!places)
        return;
    if (!is_unsigned(of_indices.component)) {
        gltf_fail(gltf, sparse, "sparse: its indices must be unsigned whole numbers");
        return;
    }
    read_elements(gltf, indices, &of_indices, count, NULL, places);
    for (uint32_t i = 0; !gltf->import->failed && i < count; i++)
        if (places[i] >= numbers->count)
            gltf_fail(gltf, sparse, "sparse: it replaces element %u of %u", places[i],
                      numbers->count);
    if (!gltf->import->failed)
        read_elements(gltf, gltf_object(gltf, sparse, "values"), layout, count, places,
                      numbers->wholes);
}

static uint32_t width_of(const char *type) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    for (uint32_t i = 0; i < TD_COUNT(types); i++)
        if (!strcmp(type, types[i]))
            return i + 1;
    return strcmp(type, "MAT4") != 0 ? 0 : 16;
}

GltfNumbers gltf_numbers(Gltf *gltf, const TdValue *index, GltfWanted wanted) {
    const TdValue *accessor = gltf_pick(gltf, "accessors", index);
    if (!accessor)
        return (GltfNumbers){0};
    const char *type = gltf_text(gltf, accessor, "type", "");
    Layout layout = {gltf_whole(gltf, accessor, "componentType", 0), width_of(type),
                     gltf_flag(gltf, accessor, "normalized"), wanted.wholes};
    GltfNumbers numbers = {gltf_whole(gltf, accessor, "count", 0), layout.width};
    const TdValue *view = gltf_pick(gltf, "bufferViews", td_value_find(accessor, "bufferView"));
    gltf_view(gltf, view); // its buffer adds to the budget
    if (layout.width < wanted.least_width || layout.width > wanted.most_width ||
        !component_size(layout.component) || (wanted.wholes && !is_unsigned(layout.component)))
        gltf_fail(gltf, accessor, "accessor %u (%s of component type %u) cannot serve as %s",
                  gltf_index(gltf, "accessors", accessor), type, layout.component, index->key);
    else if (wanted.count && numbers.count != wanted.count)
        gltf_fail(gltf, index, "%s has %u elements where %u are needed", index->key, numbers.count,
                  wanted.count);
    else if (!gltf->import->failed)
        numbers.wholes = room_for(gltf, accessor, (uint64_t)numbers.count * numbers.width);
    if (numbers.wholes && view)
        read_elements(gltf, accessor, &layout, numbers.count, NULL, numbers.wholes);
    if (numbers.wholes)
        apply_sparse(gltf, accessor, &layout, &numbers);
    return gltf->import->failed ? (GltfNumbers){0} : numbers;
}
