// Copying a program or a plugin together with the libraries that it needs.
#include "editor/cli/export/imports.h"
#include "editor/cli/export/job.h"
#include "player/stamp.h"
#include "runtime/base/text.h"

#include <stdlib.h>

enum {
    MOST_BINARY_BYTES = 1 << 30
};

// How the names of the libraries begin that must be the system's own. A graphics driver is loaded
// into the game, so it would be stuck with an older copy of what it shares with it.
static const char *const linux_libraries[] = {
    // The C library
    "ld-linux", "libc.so", "libm.so", "libmvec.so", "libdl.so", "libpthread.so", "librt.so",
    "libresolv.so", "libutil.so", "libanl.so",
    // Graphics drivers, and what every one of them needs
    "libvulkan.so", "libGL", "libEGL", "libOpenGL", "libdrm", "libgbm.so", "libcuda.so",
    "libnvidia", "libstdc++.so", "libgcc_s.so", "libz.so",
    // The desktop and its sound
    "libX", "libxcb", "libwayland-", "libxkbcommon", "libudev.so", "libdbus-1.so", "libpulse",
    "libjack", "libpipewire"};

// The mixer does not load without this one, though it may play through another. The system's own
// copy matches its sound server, so this is put where only runtime/app/backends.c looks.
#define FALLBACK_LIBRARY "libasound.so"

static const char *const windows_libraries[] = {
    "api-ms-",   "advapi32.", "avrt.",     "bcrypt.",   "cfgmgr32.", "comctl32.", "comdlg32.",
    "crypt32.",  "d3d",       "dbghelp.",  "dinput8.",  "dsound.",   "dwmapi.",   "dxgi.",
    "gdi32.",    "hid.",      "imm32.",    "iphlpapi.", "kernel32.", "msvcrt.",   "ntdll.",
    "ole32.",    "oleaut32.", "opengl32.", "psapi.",    "setupapi.", "shell32.",  "shlwapi.",
    "ucrtbase.", "user32.",   "userenv.",  "version.",  "vulkan-1.", "winhttp.",  "winmm.",
    "ws2_32.",   "xinput"};

typedef struct Binary {
    const char *source, *folder;
    TdBuffer bytes;
    TdImports imports;
} Binary;

static bool for_windows(const TdExportJob *job) {
    return job->def->target == TD_EXPORT_WINDOWS;
}

static bool is_systems(TdExportJob *job, const char *name) {
    bool windows = for_windows(job);
    const char *const *starts = windows ? windows_libraries : linux_libraries;
    for (size_t i = 0; i < (windows ? TD_COUNT(windows_libraries) : TD_COUNT(linux_libraries));
         i++) {
        const char *start = td_export_format(job, "%.*s", (int)strlen(starts[i]), name);
        if (windows ? td_text_ends_with(start, starts[i]) : !strcmp(start, starts[i]))
            return true;
    }
    return false;
}

static bool read_binary(TdExportJob *job, const char *source, Binary *binary, TdError *error) {
    const char *slash = strrchr(source, '/');
    *binary = (Binary){source, td_export_format(job, "%.*s", slash ? (int)(slash - source) : 1,
                                                slash ? source : ".")};
    return td_file_read(source, MOST_BINARY_BYTES, &binary->bytes, error) &&
           ((for_windows(job) ? td_pe_imports : td_elf_imports)(&binary->bytes, &job->arena,
                                                                &binary->imports) ||
            td_fail_at(error, source, 0, "is not a 64-bit program or library for %s",
                       TD_EXPORT_TARGET_NAMES[job->def->target]));
}

// Finding a library -----------------------------------------------------------------------------

static bool fits(TdExportJob *job, const Binary *user, const char *path) {
    Binary library = {0};
    bool ok = td_file_info(path).kind == TD_FILE_REGULAR &&
              read_binary(job, path, &library, &(TdError){0}) &&
              library.imports.machine == user->imports.machine;
    td_buffer_free(&library.bytes);
    return ok;
}

static const char *find_in_folders(TdExportJob *job, const Binary *user, const char *folders,
                                   const char *name) {
    for (const char *at = folders; at && *at; at += *at == ':') {
        size_t origin = !strncmp(at, "$ORIGIN", 7) ? 7 : !strncmp(at, "${ORIGIN}", 9) ? 9 : 0;
        size_t length = strcspn(at, ":");
        const char *path = td_export_format(job, "%s%.*s/%s", origin ? user->folder : "",
                                            (int)(length - origin), at + origin, name);
        if (fits(job, user, path))
            return path;
        at += length;
    }
    return NULL;
}

// Whatever its version, the loader's cache holds each library's path as a terminated string. Copies
// for newer processors are passed over, since a player may not have one.
static const char *find_in_cache(TdExportJob *job, const Binary *user, const char *name) {
    TdBuffer cache = {0};
    const char *found = NULL;
    if (td_file_read("/etc/ld.so.cache", MOST_BINARY_BYTES, &cache, &(TdError){0})) {
        const char *at = td_buffer_text(&cache), *end = cache.failed ? at : at + cache.size;
        for (; !found && at < end; at += strlen(at) + 1)
            if (*at == '/' && !strcmp(strrchr(at, '/') + 1, name) && !strstr(at, "hwcaps") &&
                fits(job, user, at))
                found = td_export_format(job, "%s", at);
    }
    td_buffer_free(&cache);
    return found;
}

