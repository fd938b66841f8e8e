// The start screen: recent projects, and a folder browser to open or make one in.
#include "editor/shell/shell.h"

#include "resources/assets/files.h"
#include "runtime/base/path.h"
#include "runtime/base/process.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_RECENT = 8
};

void td_shell_note_recent(TdEditor *editor) {
    const TdValue *before = td_editor_recall(editor, "recent");
    TdValue recent = td_list(), folder = td_string(editor->workspace->folder);
    td_value_add(&editor->frame, &recent, NULL, folder);
    for (uint32_t i = 0; before && before->kind == TD_VALUE_LIST && i < before->count; i++)
        if (recent.count < MOST_RECENT && !td_value_equal(&before->items[i], &folder))
            td_value_add(&editor->frame, &recent, NULL, before->items[i]);
    td_editor_remember(editor, "recent", recent);
}

static bool is_project(const char *folder) {
    char file[TD_PATH_SIZE];
    return td_path_join(folder, TD_PROJECT_FILE, file) &&
           td_file_info(file).kind == TD_FILE_REGULAR;
}

static void open_project(TdEditor *editor, const char *folder) {
    (void)snprintf(editor->shell->next_project, TD_PATH_SIZE, "%s", folder);
    td_editor_redraw(editor, 0);
}

// The tool holds the templates, and the writers of the completion files that go with them.
static void create_project(TdEditor *editor) {
    TdStartScreen *start = &editor->shell->start;
    char programs[TD_PATH_SIZE], parent[TD_PATH_SIZE];
    if (!start->name[0] || td_path_name(start->name) != start->name) {
        td_fail(&start->error, "Give the project a name, without a \"/\".");
    } else if (td_program_folder(programs, &start->error) &&
               td_path_resolve(start->folder, parent, &start->error)) {
        const char *folder = td_editor_format(editor, "%s/%s", parent, start->name);
        if (td_process_run(TD_NAMES(td_editor_format(editor, "%s/tandem", programs), "new", folder),
                           &start->error))
            open_project(editor, folder);
    }
}

// The browser -------------------------------------------------------------------------------------

static void add_folder(void *user, const char *name) {
    TdStartScreen *start = user;
    char path[TD_PATH_SIZE];
    if (name[0] == '.' || !td_path_join(start->folder, name, path) ||
        td_file_info(path).kind != TD_FILE_FOLDER)
        return;
    const char *key = td_arena_text(&start->listing, name, strlen(name));
    if (key)
        td_value_add(&start->listing, &start->folders, key, td_boolean(is_project(path)));
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const TdValue *)a)->key, ((const TdValue *)b)->key);
}

static void list_folders(TdStartScreen *start) {
    if (start->listed == td_name(start->folder))
        return;
    start->listed = td_name(start->folder);
    td_arena_reset(&start->listing);
    start->folders = td_object();
    (void)td_folder_list(start->folder, add_folder, start, &(TdError){0});
    if (start->folders.count)
        qsort(start->folders.items, start->folders.count, sizeof(TdValue), compare_keys);
}

static void enter(TdStartScreen *start, const char *name) {
    char path[TD_PATH_SIZE], resolved[TD_PATH_SIZE];
    if (td_path_join(start->folder, name, path) && td_path_resolve(path, resolved, &(TdError){0}))
        memcpy(start->folder, resolved, sizeof resolved);
}

static void draw_browser(TdEditor *editor, float below) {
    TdStartScreen *start = &editor->shell->start;
    if (td_gui_icon_button(TD_ICON_ARROW_UP, "Parent folder", false))
        enter(start, "..");
    td_gui_same_line();
    td_gui_next_width(-1);
    if (td_gui_input("##Folder", NULL, start->folder, sizeof start->folder,
                     TD_TEXT_ENTER | TD_TEXT_SELECT) &&
        !start->creating && is_project(start->folder))
        open_project(editor, start->folder);
    list_folders(start);
    td_gui_begin_child("Folders", (TdVec2){0, -below}, TD_CHILD_PADDED | TD_CHILD_SUNKEN);
    for (uint32_t i = 0; i < start->folders.count; i++) {
        const TdValue *folder = &start->folders.items[i];
        const char *icon = folder->boolean ? TD_ICON_GAMEPAD : TD_ICON_FOLDER;
        if (!td_gui_selectable(td_editor_format(editor, "%s  %s", icon, folder->key), false))
            continue;
        if (folder->boolean && !start->creating)
            open_project(editor, td_editor_format(editor, "%s/%s", start->folder, folder->key));
        else
            enter(start, folder->key);
    }
    td_gui_end_child();
}

