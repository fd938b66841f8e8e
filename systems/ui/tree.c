// From entities to nodes: which widgets show, in what order, and with what style.
#include "systems/ui/ui_private.h"

const char *td_ui_caption(const TdUi *ui, const void *row) {
    TdCaption caption;
    memcpy(&caption, row, sizeof caption);
    return caption.key
               ? td_texts_translate(ui->texts, td_names_text(ui->context->names, caption.key))
               : td_text(&caption.text);
}

const char *td_ui_item(const TdUi *ui, const TdChoices *choices, int32_t number) {
    if (number < 1 || (uint32_t)number > choices->items.count)
        return "";
    const char *text = td_text(&choices->items.items[number - 1]);
    return choices->translate ? td_texts_translate(ui->texts, text) : text;
}

TdNode *td_ui_find_node(const TdLayout *layout, TdEntity entity) {
    for (uint32_t i = 0; entity.index && i < layout->nodes.count; i++)
        if (td_entity_equal(layout->nodes.items[i].entity, entity))
            return &layout->nodes.items[i];
    return NULL;
}

static bool is_given(TdColor color) {
    return color.r != 0 || color.g != 0 || color.b != 0 || color.a != 0;
}

static void apply_panel(TdStyle *style, const TdPanel *panel) {
    if (panel->image) {
        style->image = panel->image;
        style->border = style->glow = 0;
        memset(style->source, 0, sizeof style->source);
        memcpy(style->slice, panel->slice, sizeof style->slice);
    }
    if (is_given(panel->color))
        *(style->image ? &style->tint : &style->background) = panel->color;
}

static void apply_label(TdStyle *style, const TdLabel *label) {
    style->font = label->font ? label->font : style->font;
    style->size = label->size > 0 ? label->size : style->size;
    style->color = is_given(label->color) ? label->color : style->color;
    style->align = label->align ? (TdTextAlign)(label->align - 1) : style->align;
}

TdStyle td_ui_style(const TdUi *ui, const TdNode *node, TdMood mood) {
    TdWidgetKind kind = node->panel && node->kind < TD_WIDGET_BUTTON ? TD_WIDGET_PANEL : node->kind;
    TdStyle style =
        td_theme_style(ui->theme ? td_asset_data(ui->theme) : NULL,
                       ui->settings->height / TD_THEME_HEIGHT, kind, node->widget->style, mood);
    const float *padding = node->widget->padding;
    style.padding = (TdVec2){padding[0] >= 0 ? padding[0] : style.padding.x,
                             padding[1] >= 0 ? padding[1] : style.padding.y};
    if (node->panel)
        apply_panel(&style, node->panel);
    if (node->kind == TD_WIDGET_LABEL)
        apply_label(&style, node->row);
    return style;
}

static void find_components(const TdUi *ui, TdNode *node) {
    node->widget = td_component(ui->columns[TD_UI_WIDGET], node->entity);
    node->panel = td_component(ui->columns[TD_WIDGET_PANEL], node->entity);
    for (int kind = TD_WIDGET_KIND_COUNT - 1; !node->row; kind--) {
        node->row = td_component(ui->columns[kind], node->entity);
        node->kind = (TdWidgetKind)kind;
    }
    for (int axis = TD_ACROSS; axis <= TD_DOWN && !node->stack; axis++) {
        node->stack = td_component(ui->columns[TD_UI_ROW + axis], node->entity);
        node->axis = axis;
    }
}

