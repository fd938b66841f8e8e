// The picker: the widget of every field of td_scene_reference_type. It opens a scene in an instance
// of its own, where the user clicks the target.
#include "editor/model/stage.h"
#include "editor/play/live.h"

#include <stdio.h>

#define DIALOG "Pick an entity"

enum {
    TEXT_SIZE = 1024
};

typedef struct Picker {
    uint32_t field; // the widget that asked, and gets the answer
    bool opens, answered;
    char scene[TEXT_SIZE], entity[TEXT_SIZE];

    TdGameInstance *instance; // while the dialog is open; NULL if `error` stands in the way
    TdError error;
    TdEntity selected;
    TdViewport viewport;
    EntityList list;
} Picker;

static void drop_scene(TdEditor *editor, void *state) {
    Picker *picker = state;
    td_instance_destroy(picker->instance);
    td_viewport_free(editor, &picker->viewport);
    entity_list_free(&picker->list);
    picker->instance = NULL;
    picker->selected = (TdEntity){0};
    picker->viewport = (TdViewport){.is_free = true, .markers = true};
}

static void open_scene(TdEditor *editor, Picker *picker, const char *path) {
    drop_scene(editor, picker);
    (void)snprintf(picker->scene, sizeof picker->scene, "%s", path);
    picker->instance = td_stage_instance_create(td_workspace_resource(editor->workspace),
                                                picker->scene, &picker->error);
}

static void begin(TdEditor *editor, Picker *picker, const TdValue *value) {
    const char *scene = td_value_text(value, "scene");
    if (!*scene)
        scene = editor->scene ? editor->scene->path
                              : td_resource_start_scene(td_workspace_resource(editor->workspace));
    open_scene(editor, picker, scene);
    if (picker->instance)
        picker->selected = td_scene_find(td_instance_context(picker->instance, "scene")->system,
                                         (TdEntity){0}, td_value_text(value, "entity"));
    picker->opens = true;
}

// The field -----------------------------------------------------------------------------------

static bool takes(const TdField *field) {
    return field->kind == TD_STRUCT && field->type == &td_scene_reference_type;
}

static TdValue reference(TdEditor *editor, const char *scene, const char *entity) {
    TdValue value = td_object();
    td_value_add(&editor->frame, &value, "scene", td_string(td_editor_format(editor, "%s", scene)));
    td_value_add(&editor->frame, &value, "entity",
                 td_string(td_editor_format(editor, "%s", entity)));
    return value;
}

static bool draw_field(const TdFieldContext *context, void *state, const TdField *field,
                       TdValue *value) {
    (void)field;
    Picker *picker = state;
    TdEditor *editor = context->editor;
    const char *scene = td_value_text(value, "scene"), *entity = td_value_text(value, "entity");
    const char *shown =
        !*entity ? "Pick…"
        : *scene ? td_editor_format(editor, "%s in %s", entity, td_editor_file_title(editor, scene))
                 : entity;
    uint32_t id = td_gui_id("Pick");
    float gap = td_gui_scaled(2), width = td_gui_room().x - td_gui_row_height() - gap;
    if (td_gui_tinted_button(td_editor_format(editor, TD_ICON_PICK " %s##Pick", shown),
                             TD_TINT_FIELD, width)) {
        picker->field = id;
        picker->answered = false;
        begin(editor, picker, value);
    }
    td_gui_mark("Pick", td_gui_item_box(), shown);
    td_gui_tip(*entity && *scene ? td_editor_format(editor, "%s in %s", entity, scene)
                                 : "Opens a scene, in which you click the entity");
    td_gui_same_line_gap(gap);
    td_gui_begin_disabled(!*entity && !*scene);
    bool clears = td_gui_icon_button(TD_ICON_CLOSE, "Unlink", false);
    td_gui_end_disabled();
    bool answered = picker->answered && picker->field == id;
    if (answered)
        *value = reference(editor, picker->scene, picker->entity);
    else if (clears)
        *value = reference(editor, "", "");
    picker->answered &= !answered;
    return answered || clears;
}

// The dialog ----------------------------------------------------------------------------------

static void draw_scenes(TdEditor *editor, Picker *picker, TdVec2 size) {
    td_gui_begin_child("Scenes", size, TD_CHILD_PADDED | TD_CHILD_SUNKEN);
    const TdValue *files = &editor->workspace->files;
    const char *folder = "";
    for (uint32_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].text, *slash = strrchr(path, '/');
        if (!td_is_scene_path(path))
            continue;
        const char *own = td_editor_format(editor, "%.*s", slash ? (int)(slash - path) : 0, path);
        if (strcmp(own, folder) != 0)
            td_gui_text(TD_TINT_DIM, TD_ICON_FOLDER " %s", *own ? own : "The project");
        folder = own;
        const char *label = td_editor_format(editor, TD_ICON_SCENE " %s##%s",
                                             td_editor_file_title(editor, path), path);
        if (td_gui_selectable(label, !strcmp(path, picker->scene)))
            open_scene(editor, picker, path);
    }
    td_gui_end_child();
}

