// The Entities panel: the scene as a tree. Only the rows that show cost more than a few bytes'
// work.
#include "editor/scene/scenes.h"

#include <stdio.h>

typedef struct Row {
    uint32_t node, depth;
} Row;

// An edit may free the nodes, so those that rows ask for wait until all are drawn.
typedef struct Tree {
    TdEditor *editor;
    TdScenes *scenes;
    TdSceneTab *tab;
    TdSelection *selection;
    Row *rows;
    uint32_t count;
    float pitch;
    bool moved, renamed, opens_menu;
    TdItem parent, before, target;
    const char *dropped;
} Tree;

static const TdStageNode *node_at(const Tree *tree, uint32_t row) {
    return &tree->tab->stage.nodes.items[tree->rows[row].node];
}

// The insides of a prefab's copy start folded.
static bool is_open(const TdSceneTab *tab, const TdStageNode *node) {
    return node->is_copy == (td_map_find(&tab->folded, node->item) != NULL);
}

static void set_open(TdSceneTab *tab, const TdStageNode *node, bool open) {
    if (open == node->is_copy)
        (void)td_map_put(&tab->folded, NULL, node->item);
    else
        td_map_remove(&tab->folded, node->item);
}

// An entity without an id goes by its prefab, its picture or its last component.
static const char *label_of(Tree *tree, const TdStageNode *node) {
    if (node->id[0])
        return node->id;
    const char *prefab =
        node->scope ? "" : td_value_text(td_edit_entry(&tree->tab->stage, node), "prefab");
    if (*prefab)
        return td_editor_file_title(tree->editor, prefab);
    const char *image = td_value_text(td_value_find(node->components, "sprite"), "image");
    if (*image)
        return td_editor_file_title(tree->editor, image);
    return node->components->count ? node->components->items[node->components->count - 1].key
                                   : "entity";
}

// "has:NAME" finds those with a component.
static bool matches(Tree *tree, const TdStageNode *node) {
    const char *filter = tree->tab->filter;
    if (strncmp(filter, "has:", 4) != 0)
        return td_gui_matches(label_of(tree, node), filter);
    for (uint32_t i = 0; i < node->components->count; i++)
        if (td_gui_matches(node->components->items[i].key, filter + 4))
            return true;
    return false;
}

static void list_rows(Tree *tree) {
    const TdStage *stage = &tree->tab->stage;
    const TdStageNode *nodes = stage->nodes.items;
    tree->rows = td_arena_alloc(&tree->editor->frame, (stage->nodes.count + 1) * sizeof(Row));
    for (uint32_t i = 0; tree->rows && tree->tab->filter[0] && i < stage->nodes.count; i++)
        if (matches(tree, &nodes[i]))
            tree->rows[tree->count++] = (Row){i};
    for (uint32_t link = tree->rows && !tree->tab->filter[0] ? stage->first_root : 0, depth = 0;
         link;) {
        tree->rows[tree->count++] = (Row){link - 1, depth};
        if (nodes[link - 1].first_child && is_open(tree->tab, &nodes[link - 1])) {
            link = nodes[link - 1].first_child;
            depth++;
            continue;
        }
        for (; link && !nodes[link - 1].next_sibling; depth--)
            link = nodes[link - 1].parent;
        link = link ? nodes[link - 1].next_sibling : 0;
    }
}

static int64_t row_of(const Tree *tree, TdItem item) {
    for (uint32_t i = 0; i < tree->count; i++)
        if (node_at(tree, i)->item == item)
            return i;
    return -1;
}

// Selecting ---------------------------------------------------------------------------------------

static void select_row(Tree *tree, uint32_t row) {
    TdItem item = node_at(tree, row)->item;
    int64_t from = td_gui_modifiers() & TD_MODIFIER_SHIFT ? row_of(tree, tree->scenes->anchor) : -1;
    if (from >= 0) {
        tree->selection->count = 0;
        for (int64_t step = from <= row ? 1 : -1; from != row + step; from += step)
            (void)TD_APPEND(tree->selection, NULL, node_at(tree, (uint32_t)from)->item);
        return;
    }
    if (td_gui_modifiers() & TD_MODIFIER_CONTROL)
        td_selection_toggle(tree->selection, item);
    else
        td_selection_set(tree->selection, item);
    tree->scenes->anchor = item;
}

