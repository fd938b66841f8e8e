// The Assets panel: the project's files by folder, with thumbnails, to drag into scenes and fields.
#include "editor/scene/scenes.h"

#include "editor/scene/file_dialogs.h"
#include "editor/scene/thumbnails.h"
#include "resources/assets/files.h"
#include "runtime/base/path.h"
#include "runtime/base/text.h"

#include <stdio.h>

#define PANEL "Assets"
#define MOVE_FILE "Rename or move"
#define DELETE_FILE "Move to the trash"

typedef struct Assets {
    char folder[1024]; // "" or ending in "/"
    char filter[128];
    char selected[1024]; // a path, with "/" after a folder's
    TdThumbnails thumbnails;
} Assets;

typedef struct Tile {
    const char *path, *name;
    bool is_folder;
} Tile;

// Folders, then files; or with a filter, the files of the whole project that match.
static size_t list_tiles(TdEditor *editor, const Assets *assets, Tile *tiles) {
    const TdValue *files = &editor->workspace->files;
    size_t count = 0, start = strlen(assets->folder);
    for (int pass = assets->filter[0] ? 1 : 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < files->count; i++) {
            const char *path = files->items[i].text, *slash = strrchr(path, '/');
            if (assets->filter[0] ? !td_gui_matches(path, assets->filter)
                                  : strncmp(path, assets->folder, start) != 0)
                continue;
            const char *deeper = assets->filter[0] ? NULL : strchr(path + start, '/');
            if (pass && !deeper)
                tiles[count++] = (Tile){path, slash ? slash + 1 : path};
            int length = deeper ? (int)(deeper - path) : 0;
            if (!pass && deeper &&
                (!count || strncmp(tiles[count - 1].path, path, (size_t)length + 1) != 0))
                tiles[count++] = (Tile){
                    td_editor_format(editor, "%.*s/", length, path),
                    td_editor_format(editor, "%.*s", length - (int)start, path + start), true};
        }
    }
    return count;
}

// A file that is let go on the item is to be moved into `folder`, whose first `length` bytes count.
static void take_drop(TdEditor *editor, const char *folder, int length) {
    const char *dragged = td_gui_dragged(TD_DRAG_ASSET);
    const char *to =
        dragged ? td_editor_format(editor, "%.*s%s", length, folder, td_path_name(dragged)) : NULL;
    if (to && strcmp(to, dragged) != 0 && td_gui_drop(TD_DRAG_ASSET, NULL))
        td_files_ask_to_move(editor, dragged, to);
}

static void draw_path(TdEditor *editor, Assets *assets) {
    if (td_gui_tinted_button(TD_ICON_FOLDER " Project", 0, 0))
        assets->folder[0] = 0;
    take_drop(editor, "", 0);
    for (char *at = assets->folder; *at; at = strchr(at, '/') + 1) {
        td_gui_same_line_gap(0);
        td_gui_text(TD_TINT_DIM, TD_ICON_RIGHT);
        td_gui_same_line_gap(0);
        if (td_gui_tinted_button(td_editor_format(editor, "%.*s##%d", (int)strcspn(at, "/"), at,
                                                  (int)(at - assets->folder)),
                                 0, 0))
            strchr(at, '/')[1] = 0;
        take_drop(editor, assets->folder, (int)(strchr(at, '/') + 1 - assets->folder));
    }
}

static void draw_file_items(TdEditor *editor, Assets *assets, const char *path) {
    TdSceneTab *tab = td_scene_tab(editor);
    if (td_gui_menu_item(TD_ICON_OPEN, "Open", NULL, false, true))
        td_editor_open_file(editor, path);
    if (td_text_ends_with(path, ".json") &&
        td_gui_menu_item(TD_ICON_SCRIPT, "Open as text", NULL, false, true))
        td_editor_open_outside(editor, path, 0);
    if (td_gui_menu_item(TD_ICON_ADD, "Add to the scene", NULL, false,
                         tab && tab->stage.instance) &&
        tab) {
        td_scene_add_asset(editor, tab, path, 0, td_scene_primary(tab), tab->viewport.free.focus);
        assets->selected[0] = 0;
    }
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++)
        if (module->file_menu)
            module->file_menu(editor, state, path);
    td_gui_separator();
}

