// The container, the document's demands, and its tree of nodes.
#include "plugins/assimp/gltf/gltf.h"

#include "runtime/base/json.h"

enum {
    JSON_CHUNK = 0x4e4f534a,
    BINARY_CHUNK = 0x004e4942,
    FIRST_BUDGET = 1 << 22,
};

// Gives the JSON text.
static TdReader split_binary(Gltf *gltf, TdReader file) {
    size_t size = file.left;
    td_reader_take(&file, 4);
    uint32_t version = td_reader_u32(&file), length = td_reader_u32(&file);
    if (file.failed || length > size)
        gltf_fail(gltf, NULL, "the file is cut short: it has %u of its %u bytes", (unsigned)size,
                  file.failed ? 12 : length);
    else if (version != 2)
        gltf_fail(gltf, NULL, "it is glTF %u, and only version 2 is supported", version);
    file.left = length > 12 && length <= size ? length - 12 : 0;
    TdReader text = {0};
    while (file.left) {
        uint32_t chunk_size = td_reader_u32(&file), type = td_reader_u32(&file);
        TdReader chunk = {td_reader_take(&file, chunk_size), chunk_size};
        if (file.failed)
            gltf_fail(gltf, NULL, "the file is damaged: a chunk reaches past its end");
        else if (type == JSON_CHUNK && !text.at)
            text = chunk;
        else if (type == BINARY_CHUNK && !gltf->chunk.at)
            gltf->chunk = chunk;
    }
    while (text.left && !text.at[text.left - 1]) // some exporters pad with zeros
        text.left--;
    if (!text.left)
        gltf_fail(gltf, NULL, "the file is damaged: it has no JSON chunk");
    return text;
}

static void parse(Gltf *gltf) {
    const TdAssetLoad *load = gltf->import->load;
    TdReader text = {load->bytes, load->size};
    gltf->is_binary = load->size >= 4 && !memcmp(load->bytes, "glTF", 4);
    if (gltf->is_binary)
        text = split_binary(gltf, text);
    TdError cause;
    if (!gltf->import->failed &&
        !td_json_parse(text.at, text.left, load->path, 1, &gltf->arena, &gltf->root, &cause))
        gltf_fail(gltf, &(TdValue){.line = cause.line}, "%s: %s",
                  gltf->is_binary ? "its JSON chunk is damaged" : "it is damaged, or not glTF",
                  cause.message);
    if (gltf->import->failed)
        gltf->root = td_object();
}

static bool is_supported(const char *extension) {
    static const char *const supported[] = {"KHR_materials_emissive_strength",
                                            "KHR_materials_unlit", "KHR_mesh_quantization",
                                            "KHR_texture_transform"};
    for (size_t i = 0; i < TD_COUNT(supported); i++)
        if (!strcmp(extension, supported[i]))
            return true;
    return false;
}

static void check_demands(Gltf *gltf) {
    const TdValue *asset = gltf_object(gltf, &gltf->root, "asset");
    const char *version = gltf_text(gltf, asset, "version", NULL);
    const char *least = gltf_text(gltf, asset, "minVersion", "2.0");
    if (!version)
        gltf_fail(gltf, &gltf->root, "it is not glTF: there is no asset.version");
    else if (strncmp(version, "2.", 2) != 0 || strcmp(least, "2.0") != 0)
        gltf_fail(gltf, asset, "it is glTF %s, and only version 2.0 is supported", version);
    for (int required = 1; required >= 0; required--) {
        const TdValue *names =
            gltf_list(gltf, &gltf->root, required ? "extensionsRequired" : "extensionsUsed");
        for (uint32_t i = 0; i < names->count; i++) {
            const char *name = names->items[i].kind == TD_VALUE_STRING ? names->items[i].text : "?";
            // Blender requires this one of any file with a lamp, and a model's lights are left out.
            if (!strcmp(name, "KHR_lights_punctual"))
                import_remark(gltf->import, TD_LOG_INFO, "its lights (%s) are left out", name);
            else if (!is_supported(name) && required)
                gltf_fail(gltf, &names->items[i],
                          "it requires the extension %s, which is not supported; export it without",
                          name);
            else if (!is_supported(name))
                import_remark(gltf->import, TD_LOG_INFO,
                              "the optional extension %s is not supported, and is ignored", name);
        }
    }
}

// Nodes ---------------------------------------------------------------------------------------