static void follow_keys(Tree *tree) {
    if (strcmp(td_editor_focused_panel(tree->editor), "Entities") != 0 || td_gui_typing() ||
        td_gui_any_popup() || !tree->count)
        return;
    int step = td_gui_pressed(TD_KEY_DOWN) - td_gui_pressed(TD_KEY_UP);
    bool left = td_gui_pressed(TD_KEY_LEFT), right = td_gui_pressed(TD_KEY_RIGHT);
    int64_t row = step || left || right ? row_of(tree, td_scene_primary(tree->tab)) : -1;
    if (step && row + step >= 0 && row + step < tree->count)
        select_row(tree, (uint32_t)(row + step));
    const TdStageNode *node = row >= 0 ? node_at(tree, (uint32_t)row) : NULL;
    if (node && left && node->parent && !(node->first_child && is_open(tree->tab, node)))
        td_selection_set(tree->selection, tree->tab->stage.nodes.items[node->parent - 1].item);
    else if (node && (left || right))
        set_open(tree->tab, node, right);
}

// Rows --------------------------------------------------------------------------------------------

// Near a row's upper or lower edge a drop goes beside it, and otherwise under it.
static void take_drops(Tree *tree, const TdStageNode *node, TdGuiBox box) {
    const TdStageNode *nodes = tree->tab->stage.nodes.items;
    const char *asset = td_gui_drop(TD_DRAG_ASSET, NULL);
    if (asset) {
        tree->dropped = td_editor_format(tree->editor, "%s", asset);
        tree->parent = tree->target = node->item;
    }
    bool over, dropped = td_gui_drop(TD_DRAG_ENTITY, &over) != NULL;
    if (!over || tree->scenes->dragged == node->item)
        return;
    float part = (td_gui_pointer().y - box.y) / box.height;
    bool above =
        part<0.25f, below = part> 0.75f && !(node->first_child && is_open(tree->tab, node));
    if (above || below)
        td_gui_fill((TdGuiBox){box.x, (above ? box.y : box.y + box.height) - 1, box.width, 2},
                    TD_TINT_ACCENT, 0);
    else
        td_gui_outline(box, TD_TINT_ACCENT, td_gui_scaled(4), 1);
    if (!dropped)
        return;
    tree->moved = true;
    tree->parent = !above && !below ? node->item : node->parent ? nodes[node->parent - 1].item : 0;
    tree->before = above                         ? node->item
                   : below && node->next_sibling ? nodes[node->next_sibling - 1].item
                                                 : 0;
}

static void draw_name_field(Tree *tree, const TdStageNode *node, TdGuiBox box) {
    TdScenes *scenes = tree->scenes;
    td_gui_set_cursor((TdVec2){box.x - td_gui_scaled(5), box.y});
    if (scenes->renaming_begins) {
        (void)snprintf(scenes->name, sizeof scenes->name, "%s", node->id);
        td_gui_focus_next();
    }
    td_gui_next_width(-1);
    td_gui_input("##name", NULL, scenes->name, sizeof scenes->name,
                 TD_TEXT_SELECT | TD_TEXT_FINISHED);
    tree->renamed = td_gui_deactivated();
    scenes->renaming_begins = false;
}