static void draw_menu(TdEditor *editor, Assets *assets, Tile tile) {
    const char *path = tile.path;
    if (!tile.is_folder)
        draw_file_items(editor, assets, path);
    td_editor_menu_item(editor, MOVE_FILE);
    td_editor_menu_item(editor, DELETE_FILE);
    td_gui_separator();
    if (td_gui_menu_item(TD_ICON_COPY, "Copy the path", NULL, false, true))
        td_gui_set_clipboard(path);
    if (td_gui_menu_item(TD_ICON_FOLDER, "Show its folder", NULL, false, true))
        td_editor_open_outside(
            editor, td_editor_format(editor, "%.*s", (int)(td_path_name(path) - path), path), 0);
}

static void draw_face(TdEditor *editor, Assets *assets, Tile tile, TdGuiBox box) {
    float pad = td_gui_scaled(6), line = td_gui_scaled(18);
    TdGuiBox face = {box.x + pad, box.y + pad, box.width - 2 * pad, box.height - 2 * pad - line};
    const TdGpuTexture *picture = tile.is_folder
                                      ? NULL
                                      : td_thumbnail(editor, &assets->thumbnails, tile.path,
                                                     (TdVec2){face.width, face.height});
    const char *icon = tile.is_folder ? TD_ICON_FOLDER : td_editor_file_icon(editor, tile.path);
    if (picture) {
        td_gui_picture(picture, face);
        td_gui_write((TdVec2){face.x + 2, face.y + face.height - line}, 0xffffffb0,
                     strcmp(icon, TD_ICON_IMAGE) != 0 ? icon : "");
    } else {
        td_gui_push_font(TD_FONT_PICTURE);
        td_gui_write_in(face, 0.5f,
                        tile.is_folder                      ? 0x6b8fc9ff
                        : strcmp(icon, TD_ICON_SCRIPT) == 0 ? 0x7fc29bff
                                                            : TD_TINT_DIM,
                        icon);
        td_gui_pop_font();
    }
    // The picture already says what kind it is.
    const char *title = picture ? td_editor_file_title(editor, tile.path) : tile.name;
    td_gui_push_font(TD_FONT_SMALL);
    td_gui_write_in((TdGuiBox){box.x + 2, face.y + face.height + pad / 2, box.width - 4, line},
                    0.5f, TD_TINT_TEXT, title);
    td_gui_pop_font();
}

static void draw_tile(TdEditor *editor, Assets *assets, Tile tile, TdVec2 size) {
    td_gui_push(tile.path);
    td_gui_hit_area("##tile", size, false);
    TdGuiBox box = td_gui_item_box();
    td_gui_mark(tile.name, box, NULL);
    if (td_gui_activated())
        (void)snprintf(assets->selected, sizeof assets->selected, "%s", tile.path);
    bool selected = !strcmp(assets->selected, tile.path);
    if (td_gui_hovered() || selected)
        td_gui_fill(box, selected ? TD_TINT_CHOSEN : TD_TINT_RAISED, td_gui_scaled(5));
    bool opened = td_gui_hovered() && td_gui_double_clicked();
    if (opened && tile.is_folder)
        (void)snprintf(assets->folder, sizeof assets->folder, "%s",
                       strlen(tile.path) < sizeof assets->folder ? tile.path : "");
    else if (opened)
        td_editor_open_file(editor, tile.path);
    if (tile.is_folder)
        take_drop(editor, tile.path, (int)strlen(tile.path));
    // After a drop, F2 and Delete are meant for the entity that it made.
    else if (td_gui_drag(TD_DRAG_ASSET, tile.path, strlen(tile.path) + 1, tile.name))
        assets->selected[0] = 0;
    td_gui_tip(tile.is_folder ? NULL : tile.path);
    if (td_gui_begin_context_menu("Menu")) {
        draw_menu(editor, assets, tile);
        td_gui_end_popup();
    }
    draw_face(editor, assets, tile, box);
    td_gui_pop();
}

// Keys must not act on a file out of sight, and a folder goes with its last file.
static void keep_to_what_shows(TdEditor *editor, Assets *assets, const Tile *tiles, size_t count) {
    bool shows = false;
    for (size_t i = 0; i < count; i++)
        shows |= !strcmp(tiles[i].path, assets->selected);
    if (!shows)
        assets->selected[0] = 0;
    if (count || assets->filter[0] || !assets->folder[0])
        return;
    *strrchr(assets->folder, '/') = 0;
    assets->folder[td_path_name(assets->folder) - assets->folder] = 0;
    td_editor_redraw(editor, 0);
}

