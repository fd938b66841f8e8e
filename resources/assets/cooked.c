#include "resources/assets/cooked.h"

#include "resources/assets/files.h"
#include "runtime/base/disk.h"
#include "runtime/base/map.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SIGNATURE "\x89TDCOOK\n"
#define OWN_FOLDER ".tandem/cooked"
#define COOK_AGAIN "; export the game again from its project"

enum {
    FORMAT = 1,
    SIGNATURE_SIZE = sizeof SIGNATURE - 1,
    CHECKED_FROM = SIGNATURE_SIZE + sizeof(uint64_t),
};

bool td_cooked_is(const TdBuffer *file) {
    return file->size >= SIGNATURE_SIZE && !memcmp(file->bytes, SIGNATURE, SIGNATURE_SIZE);
}

void td_cooked_write(const TdAssetTypeDecl *type, TdCooked cooked, TdBuffer *out) {
    size_t start = out->size;
    td_buffer_write(out, SIGNATURE, SIGNATURE_SIZE);
    td_buffer_u64(out, 0);
    td_buffer_u32(out, FORMAT);
    td_buffer_u32(out, type->cook_version);
    td_buffer_u64(out, td_name(type->name));
    td_buffer_u64(out, cooked.recipe.left);
    td_buffer_write(out, cooked.recipe.at, cooked.recipe.left);
    td_buffer_write(out, cooked.payload.at, cooked.payload.left);
    if (out->failed || !out->bytes)
        return;
    uint64_t checksum =
        td_hash(out->bytes + start + CHECKED_FROM, out->size - start - CHECKED_FROM);
    memcpy(out->bytes + start + SIGNATURE_SIZE, &checksum, sizeof checksum);
}

bool td_cooked_read(const TdAssetTypeDecl *type, const TdBuffer *file, TdCooked *cooked,
                    TdError *error) {
    TdReader reader = {file->bytes, file->size};
    td_reader_take(&reader, SIGNATURE_SIZE);
    uint64_t checksum = td_reader_u64(&reader);
    if (reader.failed || !td_cooked_is(file) || checksum != td_hash(reader.at, reader.left))
        return td_fail(error, "the cooked file is damaged (its checksum is wrong)" COOK_AGAIN);
    uint32_t format = td_reader_u32(&reader), version = td_reader_u32(&reader);
    if (format != FORMAT || version != type->cook_version)
        return td_fail(error,
                       "it was cooked in format %" PRIu32 ".%" PRIu32
                       ", and this engine reads %d.%" PRIu32 COOK_AGAIN,
                       format, version, FORMAT, type->cook_version);
    if (td_reader_u64(&reader) != td_name(type->name))
        return td_fail(error, "it was cooked, but not as a file of type %s", type->name);
    size_t size = td_reader_u64(&reader);
    cooked->recipe = (TdReader){td_reader_take(&reader, size), size};
    cooked->payload = reader;
    return !reader.failed || td_fail(error, "the cooked file is cut short" COOK_AGAIN);
}

// The cache -----------------------------------------------------------------------------------

static bool holds_project(const char *root) {
    char path[TD_PATH_SIZE];
    return *root && td_path_join(root, "project.json", path) &&
           td_file_info(path).kind == TD_FILE_REGULAR;
}

// Projects share the user's folder, so there an entry's name depends on the project's place too.
static bool locate(const char *root, const char *path, int place, char folder[TD_PATH_SIZE],
                   char file[TD_PATH_SIZE], TdError *error) {
    char user[TD_PATH_SIZE], name[32];
    if (place && !td_user_data_folder(user, error))
        return false;
    (void)snprintf(name, sizeof name, "%016" PRIx64, td_name(path) + (place ? td_name(root) : 0));
    return (td_path_join(place ? user : root, place ? "tandem/.cooked" : OWN_FOLDER, folder) &&
            td_path_join(folder, name, file)) ||
           td_fail_at(error, root, 0, "the path is too long");
}

bool td_cache_read(const char *root, const char *path, int place, TdBuffer *out) {
    char folder[TD_PATH_SIZE], file[TD_PATH_SIZE];
    TdError ignored;
    return holds_project(root) && locate(root, path, place, folder, file, &ignored) &&
           td_file_info(file).kind == TD_FILE_REGULAR &&
           td_file_read(file, TD_ASSET_MOST_BYTES, out, &ignored);
}

// A project may come from anyone, and a link in it must not steer a write elsewhere.
static bool check_no_link(const char *path, TdError *error) {
    char resolved[TD_PATH_SIZE];
    TdFileKind kind = td_file_info(path).kind;
    return kind == TD_FILE_MISSING ||
           (kind != TD_FILE_OTHER && td_path_resolve(path, resolved, error) &&
            !strcmp(resolved, path)) ||
           td_fail_at(error, path, 0, "is a link or a device; remove it");
}

static bool prepare_project(const char *root, const char *folder, const char *file,
                            TdError *error) {
    char hidden[TD_PATH_SIZE], ignore[TD_PATH_SIZE];
    if (!td_path_join(root, ".tandem", hidden) || !td_path_join(folder, ".gitignore", ignore))
        return td_fail_at(error, root, 0, "the path is too long");
    return check_no_link(hidden, error) && check_no_link(folder, error) &&
           check_no_link(file, error) && td_folder_make(folder, error) &&
           (td_file_info(ignore).kind != TD_FILE_MISSING || td_file_write(ignore, "*\n", 2, error));
}

static bool write_entry(const char *root, const char *path, int place, const TdBuffer *bytes,
                        TdError *error) {
    char folder[TD_PATH_SIZE], file[TD_PATH_SIZE];
    if (!locate(root, path, place, folder, file, error) ||
        !(place ? td_folder_make(folder, error) : prepare_project(root, folder, file, error)))
        return false;
    td_disk_sweep(NULL, folder);
    return td_file_write(file, bytes->bytes, bytes->size, error);
}

typedef struct Sweep {
    char folder[TD_PATH_SIZE];
    TdMap files; // a set of the names of paths
} Sweep;

static void remove_if_orphaned(void *user, const char *name) {
    const Sweep *sweep = user;
    char file[TD_PATH_SIZE];
    if (strlen(name) == 16 && strspn(name, "0123456789abcdef") == 16 &&
        !td_map_find(&sweep->files, strtoull(name, NULL, 16) | 1) &&
        td_path_join(sweep->folder, name, file))
        (void)td_disk()->remove(td_disk()->user, file);
}

void td_cache_sweep(const char *root) {
    Sweep sweep = {0};
    TdArena arena = {0};
    TdValue paths;
    TdError ignored;
    bool ok = holds_project(root) && td_path_join(root, OWN_FOLDER, sweep.folder) &&
              td_file_info(sweep.folder).kind != TD_FILE_MISSING &&
              check_no_link(sweep.folder, &ignored) &&
              td_project_file_list(root, &arena, &paths, &ignored);
    for (uint32_t i = 0; ok && i < paths.count; i++)
        ok = td_map_put(&sweep.files, NULL, td_name(paths.items[i].text) | 1);
    if (ok)
        (void)td_folder_list(sweep.folder, remove_if_orphaned, &sweep, &ignored);
    td_map_free(&sweep.files, NULL);
    td_arena_free(&arena);
}

bool td_cache_write(const char *root, const char *path, const TdBuffer *file, TdError *error) {
    TdError ignored;
    return !holds_project(root) || write_entry(root, path, 0, file, error) ||
           write_entry(root, path, 1, file, &ignored);
}
