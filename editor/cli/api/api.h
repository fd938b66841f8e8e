// What is written from a registry's declarations: the reference, Lua stubs and JSON Schemas.
// Check `out->failed` and `arena->failed` afterwards.
#pragma once

#include "resources/data_format.h"
#include "runtime/game/resource.h"

// Where a project keeps these files.
#define TD_API_FOLDER ".tandem"

typedef struct TdApi {
    const TdRegistry *registry;
    TdArena *arena;
    TdBuffer *out;
    const TdDataFormatDecl *format; // for td_api_write_format_schema
} TdApi;

void td_api_write_reference(const TdApi *api);
void td_api_write_stubs(const TdApi *api);
void td_api_write_project_schema(const TdApi *api);
void td_api_write_scene_schema(const TdApi *api);
void td_api_write_format_schema(const TdApi *api);

bool td_api_write_file(const TdRegistry *registry, void (*write)(const TdApi *api),
                       const char *path, TdError *error);

// Writes them all into a folder, which it makes, with a schema for each registered data format.
bool td_api_write_folder(const TdRegistry *registry, const char *folder, TdError *error);
