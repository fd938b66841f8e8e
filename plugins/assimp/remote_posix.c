// FBX and OBJ go through assimp in a process of its own, because a damaged file can crash it or
// keep it busy for ever. That process gets the project's files only from here.
#define _GNU_SOURCE
#include "plugins/assimp/import.h"

#include "plugins/assimp/wire.h"
#include "runtime/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Gives 0 or an errno value.
static int spawn(const char *program, int socket, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code)
        return code;
    code = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    for (int stream = STDOUT_FILENO; !code && stream <= STDERR_FILENO; stream++)
        code = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
    if (!code)
        code =
            posix_spawn(child, program, &actions, NULL, (char *const *)TD_NAMES(program), environ);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

// Files often name a place on their author's disk, so its last name is tried nearby as well.
static bool find_nearby(TdAssetLoad *load, const char *path, TdAssetId *id, TdError *error) {
    if (td_asset_load_relative(load, path, id, error) && td_asset_load_find(load, *id, error))
        return true;
    static const char *const folders[] = {"", "textures/", "Textures/"};
    for (size_t i = 0; i < TD_COUNT(folders); i++) {
        char nearby[TD_PATH_SIZE];
        TdError ignored;
        (void)snprintf(nearby, sizeof nearby, "%s%s", folders[i], import_last_name(path));
        if (td_asset_load_relative(load, nearby, id, &ignored) &&
            td_asset_load_find(load, *id, &ignored))
            return true;
    }
    return false;
}

static bool answer(TdAssetLoad *load, int socket, WireKind question, const char *path) {
    TdBuffer bytes = {0};
    TdAssetId id;
    TdError cause;
    bool ok = find_nearby(load, path, &id, &cause);
    if (ok && question == WIRE_READ_FILE)
        ok = td_asset_load_file(load, id, &bytes, &cause);
    else if (ok)
        td_buffer_format(&bytes, "%s", td_names_text(load->names, id));
    bool sent = ok ? !bytes.failed && wire_send(socket, WIRE_BYTES, bytes.bytes, bytes.size)
                   : wire_send(socket, WIRE_FAILURE, cause.message, strlen(cause.message));
    td_buffer_free(&bytes);
    return sent;
}

// Gives the kind of the reader's last message.
static WireKind serve(TdAssetLoad *load, int socket, TdBuffer *message) {
    const char *name = import_last_name(load->path);
    if (!wire_send(socket, WIRE_BYTES, name, strlen(name)) ||
        !wire_send(socket, WIRE_BYTES, load->bytes, load->size))
        return WIRE_CLOSED;
    for (;;) {
        WireKind kind = wire_receive(socket, message);
        if (kind != WIRE_READ_FILE && kind != WIRE_FIND_IMAGE)
            return kind;
        if (!answer(load, socket, kind, td_buffer_text(message)))
            return WIRE_CLOSED;
    }
}

static bool fail_silent_end(int status, TdError *error) {
    if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
        return td_fail(error, READER_PROGRAM " cannot start; is the assimp library installed?");
    bool timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
    return td_fail(error, "the file is damaged: assimp %s; export it again, as glTF if you can",
                   timed_out ? "did not finish reading it" : "crashed while reading it");
}

bool import_remotely(TdAssetLoad *load, const char *folder, TdBuffer *out, TdError *error) {
    char program[TD_PATH_SIZE];
    if (snprintf(program, sizeof program, "%s/" READER_PROGRAM, folder) >= TD_PATH_SIZE ||
        td_file_info(program).kind != TD_FILE_REGULAR)
        return td_fail(error, "FBX and OBJ need plugins/" READER_PROGRAM ", which this engine was "
                              "built without; install assimp and rebuild, or export it as glTF");
    int ends[2], status = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return td_fail(error, "cannot start " READER_PROGRAM ": %s", strerror(errno));
    pid_t child;
    int code = spawn(program, ends[1], &child);
    close(ends[1]);
    TdBuffer message = {0};
    WireKind kind = code ? WIRE_CLOSED : serve(load, ends[0], &message);
    close(ends[0]);
    while (!code && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (code)
        td_fail(error, "cannot start " READER_PROGRAM ": %s", strerror(code));
    else if (message.failed)
        td_fail_memory(error);
    else if (kind == WIRE_BYTES)
        td_buffer_write(out, message.bytes, message.size);
    else if (kind == WIRE_FAILURE)
        td_fail(error, "%s", td_buffer_text(&message));
    else
        fail_silent_end(status, error);
    td_buffer_free(&message);
    return kind == WIRE_BYTES;
}
