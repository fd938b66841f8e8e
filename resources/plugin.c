#include "resources/plugin.h"

#include "resources/assets/files.h"
#include "resources/model_import.h"
#include "resources/plugin_files.h"
#include "runtime/base/disk.h"
#include "runtime/base/text.h"
#include "runtime/base/thread.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_NAME_BYTES = 64,
    MOST_PLUGIN_BYTES = 1 << 30,
    STALE_COPY_SECONDS = 600
};

static bool check_abi(const TdPluginDecl *plugin, TdError *error) {
    if (!plugin)
        return td_fail(error, "its entry point returned nothing");
    return plugin->abi == TD_PLUGIN_ABI ||
           td_fail(error,
                   "it was built for plugin ABI %" PRIu32 ", but this engine has ABI %d; "
                   "rebuild it against Tandem " TD_VERSION,
                   plugin->abi, TD_PLUGIN_ABI);
}

static bool add_declarations(TdRegistry *registry, const TdPluginDecl *plugin, TdError *error) {
    bool ok = td_registry_add(registry, TD_KIND_PLUGIN, plugin->name, plugin, error);
    for (const TdExtensionDecl *const *at = plugin->extensions; ok && at && *at; at++)
        ok = td_registry_add_extension(registry, *at, error);
    for (const TdAssetTypeDecl *const *at = plugin->asset_types; ok && at && *at; at++)
        ok = td_registry_add(registry, TD_KIND_ASSET_TYPE, (*at)->name, *at, error);
    for (const TdGameSystemDecl *const *at = plugin->systems; ok && at && *at; at++)
        ok = td_registry_add_system(registry, *at, error);
    return ok && (!plugin->register_more || plugin->register_more(registry, error));
}

bool td_plugin_register(TdRegistry *registry, const TdPluginDecl *plugin, TdError *error) {
    if (!check_abi(plugin, error))
        return td_fail_within(error, "a plugin of this program");
    return add_declarations(registry, plugin, error) ||
           td_fail_within(error, "plugin \"%s\"", plugin->name);
}

// Finding the file ----------------------------------------------------------------------------

// An entry of "plugins": a name, or a path within the project that ends in one.
typedef struct Entry {
    char path[TD_PROJECT_PATH_SIZE]; // without a suffix
    const char *name;
} Entry;

