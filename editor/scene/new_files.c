// Making scenes, scripts and prefabs, each after asking for its name.
#include "editor/scene/scenes.h"

static const char new_scene[] = "{\n  \"format\": 1,\n  \"entities\": []\n}\n";

static const char new_script[] = "local Script = {\n"
                                 "  -- Each of these shows in the inspector, and is in `self`.\n"
                                 "  properties = { speed = 100.0 },\n"
                                 "}\n"
                                 "\n"
                                 "function Script:start()\n"
                                 "end\n"
                                 "\n"
                                 "---@param dt number\n"
                                 "function Script:update(dt)\n"
                                 "  local x, y, z = self.entity:position()\n"
                                 "  self.entity:set_position(x + self.speed * dt, y, z)\n"
                                 "end\n"
                                 "\n"
                                 "return Script\n";

static bool create_scene(TdEditor *editor, void *state, const char *name, TdError *error) {
    const char *path = td_editor_create_file(editor, name, TD_SCENE_SUFFIX, new_scene, error);
    if (path)
        td_editor_open_file(editor, path);
    return path != NULL;
}

static const char *write_script(TdEditor *editor, const char *name, TdError *error) {
    const char *path = td_editor_create_file(editor, name, ".lua", new_script, error);
    if (path)
        td_editor_say(editor, TD_LOG_INFO, "Made %s. Double-click it under Assets to write it.",
                      path);
    return path;
}

static bool create_script(TdEditor *editor, void *state, const char *name, TdError *error) {
    return write_script(editor, name, error) != NULL;
}

static bool attach_script(TdEditor *editor, void *state, const char *name, TdError *error) {
    const char *path = write_script(editor, name, error);
    if (!path)
        return false;
    TdValue file = td_string(path);
    TdChange change = {TD_CHANGE_ADD, "script",
                       .value = td_value_with(&editor->frame, NULL, TD_NAMES("file"), &file)};
    return td_edit_components(&td_scene_tab(editor)->stage, &change, error);
}

static bool create_prefab(TdEditor *editor, void *state, const char *name, TdError *error) {
    const char *path = td_editor_file_path(editor, name, TD_SCENE_SUFFIX, error);
    return path && td_edit_make_prefab(&td_scene_tab(editor)->stage, path, error);
}

// The selected entity's id, in the folder of that name if the project has one.
static const char *suggested_name(TdEditor *editor, const char *folder) {
    TdSceneTab *tab = td_scene_tab(editor);
    const TdStageNode *node = tab ? td_stage_node(&tab->stage, td_scene_primary(tab)) : NULL;
    bool exists =
        td_file_info(td_editor_format(editor, "%s/%s", editor->workspace->folder, folder)).kind ==
        TD_FILE_FOLDER;
    return td_editor_format(editor, "%s%s", exists ? folder : "", node ? node->id : "");
}

#define PATH_DOC "Its name, or a path within the project."

static void ask_for_scene(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"New scene", PATH_DOC, "", "Create", create_scene});
}

static void ask_for_script(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"New script", PATH_DOC, "", "Create", create_script});
}

void td_scene_ask_for_script(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"New script", PATH_DOC, suggested_name(editor, "scripts/"),
                                        "Create", attach_script});
}

void td_scene_ask_for_prefab(TdEditor *editor, void *state) {
    td_editor_ask(editor,
                  &(TdQuestion){"Make a prefab", PATH_DOC, suggested_name(editor, "prefabs/"),
                                "Create", create_prefab});
}

static const TdEditorCommand commands[] = {
    {"New scene", "File", TD_ICON_SCENE, ask_for_scene, {TD_KEY_N, TD_MODIFIER_CONTROL}},
    {"New script", "File", TD_ICON_SCRIPT, ask_for_script},
};

TD_EDITOR_MODULE(new_files, .order = -95, .commands = TD_LIST(commands));