static void draw(TdEditor *editor, void *state) {
    Assets *assets = state;
    float search = fminf(td_gui_scaled(200), td_gui_room().x / 2);
    draw_path(editor, assets);
    td_gui_same_line_right(search + td_gui_row_height() + td_gui_scaled(4));
    td_gui_next_width(search);
    td_gui_search("Search all files", assets->filter, sizeof assets->filter);
    td_gui_same_line_gap(td_gui_scaled(4));
    if (td_gui_icon_button(TD_ICON_ADD, "New", false))
        td_gui_open_popup("New");
    if (td_gui_begin_popup("New")) {
        td_editor_menu_item(editor, "New scene");
        td_editor_menu_item(editor, "New script");
        td_editor_menu_item(editor, "New node graph");
        if (td_gui_menu_item(TD_ICON_FOLDER, "Show this folder, to add files", NULL, false, true))
            td_editor_open_outside(editor, assets->folder, 0);
        td_gui_end_popup();
    }
    Tile *tiles =
        td_arena_alloc(&editor->frame, (editor->workspace->files.count + 1) * sizeof *tiles);
    size_t count = tiles ? list_tiles(editor, assets, tiles) : 0;
    keep_to_what_shows(editor, assets, tiles, count);
    td_gui_begin_child("Files", (TdVec2){0}, 0);
    if (!count && assets->filter[0])
        td_gui_placeholder(TD_ICON_FOLDER, "No file matches");
    TdVec2 size = {td_gui_scaled(100), td_gui_scaled(92)};
    size_t columns = (size_t)fmaxf(1, td_gui_room().x / size.x);
    TdRows rows = td_gui_begin_rows((count + columns - 1) / columns, size.y);
    TdVec2 corner = td_gui_cursor();
    for (size_t i = rows.first * columns; i < rows.end * columns && i < count; i++) {
        size_t row = i / columns - rows.first;
        td_gui_set_cursor(
            (TdVec2){corner.x + size.x * (float)(i % columns), corner.y + size.y * (float)row});
        draw_tile(editor, assets, tiles[i], size);
    }
    td_gui_end_rows(rows);
    td_gui_end_child();
}

static void close_module(TdEditor *editor, void *state) {
    td_thumbnails_free(editor, &((Assets *)state)->thumbnails);
}

// Commands ----------------------------------------------------------------------------------------

static const char *selected_path(TdEditor *editor) {
    const char *path = ((const Assets *)td_editor_state(editor, "assets"))->selected;
    return td_editor_format(editor, "%.*s", (int)strlen(path) - td_text_ends_with(path, "/"), path);
}

static bool has_selection(TdEditor *editor, void *state) {
    const char *path = selected_path(editor);
    return *path && strcmp(path, TD_PROJECT_FILE) != 0 &&
           !strcmp(td_editor_focused_panel(editor), PANEL) &&
           td_editor_panel_visible(editor, PANEL);
}

static void move_selection(TdEditor *editor, void *state) {
    td_files_ask_to_move(editor, selected_path(editor), selected_path(editor));
}

static void delete_selection(TdEditor *editor, void *state) {
    td_files_ask_to_delete(editor, selected_path(editor));
}

static const TdEditorCommand commands[] = {
    {MOVE_FILE,
     "File",
     TD_ICON_EDIT,
     move_selection,
     {TD_KEY_F2},
     .enabled = has_selection,
     .flags = TD_COMMAND_SEPARATED},
    {DELETE_FILE,
     "File",
     TD_ICON_DELETE,
     delete_selection,
     {TD_KEY_DELETE},
     .enabled = has_selection},
};

static const TdPanel panels[] = {{PANEL, TD_ICON_FOLDER, TD_DOCK_BOTTOM, draw}};

// Before the scene's commands, which have the same keys.
TD_EDITOR_MODULE(files, .order = -85, .commands = TD_LIST(commands));
TD_EDITOR_MODULE(assets, .order = -70, .size = sizeof(Assets), .panels = TD_LIST(panels),
                 .close = close_module);
