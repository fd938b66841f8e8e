// The project's files as the shell shows, opens and makes them.
#include "resources/assets/files.h"
#include "editor/shell/shell.h"
#include "runtime/base/path.h"
#include "runtime/base/process.h"
#include "runtime/base/text.h"
#include "scripting/graph/graph.h"

#include <stdlib.h>

const char *td_editor_file_title(TdEditor *editor, const char *path) {
    const TdAssetTypeDecl *type =
        td_assets_type_of(td_resource_assets(editor->workspace->resource), path);
    const char *name = td_path_name(path);
    size_t length = strlen(name);
    for (const char *const *end = type ? type->extensions : NULL; end && *end; end++)
        if (td_text_ends_with(name, *end) && strlen(name) - strlen(*end) < length)
            length = strlen(name) - strlen(*end);
    return td_editor_format(editor, "%.*s", (int)length, name);
}

const char *td_editor_create_file(TdEditor *editor, const char *name, const char *suffix,
                                  const char *text, TdError *error) {
    const char *path = td_editor_file_path(editor, name, suffix, error);
    return path && td_workspace_create_file(editor->workspace, path, text, error) ? path : NULL;
}

const char *td_editor_file_path(TdEditor *editor, const char *name, const char *suffix,
                                TdError *error) {
    const char *path =
        td_editor_format(editor, "%s%s", name, td_text_ends_with(name, suffix) ? "" : suffix);
    if (strlen(td_path_name(path)) > strlen(suffix))
        return path;
    td_fail(error, "give it a name");
    return NULL;
}

const char *td_editor_file_icon(TdEditor *editor, const char *path) {
    static const char *const icons[][2] = {
        {"scene", TD_ICON_SCENE}, {"script", TD_ICON_SCRIPT}, {"image", TD_ICON_IMAGE},
        {"sound", TD_ICON_SOUND}, {"model", TD_ICON_CUBE},    {"tilemap", TD_ICON_MAP},
        {"font", TD_ICON_TEXT},   {"animator", TD_ICON_PLAY}, {"crowd", TD_ICON_CUBE}};
    const TdAssetTypeDecl *type =
        td_assets_type_of(td_resource_assets(editor->workspace->resource), path);
    if (td_text_ends_with(path, TD_GRAPH_EXTENSION))
        return TD_ICON_GRAPH;
    for (size_t i = 0; type && i < TD_COUNT(icons); i++)
        if (!strcmp(type->name, icons[i][0]))
            return icons[i][1];
    return strcmp(path, TD_PROJECT_FILE) == 0 ? TD_ICON_SETTINGS : TD_ICON_FILE;
}

void td_editor_open_file(TdEditor *editor, const char *path) {
    // A field may hold a name of the manifest, or an alias.
    const char *meant =
        td_assets_resolve(td_resource_assets(editor->workspace->resource), path, &(TdError){0});
    path = meant ? meant : path;
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++)
        if (module->open_file && module->open_file(editor, state, path))
            return;
    td_editor_open_outside(editor, path, 0);
}

// The command that opens a file at a line, as words with {file} and {line} in them.
static const char *outside_command(const TdEditor *editor, bool is_text) {
    static const char *const known[][2] = {
        {"code", "code --goto {file}:{line}"}, {"codium", "codium --goto {file}:{line}"},
        {"zed", "zed {file}:{line}"},          {"subl", "subl {file}:{line}"},
        {"kate", "kate --line {line} {file}"}, {"gedit", "gedit +{line} {file}"},
        {"notepad", "notepad {file}"}};
    const char *chosen = getenv("TANDEM_TEXT_EDITOR");
    chosen = chosen && *chosen ? chosen : td_value_text(&editor->shell->preferences, "text_editor");
    for (size_t i = 0; is_text && !*chosen && i < TD_COUNT(known); i++)
        chosen = td_process_available(known[i][0]) ? known[i][1] : "";
    return is_text && *chosen ? chosen : TD_PROCESS_OPENER " {file}";
}

static const char *fill_in(TdEditor *editor, const char *word, const char *key, const char *value) {
    const char *at = strstr(word, key);
    return at ? td_editor_format(editor, "%.*s%s%s", (int)(at - word), word, value,
                                 at + strlen(key))
              : word;
}

void td_editor_open_outside(TdEditor *editor, const char *path, int line) {
    const char *file = td_path_is_absolute(path)
                           ? path
                           : td_editor_format(editor, "%s/%s", editor->workspace->folder, path);
    const TdAssetTypeDecl *type =
        td_assets_type_of(td_resource_assets(editor->workspace->resource), path);
    bool is_text = (!type || type->is_text) && td_file_info(file).kind != TD_FILE_FOLDER;
    const char *command = outside_command(editor, is_text), *words[32] = {0};
    size_t count = 0;
    for (const char *at = command; *(at += strspn(at, " ")) && count < TD_COUNT(words) - 2;) {
        const char *word = td_editor_format(editor, "%.*s", (int)strcspn(at, " "), at);
        word = fill_in(editor, word, "{line}", td_editor_format(editor, "%d", line ? line : 1));
        words[count++] = fill_in(editor, word, "{file}", file);
        at += strcspn(at, " ");
    }
    if (!strstr(command, "{file}"))
        words[count] = file;
    TdError error;
    if (!td_process_start(words, &error)) {
        td_error_append(&error, ". Name your editor under Edit > Text editor");
        td_editor_report(editor, &error);
    }
}