static TdNodePose read_pose(Gltf *gltf, const TdValue *node, const char *name) {
    float m[16] = {0}, t[3] = {0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    if (gltf_floats(gltf, node, "matrix", 16, m)) {
        TdMatrix matrix = {
            {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        return import_pose(gltf->import, &matrix, name);
    }
    gltf_floats(gltf, node, "translation", 3, t);
    gltf_floats(gltf, node, "rotation", 4, r);
    gltf_floats(gltf, node, "scale", 3, s);
    if (r[0] == 0 && r[1] == 0 && r[2] == 0 && r[3] == 0)
        gltf_fail(gltf, node, "node \"%s\" has a rotation of length 0", name);
    return (TdNodePose){{t[0], t[1], t[2]},
                        td_quat_normalize((TdQuat){r[0], r[1], r[2], r[3]}),
                        {s[0], s[1], s[2]}};
}

// The file's nodes, in the order of the draft's.
typedef struct Tree {
    const TdValue *nodes;
    int32_t *parents; // by the file's index
    uint32_t *order, count;
} Tree;

static void find_parents(Gltf *gltf, Tree *tree) {
    for (uint32_t i = 0; i < tree->nodes->count; i++)
        tree->parents[i] = gltf->node_indices[i] = TD_MODEL_NONE;
    for (uint32_t i = 0; i < tree->nodes->count; i++) {
        const TdValue *children = gltf_list(gltf, &tree->nodes->items[i], "children");
        for (uint32_t k = 0; k < children->count; k++) {
            const TdValue *child = gltf_pick_from(gltf, tree->nodes, &children->items[k]);
            if (!child)
                return;
            int32_t *parent = &tree->parents[child - tree->nodes->items];
            if (*parent != TD_MODEL_NONE)
                gltf_fail(gltf, child, "node %d has two parents", (int)(parent - tree->parents));
            *parent = (int32_t)i;
        }
    }
}

static void enter(Gltf *gltf, Tree *tree, const TdValue *node) {
    uint32_t index = node ? (uint32_t)(node - tree->nodes->items) : 0;
    if (node && gltf->node_indices[index] == TD_MODEL_NONE) {
        gltf->node_indices[index] = (int32_t)tree->count;
        tree->order[tree->count++] = index;
    }
}

static void enter_tree(Gltf *gltf, Tree *tree, const TdValue *root) {
    uint32_t next = tree->count;
    enter(gltf, tree, root);
    for (; next < tree->count; next++) {
        const TdValue *children =
            gltf_list(gltf, &tree->nodes->items[tree->order[next]], "children");
        for (uint32_t k = 0; k < children->count; k++)
            enter(gltf, tree, gltf_pick_from(gltf, tree->nodes, &children->items[k]));
    }
}

// Nodes outside the scene stay, since skins and clips may name them, but come last and draw
// nothing. Gives the number of those within.
static uint32_t order_nodes(Gltf *gltf, Tree *tree) {
    const TdValue *scenes = gltf_list(gltf, &gltf->root, "scenes");
    const TdValue *chosen = td_value_find(&gltf->root, "scene");
    TdValue first = td_integer(0);
    const TdValue *scene =
        scenes->count ? gltf_pick_from(gltf, scenes, chosen ? chosen : &first) : NULL;
    const TdValue *roots = gltf_list(gltf, scene, "nodes");
    if (scenes->count > 1)
        import_remark(gltf->import, TD_LOG_INFO, "only the default one of its %u scenes is used",
                      scenes->count);
    for (uint32_t i = 0; i < roots->count; i++) {
        const TdValue *root = gltf_pick_from(gltf, tree->nodes, &roots->items[i]);
        // Some exporters list children too. The bound is for a cycle.
        for (uint32_t up = 0; root && up < tree->nodes->count; up++) {
            int32_t parent = tree->parents[root - tree->nodes->items];
            if (parent == TD_MODEL_NONE || gltf->node_indices[parent] != TD_MODEL_NONE)
                break;
            root = &tree->nodes->items[parent];
        }
        if (root && tree->parents[root - tree->nodes->items] != TD_MODEL_NONE &&
            gltf->node_indices[root - tree->nodes->items] == TD_MODEL_NONE)
            break;
        enter_tree(gltf, tree, root);
    }
    uint32_t shown = tree->count;
    for (uint32_t i = 0; i < tree->nodes->count; i++)
        if (tree->parents[i] == TD_MODEL_NONE)
            enter_tree(gltf, tree, &tree->nodes->items[i]);
    if (tree->count < tree->nodes->count)
        gltf_fail(gltf, tree->nodes, "its nodes are each other's children, in a cycle");
    return scene ? shown : tree->count;
}

static void add_nodes(Gltf *gltf) {
    Tree tree = {gltf_list(gltf, &gltf->root, "nodes")};
    size_t count = tree.nodes->count, buffers = gltf_list(gltf, &gltf->root, "buffers")->count;
    gltf->buffers = td_arena_alloc(&gltf->arena, (buffers + 1) * sizeof *gltf->buffers);
    gltf->node_indices = td_arena_alloc(&gltf->arena, (count + 1) * sizeof *gltf->node_indices);
    tree.parents = td_arena_alloc(&gltf->arena, (count + 1) * sizeof *tree.parents);
    tree.order = td_arena_alloc(&gltf->arena, (count + 1) * sizeof *tree.order);
    if (gltf->arena.failed)
        import_fail(gltf->import, TD_OUT_OF_MEMORY);
    if (count > TD_MODEL_MOST_NODES)
        gltf_fail(gltf, tree.nodes, "it has %u nodes, and the limit is %d", tree.nodes->count,
                  TD_MODEL_MOST_NODES);
    if (gltf->import->failed)
        return;
    find_parents(gltf, &tree);
    uint32_t shown = order_nodes(gltf, &tree);
    for (uint32_t i = 0; !gltf->import->failed && i < tree.count; i++) {
        const TdValue *source = &tree.nodes->items[tree.order[i]];
        int32_t parent = tree.parents[tree.order[i]];
        TdModelNode node = {gltf_name(gltf, "nodes", source, "node"),
                            parent < 0 ? TD_MODEL_NONE : gltf->node_indices[parent]};
        node.rest = read_pose(gltf, source, node.name);
        if (IMPORT_APPEND(gltf->import, nodes, node) && i < shown)
            gltf_add_parts(gltf, source);
    }
    if (!gltf->import->draft.parts.count && gltf_list(gltf, &gltf->root, "meshes")->count)
        import_remark(gltf->import, TD_LOG_WARNING, "its scene shows none of its meshes");
}

void import_gltf(Import *import) {
    Gltf gltf = {.import = import, .budget = FIRST_BUDGET + (uint64_t)import->load->size * 16};
    parse(&gltf);
    check_demands(&gltf);
    add_nodes(&gltf);
    gltf_add_clips(&gltf);
    td_map_free(&gltf.meshes, NULL);
    td_map_free(&gltf.materials, NULL);
    td_map_free(&gltf.images, NULL);
    td_map_free(&gltf.skins, NULL);
    td_arena_free(&gltf.scratch);
    td_arena_free(&gltf.arena);
}
