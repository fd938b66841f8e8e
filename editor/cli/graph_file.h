// Node graphs, for the commands that look inside them.
#pragma once

#include "runtime/game/resource.h"
#include "scripting/graph/graph.h"

// td_graph_compile_text for a file of a game.
bool td_graph_open(TdGraph *graph, const TdGameResource *resource, const char *path,
                   TdError *error);