static bool add_node(TdUi *ui, TdLayout *layout, TdEntity entity, uint32_t parent, TdError *error) {
    TdNode node = {entity, .parent = parent, .text = ""};
    find_components(ui, &node);
    const TdNode top = {
        .opacity = 1, .enabled = true, .live = !td_states_covered(ui->states, entity)};
    const TdNode *above = parent ? &layout->nodes.items[parent - 1] : &top;
    node.scroller = above->stack && above->stack->scroll ? parent : above->scroller;
    node.opacity = above->opacity * node.widget->opacity;
    node.player =
        node.widget->player ? td_ui_within(node.widget->player, 1, TD_MOST_PLAYERS) : above->player;
    node.enabled = above->enabled && node.widget->enabled;
    node.live = above->live && !td_entity_paused(ui->context->world, entity.index);
    node.style = td_ui_style(ui, &node, TD_MOOD_NORMAL);
    if (node.kind >= TD_WIDGET_LABEL && node.kind != TD_WIDGET_IMAGE) {
        node.text = td_ui_caption(ui, node.row);
        node.typeface = (TdTypeface){.size = node.style.size,
                                     .line_spacing = node.style.line_spacing,
                                     .pixelated = node.style.pixelated};
        if (!td_texts_choose_font(ui->texts, node.style.font, node.style.bold, &node.typeface,
                                  error))
            return false;
    }
    return TD_APPEND(&layout->nodes, layout->heap, node) || td_fail_memory(error);
}

// The first of an entity and its later siblings that is a visible widget.
static TdEntity first_shown(const TdUi *ui, TdEntity entity) {
    for (; entity.index; entity = td_scene_next_sibling(ui->scene, entity)) {
        const TdWidget *widget = td_component(ui->columns[TD_UI_WIDGET], entity);
        if (widget && widget->visible)
            break;
    }
    return entity;
}

static bool add_tree(TdUi *ui, TdLayout *layout, TdEntity root, TdError *error) {
    uint32_t open = 0; // 1 + the node whose children are being added
    for (TdEntity next = root; next.index;) {
        if (!add_node(ui, layout, next, open, error))
            return false;
        open = layout->nodes.count;
        next = first_shown(ui, td_scene_first_child(ui->scene, next));
        while (!next.index && open) {
            TdNode *done = &layout->nodes.items[open - 1];
            done->end = layout->nodes.count;
            open = done->parent;
            if (open)
                next = first_shown(ui, td_scene_next_sibling(ui->scene, done->entity));
        }
    }
    return true;
}

// What a state covers lies under it, whatever its layer, unless it is never paused.
static bool lies_over(const TdUi *ui, TdEntity a, TdEntity b) {
    uint32_t depth_a = td_states_depth(ui->states, a), depth_b = td_states_depth(ui->states, b);
    const TdWidget *first = td_component(ui->columns[TD_UI_WIDGET], a);
    const TdWidget *second = td_component(ui->columns[TD_UI_WIDGET], b);
    return depth_a != depth_b ? depth_a < depth_b : first->layer > second->layer;
}

static bool find_roots(const TdUi *ui, TdLayout *layout) {
    const TdColumn *widgets = ui->columns[TD_UI_WIDGET];
    layout->roots.count = 0;
    for (uint32_t row = 0; row < widgets->count; row++) {
        TdEntity entity = td_entity_at(ui->context->world, widgets->slots[row]);
        const TdWidget *widget = td_column_row(widgets, row);
        if (!entity.index || !widget->visible ||
            (widget->in_pane && widget->player &&
             !td_players_pane(ui->players, widget->player, NULL)) ||
            td_component(widgets, td_scene_parent(ui->scene, entity)) ||
            td_states_hidden(ui->states, entity))
            continue;
        if (!TD_APPEND(&layout->roots, layout->heap, entity))
            return false;
        TdEntity *at = &layout->roots.items[layout->roots.count - 1];
        for (; at > layout->roots.items && lies_over(ui, at[-1], entity); at--)
            at[0] = at[-1];
        *at = entity;
    }
    return true;
}

bool td_ui_gather(TdUi *ui, TdLayout *layout, TdError *error) {
    layout->nodes.count = 0;
    if (!find_roots(ui, layout))
        return td_fail_memory(error);
    if (layout->roots.count &&
        (!td_ui_load_theme(ui, error) || !td_texts_load_strings(ui->texts, error)))
        return false;
    for (uint32_t i = 0; i < layout->roots.count; i++) {
        if (!add_tree(ui, layout, layout->roots.items[i], error)) {
            layout->nodes.count = 0;
            return false;
        }
    }
    return true;
}