// A reference needs an id, so a click on a nameless part means what it is part of.
static TdEntity nearest_named(TdEditor *editor, TdGameInstance *instance, TdEntity entity) {
    const TdScene *scene = td_instance_context(instance, "scene")->system;
    for (TdEntity at = entity; at.index; at = td_scene_parent(scene, at))
        if (*td_entity_path(instance, at, &editor->frame))
            return at;
    return entity;
}

// True on a double click.
static bool draw_view(TdEditor *editor, Picker *picker, TdVec2 size) {
    TdViewport *viewport = &picker->viewport;
    TdGameInstance *instance = picker->instance;
    td_viewport_draw(editor, viewport, "View", instance, size);
    if (!viewport->hovered && !picker->selected.index)
        return false;
    TdEntity under = {0};
    if (viewport->hovered)
        under =
            nearest_named(editor, instance,
                          td_viewport_pick(viewport, instance, td_gui_pointer(), (TdEntity){0}));
    td_gui_push_clip(viewport->box);
    if (under.index) {
        td_viewport_outline(viewport, instance, under, TD_TINT_ACCENT);
        td_gui_tip(entity_title(editor, instance, under));
    }
    if (viewport->clicked)
        picker->selected = under;
    if (picker->selected.index)
        td_viewport_outline(viewport, instance, picker->selected, TD_TINT_WARNING);
    td_gui_pop_clip();
    return under.index && td_entity_equal(under, picker->selected) && td_gui_double_clicked();
}

// True when the dialog is done.
static bool draw_footer(TdEditor *editor, Picker *picker, bool taken) {
    const char *id = picker->instance && picker->selected.index
                         ? td_entity_path(picker->instance, picker->selected, &editor->frame)
                         : "";
    td_gui_align_text();
    if (*id)
        td_gui_text(TD_TINT_TEXT, TD_ICON_LINK " %s in %s", id, picker->scene);
    else if (picker->selected.index)
        td_gui_text(TD_TINT_WARNING, "That entity has no id. Give it one in its scene first.");
    else
        td_gui_text(TD_TINT_DIM, "Choose a scene, then click the target.");
    td_gui_mark("Chosen", td_gui_item_box(), id);
    float width = td_gui_scaled(96);
    td_gui_same_line_right(2 * width + td_gui_scaled(8));
    bool cancels =
        td_gui_tinted_button("Cancel", TD_TINT_RAISED, width) || td_gui_pressed(TD_KEY_ESCAPE);
    td_gui_same_line();
    td_gui_begin_disabled(!*id);
    taken |= td_gui_tinted_button("Link", TD_TINT_CHOSEN, width) || td_gui_pressed(TD_KEY_ENTER);
    td_gui_end_disabled();
    picker->answered = taken && *id;
    (void)snprintf(picker->entity, sizeof picker->entity, "%s", id);
    return cancels || picker->answered;
}

static void draw_dialog(TdEditor *editor, void *state) {
    Picker *picker = state;
    if (picker->opens)
        td_gui_open_popup(DIALOG);
    picker->opens = false;
    TdVec2 size = {fminf(td_gui_scaled(1100), (float)editor->window.width * 0.9f),
                   fminf(td_gui_scaled(640), (float)editor->window.height * 0.85f)};
    if (!td_gui_begin_dialog(DIALOG, size))
        return;
    td_gui_heading(DIALOG);
    TdVec2 room = td_gui_room();
    float side = td_gui_scaled(180), height = room.y - td_gui_row_height() - td_gui_scaled(10);
    draw_scenes(editor, picker, (TdVec2){side, height});
    td_gui_same_line();
    bool taken = false;
    if (picker->instance) {
        taken = draw_view(editor, picker, (TdVec2){room.x - 2 * side - td_gui_scaled(16), height});
        td_gui_same_line();
        td_gui_begin_child("List", (TdVec2){0, height}, TD_CHILD_FIXED);
        taken |= entity_list_draw(editor, &picker->list, picker->instance, &picker->selected);
    } else {
        td_gui_begin_child("Problem", (TdVec2){0, height}, 0);
        problem_draw(&picker->error);
    }
    td_gui_end_child();
    if (draw_footer(editor, picker, taken)) {
        td_gui_close_popup();
        drop_scene(editor, picker);
        td_editor_redraw(editor, 0);
    }
    td_gui_end_popup();
}

static const TdFieldEditor field_editors[] = {{takes, draw_field}};

TD_EDITOR_MODULE(picker, .order = 6, .size = sizeof(Picker),
                 .field_editors = TD_LIST(field_editors), .overlay = draw_dialog,
                 .close = drop_scene);
