// `tandem graph`: the Lua that a node graph compiles to.
#include "editor/cli/command.h"
#include "editor/cli/graph_file.h"
#include "editor/cli/holder.h"
#include "resources/project.h"
#include "runtime/base/text.h"

#include <stdio.h>

static int print(const TdHolder *holder, const char *given) {
    TdGraph graph = {0};
    TdError error;
    const bool opened = td_graph_open(&graph, holder->resource, holder->path, &error);
    for (uint32_t i = 0; opened && i < graph.nodes.count; i++) {
        if (!td_node_check(&graph.nodes.items[i], &error)) {
            td_holder_relocate(&error, holder, given);
            td_command_fail(&error);
        }
    }
    // Loading it finds what is wrong inside a Lua node.
    const bool sound = opened && !graph.problem_count;
    TdAsset *asset = sound ? td_holder_load(holder, &error) : NULL;
    if (asset) {
        fputs(td_buffer_text(&graph.lua), stdout);
    } else if (sound || !opened) {
        td_holder_relocate(&error, holder, given);
        td_command_fail(&error);
    }
    const int status = asset ? TD_EXIT_SUCCESS : TD_EXIT_FAULT;
    td_asset_release(asset);
    td_graph_free(&graph);
    return status;
}

static int run(const TdInvocation *invocation) {
    const char *given = invocation->operands[0];
    TdHolder holder;
    TdError error;
    td_error_set(&error, given, 0, "the name of a node graph ends in " TD_GRAPH_EXTENSION);
    if (!td_text_ends_with(given, TD_GRAPH_EXTENSION) || !td_holder_open(&holder, given, &error))
        return td_command_fail(&error);
    const int status = print(&holder, given);
    td_holder_close(&holder);
    return status;
}

const TdCommand td_graph_command = {
    .name = "graph",
    .operands = "FILE",
    .summary = "Print the Lua that a node graph compiles to.",
    .details = "It knows the engine's nodes, and those of the project that holds the file.\n",
    .run = run,
};