static const char *find_for_linux(TdExportJob *job, const Binary *user, const char *name) {
    const char *path = find_in_folders(job, user, user->imports.search, name);
    path = path ? path : find_in_folders(job, user, getenv("LD_LIBRARY_PATH"), name);
    path = path ? path : find_in_cache(job, user, name);
    return path ? path : find_in_folders(job, user, "$ORIGIN:/usr/lib64:/usr/lib", name);
}

static const char *find_for_windows(TdExportJob *job, const Binary *user, const char *name) {
    const char *const folders[] = {user->folder, job->runtime};
    for (size_t i = 0; i < TD_COUNT(folders); i++) {
        TdValue names = td_export_list(job, folders[i]);
        for (uint32_t k = 0; k < names.count; k++)
            if (names.items[k].count == strlen(name) &&
                td_text_ends_with(names.items[k].text, name))
                return td_export_format(job, "%s/%s", folders[i], names.items[k].text);
    }
    return NULL;
}

// Copying ---------------------------------------------------------------------------------------

static bool add_library(TdExportJob *job, const Binary *user, const char *name, TdError *error) {
    bool windows = for_windows(job);
    if (strpbrk(name, "/\\\n"))
        return td_fail_at(error, user->source, 0,
                          "needs \"%s\" by its path, which a player will not have; give that "
                          "library an soname, and link again",
                          name);
    if (is_systems(job, name))
        return true;
    const char *source = (windows ? find_for_windows : find_for_linux)(job, user, name);
    if (!source && windows) {
        td_log(&job->def->log, TD_LOG_WARNING,
               "%s: warning: needs %s; unless that is part of Windows, put it beside this file",
               user->source, name);
        return true;
    }
    if (!source)
        return td_fail_at(error, user->source, 0,
                          "needs %s, which is not on this machine; install it", name);
    bool is_fallback = !strncmp(name, FALLBACK_LIBRARY, strlen(FALLBACK_LIBRARY));
    const char *path =
        windows ? strrchr(source, '/') + 1
                : td_export_format(job, "lib/%s%s", is_fallback ? "fallback/" : "", name);
    if (td_staging_has(&job->staging, path))
        return true;
    td_value_add(&job->arena, &job->libraries, path, td_string(source));
    return td_export_binary(job, source, path, error);
}

// A player of another version might misread the pack, or play the game otherwise than it was
// tested.
static bool check_stamp(const Binary *player, TdError *error) {
    static const TdPlayerStamp ours = TD_PLAYER_STAMP;
    TdPlayerStamp theirs = {0};
    const uint8_t *bytes = player->bytes.bytes;
    for (size_t i = 0; !theirs.magic[0] && i + sizeof theirs <= player->bytes.size; i++)
        if (bytes[i] == (uint8_t)ours.magic[0] && !memcmp(bytes + i, ours.magic, sizeof ours.magic))
            memcpy(&theirs, bytes + i, sizeof theirs);
    if (!theirs.magic[0])
        return td_fail_at(error, player->source, 0,
                          "holds no player of Tandem " TD_VERSION
                          "; build it again, around td_player_main");
    return !memcmp(&theirs, &ours, sizeof ours) ||
           td_fail_at(error, player->source, 0,
                      "is from %sTandem %.31s, but this is " TD_VERSION
                      "; build both from the same source",
                      strncmp(theirs.version, ours.version, sizeof ours.version) ? "" : "another ",
                      theirs.version);
}

bool td_export_binary(TdExportJob *job, const char *source, const char *path, TdError *error) {
    bool is_program = !strcmp(path, job->result->program);
    Binary binary = {0};
    bool ok = td_export_step(job, TD_EXPORT_CHECKED, "Copying", path, error) &&
              read_binary(job, source, &binary, error) &&
              (!is_program || check_stamp(&binary, error));
    if (ok && is_program && !for_windows(job) &&
        !strstr(td_export_text(binary.imports.search), "$ORIGIN/lib"))
        ok = td_fail_at(
            error, source, 0,
            "would not find the libraries that ship with it; build it with "
            "tandem_add_game, or link it with -Wl,--disable-new-dtags,-rpath,'$ORIGIN/lib'");
    if (ok && !is_program && !for_windows(job))
        td_elf_drop_search(&binary.bytes);
    if (ok && is_program && for_windows(job))
        td_pe_drop_console(&binary.bytes);
    ok = ok && td_staging_write(&job->staging, path, &binary.bytes, is_program, error);
    td_buffer_free(&binary.bytes);
    for (uint32_t i = 0; ok && i < binary.imports.libraries.count; i++)
        ok = add_library(job, &binary, binary.imports.libraries.items[i].text, error);
    return ok;
}
