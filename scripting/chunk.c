#include "scripting/chunk.h"

#include "runtime/base/text.h"
#include "scripting/graph/graph.h"
#include "scripting/internal.h"

#include <stdio.h>
#include <stdlib.h>

static void *allocate(void *heap, void *block, size_t old_size, size_t new_size) {
    return td_lua_resize(heap, block, old_size, new_size);
}

static int append(lua_State *L, const void *bytes, size_t size, void *user) {
    (void)L;
    TdBuffer *chunk = user;
    td_buffer_write(chunk, bytes, size);
    return chunk->failed;
}

static bool compile(const char *source, size_t size, const char *path, TdBuffer *chunk,
                    TdError *error) {
    lua_State *L = lua_newstate(allocate, NULL);
    if (!L)
        return td_fail_memory(error);
    void *locale = td_locale_enter_c();
    bool ok = td_lua_parse(L, source, size, path, error) &&
              (lua_dump(L, append, chunk, false) == 0 || td_fail_memory(error));
    td_locale_leave(locale);
    lua_close(L);
    return ok;
}

// Graphs ----------------------------------------------------------------------------------------

static const TdChunkLine *origin(const TdChunk *chunk, int64_t line) {
    return line > 0 && line <= chunk->lines.count && chunk->lines.items[line - 1].node
               ? &chunk->lines.items[line - 1]
               : NULL;
}

// Rewrites each "called from PATH:LINE" that has not been already.
static void blame_callers(const TdChunk *chunk, const char *path, TdError *error) {
    char mark[TD_NAME_MOST_BYTES + 16], rest[sizeof error->message];
    const int length = snprintf(mark, sizeof mark, "called from %s:", path);
    for (char *at = error->message; (at = strstr(at, mark)); at++) {
        char *end;
        const TdChunkLine *from = origin(chunk, strtoll(at + length, &end, 10));
        if (!from || *end == ',')
            continue;
        snprintf(rest, sizeof rest, "%s", end);
        *at = 0;
        td_error_append(error, "called from %s:%d, node \"%s\"%s", from->file, from->line,
                        from->node, rest);
    }
}

void td_chunk_blame_nodes(const TdChunk *chunk, const char *path, TdError *error) {
    if (!chunk->lines.count)
        return;
    if (!strcmp(error->file, path) && strncmp(error->message, "node \"", strlen("node \"")) != 0) {
        const TdChunkLine *from = origin(chunk, error->line);
        error->file[0] = 0;
        td_error_locate(error, from ? from->file : path, from ? from->line : 0);
        if (from)
            td_error_prefix(error, "node \"%s\"", from->node);
    }
    blame_callers(chunk, path, error);
}

static bool keep_lines(const TdGraph *graph, TdChunk *chunk, TdError *error) {
    if (!TD_RESIZE(&chunk->lines, NULL, graph->lines.count))
        return td_fail_memory(error);
    for (uint32_t i = 0; i < graph->lines.count; i++) {
        const TdNode *node = graph->lines.items[i];
        if (node)
            chunk->lines.items[i] = (TdChunkLine){
                td_arena_format(&chunk->arena, "%s", node->id + strlen(node->scope)),
                td_arena_format(&chunk->arena, "%s", node->source->file), node->source->line};
    }
    return !chunk->arena.failed || td_fail_memory(error);
}

static bool read_used(void *user, const char *path, TdBuffer *out, TdError *error) {
    TdAssetLoad *asset = user;
    TdAssetId id;
    return td_names_add(asset->names, path, &id, error) &&
           td_asset_load_file(asset, id, out, error);
}

static bool compile_graph(TdAssetLoad *asset, TdChunk *chunk, TdError *error) {
    const TdGraphDef def = {asset->registry, asset->path, read_used, asset};
    TdGraph graph = {0};
    bool ok = td_graph_compile_text(&graph, &def, asset->bytes, asset->size, error) &&
              td_graph_check(&graph, error) && keep_lines(&graph, chunk, error);
    if (ok &&
        !compile(td_buffer_text(&graph.lua), graph.lua.size, asset->path, &chunk->code, error)) {
        td_chunk_blame_nodes(chunk, asset->path, error);
        ok = false;
    }
    td_graph_free(&graph);
    return ok;
}

// The asset type --------------------------------------------------------------------------------

static void unload(void *data) {
    TdChunk *chunk = data;
    td_buffer_free(&chunk->code);
    TD_FREE_ARRAY(&chunk->lines, NULL);
    td_arena_free(&chunk->arena);
    TD_DELETE(NULL, chunk);
}

static bool load(TdAssetLoad *asset, TdError *error) {
    TdChunk *chunk = TD_NEW(NULL, TdChunk);
    if (!chunk)
        return td_fail_memory(error);
    const bool ok =
        td_text_ends_with(asset->path, TD_GRAPH_EXTENSION)
            ? compile_graph(asset, chunk, error)
            : compile((const char *)asset->bytes, asset->size, asset->path, &chunk->code, error);
    if (!ok) {
        unload(chunk);
        return false;
    }
    asset->data = chunk;
    asset->data_size = chunk->code.capacity;
    return true;
}

const TdAssetTypeDecl td_script_asset_type = {
    .name = "script",
    .doc = "A script for entities, as Lua source text or as a node graph; or a Lua module.",
    .extensions = TD_NAMES(".lua", TD_GRAPH_EXTENSION),
    .is_text = true,
    .load = load,
    .unload = unload,
};