static void draw_chooser(TdEditor *editor) {
    TdStartScreen *start = &editor->shell->start;
    float half = floorf((td_gui_room().x - td_gui_scaled(6)) / 2), button = td_gui_scaled(110);
    if (td_gui_tinted_button(TD_ICON_ADD " New project",
                             start->creating ? TD_TINT_CHOSEN : TD_TINT_RAISED, half))
        start->creating = true;
    td_gui_same_line();
    if (td_gui_tinted_button(TD_ICON_FOLDER " Open a project",
                             start->creating ? TD_TINT_RAISED : TD_TINT_CHOSEN, half))
        start->creating = false;
    td_gui_space(0, td_gui_scaled(2));
    draw_browser(editor, td_gui_row_height() + td_gui_scaled(6));
    if (start->creating) {
        td_gui_next_width(-button - td_gui_scaled(6));
        bool entered = td_gui_input("##Name", "Name of the new project", start->name,
                                    sizeof start->name, TD_TEXT_ENTER | TD_TEXT_SELECT);
        td_gui_same_line();
        if (td_gui_tinted_button("Create", 0x3a70c4ff, button) || entered)
            create_project(editor);
        return;
    }
    td_gui_align_text();
    td_gui_text(TD_TINT_DIM, "Click a project to open it.");
    td_gui_same_line_right(button);
    td_gui_begin_disabled(!is_project(start->folder));
    if (td_gui_tinted_button("Open", 0x3a70c4ff, button))
        open_project(editor, start->folder);
    td_gui_end_disabled();
}

// The screen --------------------------------------------------------------------------------------

static void draw_recent(TdEditor *editor) {
    const TdValue *recent = td_editor_recall(editor, "recent");
    float pad = td_gui_scaled(8), line = td_gui_line_height();
    int shown = 0;
    td_gui_align_text();
    td_gui_text(TD_TINT_DIM, "Recent projects");
    for (uint32_t i = 0; recent && recent->kind == TD_VALUE_LIST && i < recent->count; i++) {
        const char *folder = recent->items[i].kind == TD_VALUE_STRING ? recent->items[i].text : "";
        if (!strchr(folder, '/') || !is_project(folder))
            continue;
        shown++;
        if (td_gui_hit_area(folder, (TdVec2){td_gui_room().x, 2 * (line + pad)}, false))
            open_project(editor, folder);
        TdGuiBox box = td_gui_item_box();
        td_gui_fill(box, td_gui_hovered() ? TD_TINT_HOVER : TD_TINT_RAISED, td_gui_scaled(5));
        box = (TdGuiBox){box.x + pad * 1.5f, box.y + pad, box.width - 3 * pad, line};
        td_gui_push_font(TD_FONT_BOLD);
        td_gui_write_in(box, 0, TD_TINT_TEXT, strrchr(folder, '/') + 1);
        td_gui_pop_font();
        box.y += line + 1;
        td_gui_push_font(TD_FONT_SMALL);
        td_gui_write_in(box, 0, TD_TINT_DIM, folder);
        td_gui_pop_font();
    }
    if (!shown)
        td_gui_placeholder(TD_ICON_FOLDER, "None yet");
}

// Two panes side by side, each with the same game at another moment.
static void draw_emblem(TdVec2 at) {
    float side = td_gui_scaled(30), gap = td_gui_scaled(5);
    for (int i = 0; i < 2; i++) {
        TdGuiBox pane = {at.x + (float)i * (side + gap), at.y, side, side * 1.5f};
        td_gui_fill(pane, i ? TD_TINT_WARNING : TD_TINT_ACCENT, td_gui_scaled(7));
        td_gui_circle((TdVec2){pane.x + side / 2, pane.y + side * (i ? 0.45f : 1.05f)}, side / 5,
                      TD_TINT_FRAME, 0);
    }
}

void td_shell_draw_start(TdEditor *editor, TdVec2 size) {
    TdStartScreen *start = &editor->shell->start;
    if (!start->listed) {
        start->creating = !td_editor_recall(editor, "recent");
        (void)td_path_resolve(".", start->folder, &start->error);
    }
    float width = fminf(size.x - 20, td_gui_scaled(820)), head = td_gui_scaled(76);
    float height = fminf(size.y - 2 * head, td_gui_scaled(440)), left = floorf(width * 0.4f);
    TdVec2 at = {floorf((size.x - width) / 2), floorf((size.y - height) / 2) + head / 4};
    draw_emblem((TdVec2){at.x, at.y - head});
    td_gui_push_font(TD_FONT_TITLE);
    td_gui_write((TdVec2){at.x + td_gui_scaled(82), at.y - head - td_gui_scaled(5)}, TD_TINT_TEXT,
                 "Tandem");
    td_gui_pop_font();
    td_gui_write((TdVec2){at.x + td_gui_scaled(83), at.y - head + td_gui_scaled(30)}, TD_TINT_DIM,
                 "Version " TD_VERSION);
    td_gui_begin_panel("Recent", (TdGuiBox){at.x, at.y, left - td_gui_scaled(6), height},
                       TD_TINT_PANEL, TD_CHILD_PADDED);
    draw_recent(editor);
    td_gui_end_child();
    td_gui_begin_panel("Start", (TdGuiBox){at.x + left, at.y, width - left, height}, TD_TINT_PANEL,
                       TD_CHILD_PADDED);
    draw_chooser(editor);
    td_gui_end_child();
    if (start->error.message[0]) {
        td_gui_begin_panel("Error", (TdGuiBox){at.x, at.y + height + td_gui_scaled(6), width, head},
                           0, 0);
        td_gui_notice(TD_TINT_ERROR, td_error_text(&start->error, (char[TD_ERROR_TEXT_SIZE]){0}));
        td_gui_end_child();
    }
}