static bool parse_entry(const TdValue *value, Entry *entry, TdError *error) {
    entry->name = entry->path;
    if (value->kind != TD_VALUE_STRING)
        return td_fail_expected(error, value, "the name of a plugin");
    if (!td_project_path_tidy(value->text, entry->path, error))
        return false;
    if (td_text_ends_with(entry->path, ".so") || td_text_ends_with(entry->path, ".dll"))
        *strrchr(entry->path, '.') = 0;
    const char *slash = strrchr(entry->path, '/');
    entry->name = slash ? slash + 1 : entry->path;
    size_t length = strspn(entry->name, "abcdefghijklmnopqrstuvwxyz"
                                        "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return (length && length < MOST_NAME_BYTES && !entry->name[length]) ||
           td_fail(error, "\"%s\" is not a plugin's name: use up to %d letters, digits and \"_\"",
                   entry->name, MOST_NAME_BYTES - 1);
}

bool td_engine_plugin_folder(size_t index, char folder[TD_PATH_SIZE]) {
    static const char *const beside_program[] = {"plugins", "../plugins"};
    char programs[TD_PATH_SIZE];
    TdError ignored;
    return index < TD_COUNT(beside_program) && td_program_folder(programs, &ignored) &&
           td_path_join(programs, beside_program[index], folder);
}

// The places to look, in order; false past the last.
static bool place(const Entry *entry, const char *project, size_t index, char path[TD_PATH_SIZE]) {
    bool is_path = entry->name != entry->path;
    size_t in_project = !project ? 0 : is_path ? 1 : 2;
    char engine[TD_PATH_SIZE];
    if (index >= in_project && (is_path || !td_engine_plugin_folder(index - in_project, engine)))
        return false;
    return snprintf(path, TD_PATH_SIZE, "%s/%s%s" TD_LIBRARY_SUFFIX,
                    index < in_project ? project : engine,
                    index == 0 && in_project == 2 ? "plugins/" : "", entry->path) < TD_PATH_SIZE;
}

static bool find_file(const Entry *entry, const char *folder, TdPluginFile *file, TdError *error) {
    for (size_t i = 0; place(entry, folder, i, file->path); i++) {
        file->seen = td_file_info(file->path);
        if (file->seen.kind == TD_FILE_REGULAR)
            return true;
    }
    if (entry->name != entry->path)
        return td_fail(error, "the project has no file \"%s" TD_LIBRARY_SUFFIX "\"; build it first",
                       entry->path);
    return td_fail(error,
                   "there is no %s" TD_LIBRARY_SUFFIX " in the project, in its plugins/ folder or "
                   "among the engine's plugins; check the name, or build it first",
                   entry->name);
}

void td_plugins_visit_places(const TdValue *plugins, const char *folder,
                             void (*visit)(void *user, const char *path), void *user) {
    for (uint32_t i = 0; plugins && plugins->kind == TD_VALUE_LIST && i < plugins->count; i++) {
        Entry entry;
        TdError ignored;
        char path[TD_PATH_SIZE];
        if (!parse_entry(&plugins->items[i], &entry, &ignored))
            continue;
        for (size_t k = 0; place(&entry, folder, k, path); k++)
            visit(user, path);
    }
}

// Loading it ----------------------------------------------------------------------------------

static bool remove_copy(const char *path) {
    return !td_disk()->remove(td_disk()->user, path);
}

static void close_file(void *user) {
    TdPluginFile *file = user;
    td_library_close(file->library);
    if (file->copy[0])
        (void)remove_copy(file->copy);
    TD_DELETE(NULL, file);
}

// Windows cannot remove a copy while it is loaded, so a program that is killed leaves one behind.
static void remove_if_stale_copy(void *user, const char *name) {
    const char *original = user, *own = strrchr(original, '/') + 1;
    size_t digits = name[0] == '.' ? strspn(name + 1, "0123456789abcdef") : 0;
    char path[TD_PATH_SIZE];
    if (digits && name[digits + 1] == '-' && !strcmp(name + digits + 2, own) &&
        snprintf(path, sizeof path, "%.*s%s", (int)(own - original), original, name) <
            TD_PATH_SIZE &&
        td_file_info(path).modified / 1000000000 < td_calendar_time() - STALE_COPY_SECONDS)
        (void)remove_copy(path);
}

// Systems hand out the library that is loaded already when asked for the same path again, and a
// library that is overwritten while it runs brings the program down. The copy stands beside the
// original, so that it finds the libraries that it needs in the same way.
static bool make_copy(TdPluginFile *file) {
    const char *name = strrchr(file->path, '/') + 1;
    uint64_t unique = (uint64_t)(td_clock() * 1e9) ^ (uintptr_t)file;
    TdBuffer bytes = {0};
    TdError ignored;
    (void)snprintf(file->copy, sizeof file->copy, "%.*s", (int)(name - file->path), file->path);
    (void)td_folder_list(file->copy, remove_if_stale_copy, file->path, &ignored);
    bool ok = snprintf(file->copy, sizeof file->copy, "%.*s.%" PRIx64 "-%s",
                       (int)(name - file->path), file->path, unique, name) < TD_PATH_SIZE &&
              td_file_read(file->path, MOST_PLUGIN_BYTES, &bytes, &ignored) &&
              td_file_write(file->copy, bytes.bytes, bytes.size, &ignored);
    td_buffer_free(&bytes);
    if (!ok)
        file->copy[0] = 0;
    return ok;
}

static bool open_library(TdPluginFile *file, bool from_copy, TdError *error) {
    // In a folder that cannot be written, such as an installed engine's, nothing is rebuilt either.
    bool copied = from_copy && make_copy(file);
    file->library = td_library_open(copied ? file->copy : file->path, error);
    if (copied && remove_copy(file->copy))
        file->copy[0] = 0;
    if (!file->library)
        (void)snprintf(error->file, sizeof error->file, "%.255s", file->path);
    return file->library != NULL;
}

static const TdPluginDecl *enter(const TdPluginFile *file, const char *name, TdError *error) {
    char symbol[MOST_NAME_BYTES + sizeof "td_plugin_"];
    (void)snprintf(symbol, sizeof symbol, "td_plugin_%.63s", name);
    TdLibraryFunction entry = td_library_function(file->library, symbol);
    if (!entry) {
        td_error_set(error, NULL, 0, "it has no entry point %s; define it with TD_PLUGIN(%s, ...)",
                     symbol, name);
        return NULL;
    }
    const TdPluginDecl *plugin = ((const TdPluginDecl *(*)(void))entry)();
    if (!check_abi(plugin, error))
        return NULL;
    if (plugin->name && !strcmp(plugin->name, name))
        return plugin;
    td_error_set(error, NULL, 0, "its declaration gives it another name");
    return NULL;
}

static bool is_same_file(const char *a, const char *b) {
    char real_a[TD_PATH_SIZE], real_b[TD_PATH_SIZE];
    TdError ignored;
    return td_path_resolve(a, real_a, &ignored) && td_path_resolve(b, real_b, &ignored) &&
           !strcmp(real_a, real_b);
}

static bool load_entry(TdRegistry *registry, const Entry *entry, const char *folder, bool from_copy,
                       TdError *error) {
    const TdPluginFile *loaded = td_registry_find(registry, TD_KIND_PLUGIN_FILE, entry->name, NULL);
    if (!loaded && td_registry_find(registry, TD_KIND_PLUGIN, entry->name, NULL))
        return true; // linked into the program
    if (!strcmp(entry->path, TD_MODEL_IMPORTER))
        return true; // loads by itself, and only when a model has to be cooked
    TdPluginFile found = {0};
    if (!find_file(entry, folder, &found, error))
        return false;
    if (loaded)
        return is_same_file(loaded->path, found.path) ||
               td_fail(error, "the name is taken by %s", loaded->path);

    TdPluginFile *file = TD_NEW(NULL, TdPluginFile);
    if (!file || !td_registry_on_destroy(registry, close_file, file)) {
        TD_DELETE(NULL, file);
        return td_fail_memory(error);
    }
    *file = found;
    const TdPluginDecl *plugin =
        open_library(file, from_copy, error) ? enter(file, entry->name, error) : NULL;
    bool ok = plugin && add_declarations(registry, plugin, error) &&
              td_registry_add(registry, TD_KIND_PLUGIN_FILE, plugin->name, file, error);
    if (!ok)
        td_error_locate(error, file->path, 0);
    return ok;
}

bool td_plugins_load(TdRegistry *registry, const TdValue *plugins, const char *folder,
                     bool from_copies, TdError *error) {
    if (plugins && plugins->kind != TD_VALUE_LIST)
        return td_fail_expected(error, plugins, "a list of plugins");
    for (uint32_t i = 0; plugins && i < plugins->count; i++) {
        const TdValue *value = &plugins->items[i];
        Entry entry;
        bool ok = parse_entry(value, &entry, error) &&
                  (load_entry(registry, &entry, folder, from_copies, error) ||
                   td_fail_within(error, "plugin \"%s\"", entry.name));
        if (!ok) {
            td_error_locate(error, value->file, value->line);
            return false;
        }
    }
    return true;
}
