#include "runtime/app/backends.h"

#include "runtime/app/backend_names.h"
#include "runtime/base/file.h"
#include "runtime/base/library.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Backend {
    const char *name;
    char path[TD_PATH_SIZE + 128];
    TdLibraryFunction entry;
} Backend;

static void open_fallback(void *folder, const char *name) {
    char path[2 * TD_PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    (void)td_library_open(path, &(TdError){0});
}

// An exported game has copies of libraries that are better taken from the system, if it has them.
// Once loaded, they serve whatever needs them by name.
static bool open_fallbacks(const char *programs) {
    char folder[TD_PATH_SIZE + 16];
    (void)snprintf(folder, sizeof folder, "%s/lib/fallback", programs);
    return td_folder_list(folder, open_fallback, folder, &(TdError){0});
}

static bool load(Backend *backend, const char *symbol, TdError *error) {
    char folder[TD_PATH_SIZE];
    if (!td_program_folder(folder, error))
        return false;
    (void)snprintf(backend->path, sizeof backend->path, "%s/plugins/%.64s" TD_LIBRARY_SUFFIX,
                   folder, backend->name);
    if (td_file_info(backend->path).kind == TD_FILE_MISSING)
        return td_fail_at(error, backend->path, 0,
                          "the %s back end is missing; keep the plugins folder beside the program",
                          backend->name);
    TdLibrary *library = td_library_open(backend->path, error);
    if (!library && !strcmp(symbol, TD_AUDIO_BACKEND_SYMBOL) && open_fallbacks(folder))
        library = td_library_open(backend->path, error);
    if (!library) {
        td_error_append(error, ". Install what it needs, or run with --headless");
        return false;
    }
    backend->entry = td_library_function(library, symbol);
    if (backend->entry)
        return true;
    td_library_close(library);
    return td_fail_at(error, backend->path, 0, "not a back end of this kind: it lacks %s", symbol);
}

static bool check_version(const Backend *backend, uint32_t found, uint32_t wanted, TdError *error) {
    return found == wanted ||
           td_fail_at(error, backend->path, 0,
                      "built for version %u of its port, but this program has version %u; use the "
                      "plugins that came with it",
                      found, wanted);
}

const TdWindowBackend *td_window_backend_load(const char *name, TdError *error) {
    Backend backend = {name ? name : "glfw"};
    if (!load(&backend, TD_WINDOW_BACKEND_SYMBOL, error))
        return NULL;
    const TdWindowBackend *table = ((const TdWindowBackend *(*)(void))backend.entry)();
    return check_version(&backend, table->version, TD_WINDOW_VERSION, error) ? table : NULL;
}

static const TdGpuBackend *load_gpu(const char *name, TdError *error) {
    Backend backend = {td_gpu_backend_file(name)};
    if (!load(&backend, TD_GPU_BACKEND_SYMBOL, error))
        return NULL;
    const TdGpuBackend *table = ((const TdGpuBackend *(*)(void))backend.entry)();
    return check_version(&backend, table->version, TD_GPU_VERSION, error) ? table : NULL;
}

static TdGpu *open_gpu(const char *name, const TdGpuDef *def, TdError *error) {
    const TdGpuBackend *table = load_gpu(name, error);
    return table ? table->open(def, error) : NULL;
}

static TdGpu *open_direct3d_or_vulkan(const TdGpuDef *def, TdError *error) {
    TdError first;
    TdGpu *gpu = open_gpu("d3d12", def, &first);
    if (gpu)
        return gpu;
    // The two reasons may not fit in one error.
    td_log(&def->log, TD_LOG_WARNING, "drawing with Vulkan instead of Direct3D 12: %s",
           td_error_text(&first, (char[TD_ERROR_TEXT_SIZE]){0}));
    return open_gpu("vulkan", def, error);
}

const TdGpuBackend *td_gpu_backend_load(const char *name, TdError *error) {
    static const TdGpuBackend either = {TD_GPU_VERSION, "d3d12 or vulkan", open_direct3d_or_vulkan};
    name = name ? name : getenv("TANDEM_RENDERER");
    if (name && *name)
        return load_gpu(name, error);
    return strcmp(TD_USUAL_GPU_BACKEND, "d3d12") == 0 ? &either : load_gpu("vulkan", error);
}

const TdAudioBackend *td_audio_backend_load(const char *name, TdError *error) {
    Backend backend = {name ? name : "openal"};
    if (!load(&backend, TD_AUDIO_BACKEND_SYMBOL, error))
        return NULL;
    const TdAudioBackend *table = ((const TdAudioBackend *(*)(void))backend.entry)();
    return check_version(&backend, table->version, TD_AUDIO_VERSION, error) ? table : NULL;
}