static void draw_row(Tree *tree, uint32_t row) {
    TdStage *stage = &tree->tab->stage;
    const TdStageNode *node = node_at(tree, row);
    const char *label = label_of(tree, node);
    bool selected = td_selection_has(tree->selection, node->item);
    bool renaming = tree->scenes->renaming == node->item;
    td_gui_push_number((int64_t)node->item);
    bool clicked = td_gui_hit_area("##row", (TdVec2){td_gui_room().x, tree->pitch}, renaming);
    TdGuiBox box = td_gui_item_box();
    float side = td_gui_scaled(18);
    TdGuiBox arrow = {box.x + td_gui_scaled(14) * (float)tree->rows[row].depth, box.y, side,
                      box.height};
    bool folds = node->first_child && !tree->tab->filter[0];
    bool on_arrow = folds && td_gui_box_holds(arrow, td_gui_pointer());
    td_gui_mark(label, box, selected ? "selected" : "");
    td_gui_mark(td_editor_format(tree->editor, "%s/arrow", label), arrow, NULL);
    if (selected || td_gui_hovered())
        td_gui_fill(box, selected ? TD_TINT_CHOSEN : TD_TINT_RAISED, td_gui_scaled(4));
    if (clicked && on_arrow)
        set_open(tree->tab, node, !is_open(tree->tab, node));
    else if (clicked && !td_gui_dragging(TD_MOUSE_LEFT))
        select_row(tree, row);
    if (td_gui_hovered() && td_gui_double_clicked() && !on_arrow)
        td_editor_run(tree->editor, "Frame the selection");
    if (td_gui_hovered() && td_gui_released(TD_MOUSE_RIGHT)) {
        if (!selected)
            td_selection_set(tree->selection, node->item);
        tree->opens_menu = true;
    }
    // Dragging does not select, or the inspector would lose the field that it is meant for.
    const char *path =
        td_gui_active() ? td_stage_path(stage, node, false, &tree->editor->frame) : NULL;
    if (td_gui_drag(TD_DRAG_ENTITY, path ? path : "", path ? strlen(path) + 1 : 1, label))
        tree->scenes->dragged = node->item;
    take_drops(tree, node, box);

    if (folds)
        td_gui_write_in(arrow, 0.5f, TD_TINT_DIM,
                        is_open(tree->tab, node) ? TD_ICON_DOWN : TD_ICON_RIGHT);
    TdTint tint = node->is_copy ? 0x8dbcffff
                  : node->scope ? 0x7d9bc7ff
                  : node->id[0] ? TD_TINT_TEXT
                                : TD_TINT_LABEL;
    td_gui_write_in((TdGuiBox){arrow.x + side, box.y, side, box.height}, 0,
                    node->is_copy || node->scope ? tint : TD_TINT_LABEL,
                    node->is_copy ? TD_ICON_PREFAB
                                  : td_entity_icon(stage->instance, td_stage_entity(stage, node)));
    TdGuiBox words = {arrow.x + 2 * side + td_gui_scaled(4), box.y, 0, box.height};
    words.width = box.x + box.width - words.x - (node->has_problem ? side : 0);
    if (renaming)
        draw_name_field(tree, node, words);
    else
        td_gui_write_in(words, 0, tint, label);
    if (node->has_problem)
        td_gui_write_in((TdGuiBox){box.x, box.y, box.width - td_gui_scaled(4), box.height}, 1,
                        TD_TINT_ERROR, TD_ICON_ERROR);
    td_gui_set_cursor((TdVec2){box.x, box.y + box.height});
    td_gui_pop();
}

