#include "editor/cli/graph_file.h"

#include "resources/project.h"

static bool read_file(void *assets, const char *path, TdBuffer *out, TdError *error) {
    return td_assets_read(assets, path, out, error);
}

bool td_graph_open(TdGraph *graph, const TdGameResource *resource, const char *path,
                   TdError *error) {
    const TdGraphDef def = {td_resource_registry(resource), path, read_file,
                            td_resource_assets(resource)};
    TdBuffer text = {0};
    const bool ok = read_file(def.user, path, &text, error) &&
                    td_graph_compile_text(graph, &def, td_buffer_text(&text), text.size, error);
    td_buffer_free(&text);
    return ok;
}
