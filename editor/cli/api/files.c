#include "editor/cli/api/api.h"
#include "editor/cli/templates.h"
#include "runtime/base/file.h"

typedef struct ApiFile {
    const char *name;
    void (*write)(const TdApi *api);
} ApiFile;

static void write_test_runner(const TdApi *api) {
    td_buffer_format(api->out, "%s", td_test_runner_source());
}

static const ApiFile files[] = {
    {"reference.md", td_api_write_reference},
    {"tandem.lua", td_api_write_stubs},
    {TD_TEST_RUNNER ".lua", write_test_runner},
    {"project.schema.json", td_api_write_project_schema},
    {"scene.schema.json", td_api_write_scene_schema},
};

static bool write_file(const TdRegistry *registry, const TdDataFormatDecl *format,
                       void (*write)(const TdApi *api), const char *path, TdError *error) {
    TdArena arena = {0};
    TdBuffer text = {0};
    write(&(TdApi){registry, &arena, &text, format});
    bool ok = arena.failed || text.failed ? td_fail_memory(error)
                                          : td_file_write(path, text.bytes, text.size, error);
    td_buffer_free(&text);
    td_arena_free(&arena);
    return ok;
}

bool td_api_write_file(const TdRegistry *registry, void (*write)(const TdApi *api),
                       const char *path, TdError *error) {
    return write_file(registry, NULL, write, path, error);
}

bool td_api_write_folder(const TdRegistry *registry, const char *folder, TdError *error) {
    TdArena arena = {0};
    bool ok = td_folder_make(folder, error);
    for (size_t i = 0; ok && i < TD_COUNT(files); i++) {
        const char *path = td_arena_format(&arena, "%s/%s", folder, files[i].name);
        ok =
            path ? td_api_write_file(registry, files[i].write, path, error) : td_fail_memory(error);
    }
    const TdDataFormatDecl *format;
    for (size_t i = 0; ok && (format = td_registry_at(registry, TD_KIND_DATA_FORMAT, i)); i++) {
        const char *path = td_arena_format(&arena, "%s/%s.schema.json", folder, format->type.name);
        ok = path ? write_file(registry, format, td_api_write_format_schema, path, error)
                  : td_fail_memory(error);
    }
    td_arena_free(&arena);
    return ok;
}