static void draw_rows(Tree *tree) {
    TdStage *stage = &tree->tab->stage;
    TdItem primary = td_scene_primary(tree->tab);
    const TdStageNode *reveal =
        primary != tree->scenes->revealed ? td_stage_node(stage, primary) : NULL;
    for (uint32_t above = reveal ? reveal->parent : 0; above;
         above = stage->nodes.items[above - 1].parent)
        set_open(tree->tab, &stage->nodes.items[above - 1], true);
    list_rows(tree);
    follow_keys(tree);
    td_gui_begin_child("rows", (TdVec2){0}, 0);
    float top = reveal ? (float)row_of(tree, primary) * tree->pitch : -1,
          height = td_gui_area().height;
    if (top >= 0 && (top < td_gui_scroll() || top + tree->pitch > td_gui_scroll() + height))
        td_gui_set_scroll(top - height / 2);
    tree->scenes->revealed = primary;
    td_gui_push_spacing(0, 0);
    TdRows rows = td_gui_begin_rows(tree->count, tree->pitch);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_row(tree, (uint32_t)i);
    td_gui_end_rows(rows);
    if (!stage->nodes.count)
        td_gui_placeholder(TD_ICON_TREE, "Press + to add an entity");
    else if (!tree->count)
        td_gui_placeholder(TD_ICON_SEARCH, "No entity matches");
    if (td_gui_hit_area("Below", (TdVec2){td_gui_room().x, fmaxf(td_gui_room().y, tree->pitch)},
                        false))
        tree->selection->count = 0;
    if (td_gui_hovered() && td_gui_released(TD_MOUSE_RIGHT)) {
        tree->selection->count = 0;
        tree->opens_menu = true;
    }
    tree->moved |= td_gui_drop(TD_DRAG_ENTITY, &(bool){0}) != NULL;
    const char *asset = td_gui_drop(TD_DRAG_ASSET, NULL);
    tree->dropped = asset ? td_editor_format(tree->editor, "%s", asset) : tree->dropped;
    td_gui_pop_spacing();
    td_gui_end_child();
}

static void make_edits(Tree *tree) {
    TdScenes *scenes = tree->scenes;
    TdStage *stage = &tree->tab->stage;
    TdError error;
    if (tree->renamed) {
        if (!td_gui_pressed(TD_KEY_ESCAPE))
            td_scene_did(tree->editor,
                         td_edit_rename(stage, scenes->renaming, scenes->name, &error), &error);
        scenes->renaming = 0;
    } else if (tree->moved) {
        if (!td_selection_has(tree->selection, scenes->dragged))
            td_selection_set(tree->selection, scenes->dragged);
        td_scene_did(tree->editor, td_edit_reparent(stage, tree->parent, tree->before, &error),
                     &error);
        scenes->revealed = 0;
    } else if (tree->dropped) {
        td_scene_add_asset(tree->editor, tree->tab, tree->dropped, tree->parent, tree->target,
                           (TdVec3){0});
    }
}

void td_scene_draw_tree(TdEditor *editor, void *state) {
    TdScenes *scenes = state;
    TdSceneTab *tab = td_scene_tab(editor);
    if (!tab || !tab->stage.instance) {
        td_gui_placeholder(TD_ICON_TREE, tab ? "This scene does not load" : "No scene is open");
        return;
    }
    if (td_gui_area_hovered() && (td_gui_pressed(TD_MOUSE_LEFT) || td_gui_pressed(TD_MOUSE_RIGHT)))
        editor->document = editor->scene;
    if (scenes->focus_search)
        td_gui_focus_next();
    scenes->focus_search = false;
    td_gui_next_width(-td_gui_row_height() - td_gui_scaled(4));
    td_gui_search("Search", tab->filter, sizeof tab->filter);
    td_gui_tip("Finds entities by id. \"has:sprite\" finds those with a component.");
    td_gui_same_line_gap(td_gui_scaled(4));
    if (td_gui_icon_button(TD_ICON_ADD, "Add", false))
        td_gui_open_popup("Add");
    Tree tree = {editor, scenes, tab, &editor->scene->selection, .pitch = td_gui_row_height()};
    draw_rows(&tree);
    make_edits(&tree);
    if (tree.opens_menu)
        td_gui_open_popup("Menu");
    if (td_gui_begin_popup("Add")) {
        td_scene_add_menu(editor, tab, 0, tab->viewport.free.focus);
        td_gui_end_popup();
    }
    if (td_gui_begin_popup("Menu")) {
        if (td_gui_begin_menu(td_scene_primary(tab) ? "Add a child" : "Add")) {
            td_scene_add_menu(editor, tab, td_scene_primary(tab), tab->viewport.free.focus);
            td_gui_end_menu();
        }
        td_gui_separator();
        td_scene_selection_menu(editor);
        td_gui_end_popup();
    }
}
