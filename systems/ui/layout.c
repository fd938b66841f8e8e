// Where widgets go. Each axis is measured from the leaves up and then placed from the roots down;
// widths come first, since the height of a text follows from its width.
#include "systems/ui/ui_private.h"

static float along(TdVec2 pair, int axis) {
    return axis == TD_ACROSS ? pair.x : pair.y;
}

static float gap_of(const TdNode *node) {
    return node->stack->gap >= 0 ? node->stack->gap : node->style.gap;
}

static bool is_stacked(const TdNode *parent, const TdNode *child) {
    return parent->stack && !child->widget->floating;
}

static bool fills(const TdNode *node, int axis) {
    return node->widget->fill >> axis & 1;
}

static float outer_length(const TdNode *node, int axis) {
    return node->natural[axis] + 2 * node->widget->margin[axis];
}

// Its share of the spare room along a stack.
static float weight_of(const TdNode *node, int axis) {
    return node->widget->grow > 0 ? node->widget->grow : (float)fills(node, axis);
}

static void measure(TdUi *ui, TdNode *nodes, uint32_t index, int axis) {
    TdNode *node = &nodes[index];
    float longest = td_ui_content_length(ui, node, axis), sum = 0, gap = 0;
    for (uint32_t i = index + 1; i < node->end; i = nodes[i].end) {
        if (is_stacked(node, &nodes[i]) && node->axis == axis) {
            sum += gap + outer_length(&nodes[i], axis);
            gap = gap_of(node);
        } else if (!nodes[i].widget->floating) {
            longest = td_ui_most(longest, outer_length(&nodes[i], axis));
        }
    }
    if (node->stack && node->axis == axis)
        node->content = sum;
    float needed = td_ui_most(longest, sum) + 2 * along(node->style.padding, axis);
    float given = node->widget->size[axis];
    node->natural[axis] =
        given > 0 ? given : td_ui_most(needed, along(node->style.least_size, axis));
}

// Puts a node in the room from `start`, a fraction `bias` of the way across what it leaves spare.
static void fit(TdNode *node, int axis, float start, float room, float bias, bool stretches) {
    const TdWidget *widget = node->widget;
    room = td_ui_most(0, room - 2 * widget->margin[axis]);
    if (fills(node, axis) || (stretches && widget->size[axis] <= 0))
        node->size[axis] = room;
    else
        node->size[axis] =
            widget->size[axis] > 0 ? node->natural[axis] : td_ui_least(node->natural[axis], room);
    node->at[axis] =
        start + widget->margin[axis] + (room - node->size[axis]) * bias + widget->offset[axis];
}

static void anchor(TdNode *node, int axis, float start, float room) {
    const TdWidget *widget = node->widget;
    int third = axis == TD_ACROSS ? widget->anchor % 3 : widget->anchor / 3;
    fit(node, axis, start + room * widget->region[axis], room * widget->region[2 + axis],
        (float)third / 2, false);
}

float td_node_scroll_range(const TdNode *node) {
    if (!node->stack || !node->stack->scroll)
        return 0;
    float room = node->size[node->axis] - 2 * along(node->style.padding, node->axis);
    return td_ui_most(0, node->content - room);
}

float td_node_scrolled(const TdNode *node) {
    return td_ui_least(td_ui_most(node->stack->scrolled, 0), td_node_scroll_range(node));
}

// When there is too little room, what can wrap or scroll gives way in proportion to its length.
static float give_of(const TdNode *node, int axis) {
    bool wraps = axis == TD_ACROSS && (node->kind == TD_WIDGET_LABEL || node->stack);
    bool scrolls = node->kind == TD_WIDGET_LIST || (node->stack && node->stack->scroll);
    bool gives = node->widget->size[axis] <= 0 && (wraps || scrolls || weight_of(node, axis) > 0);
    return gives ? node->natural[axis] : 0;
}

static void stack_children(TdNode *nodes, uint32_t index, float start, float room) {
    const TdNode *node = &nodes[index];
    int axis = node->axis;
    float spare = room - node->content, weights = 0, count = 0;
    float (*share)(const TdNode *, int) = spare < 0 ? give_of : weight_of;
    if (spare < 0 && node->stack->scroll)
        spare = 0;
    for (uint32_t i = index + 1; i < node->end; i = nodes[i].end) {
        weights += is_stacked(node, &nodes[i]) ? share(&nodes[i], axis) : 0;
        count += (float)is_stacked(node, &nodes[i]);
    }
    float at = start - td_node_scrolled(node), gap = gap_of(node);
    if (weights == 0 && spare > 0 && node->stack->justify != TD_PACK_SPREAD)
        at += spare * (float)node->stack->justify / 2;
    else if (weights == 0 && spare > 0 && count > 1)
        gap += spare / (count - 1);
    for (uint32_t i = index + 1; i < node->end; i = nodes[i].end) {
        TdNode *child = &nodes[i];
        if (!is_stacked(node, child))
            continue;
        float extra = weights > 0 ? spare * (share(child, axis) / weights) : 0;
        child->size[axis] = td_ui_most(0, child->natural[axis] + extra);
        child->at[axis] = at + child->widget->margin[axis] + child->widget->offset[axis];
        at += child->size[axis] + 2 * child->widget->margin[axis] + gap;
    }
}

static void place_children(TdNode *nodes, uint32_t index, int axis) {
    const TdNode *node = &nodes[index];
    float padding = along(node->style.padding, axis);
    float start = node->at[axis] + padding, room = td_ui_most(0, node->size[axis] - 2 * padding);
    for (uint32_t i = index + 1; i < node->end; i = nodes[i].end) {
        if (!is_stacked(node, &nodes[i])) {
            anchor(&nodes[i], axis, start, room);
        } else if (node->axis != axis) {
            bool stretches = node->stack->align == TD_PACK_SPREAD;
            fit(&nodes[i], axis, start, room, stretches ? 0.5f : (float)node->stack->align / 2,
                stretches);
        }
    }
    if (node->stack && node->axis == axis)
        stack_children(nodes, index, start, room);
}

// False, and the whole canvas, for a root that is in no pane.
static bool pane_of(const TdUi *ui, const TdLayout *layout, const TdNode *root, TdBox *box) {
    TdRegion pane = {0, 0, 1, 1};
    bool in_pane = root->widget->in_pane && td_players_pane(ui->players, root->player, &pane);
    float width = layout->canvas[TD_ACROSS], height = layout->canvas[TD_DOWN];
    *box = (TdBox){pane.x * width, pane.y * height, (pane.x + pane.width) * width,
                   (pane.y + pane.height) * height};
    return in_pane;
}

static void anchor_root(const TdUi *ui, const TdLayout *layout, TdNode *root, int axis) {
    TdBox pane;
    (void)pane_of(ui, layout, root, &pane);
    if (axis == TD_ACROSS)
        anchor(root, axis, pane.left, pane.right - pane.left);
    else
        anchor(root, axis, pane.top, pane.bottom - pane.top);
}

static TdBox clip_of(const TdUi *ui, const TdLayout *layout, const TdNode *node) {
    TdBox pane;
    if (!node->parent)
        return pane_of(ui, layout, node, &pane) ? pane : TD_BOX_BOUNDLESS;
    if (!node->scroller)
        return layout->nodes.items[node->parent - 1].clip;
    const TdNode *scroller = &layout->nodes.items[node->scroller - 1];
    return td_box_overlap(scroller->clip, td_node_inner(scroller));
}

bool td_ui_lay_out(TdUi *ui, TdLayout *layout, TdError *error) {
    if (!td_ui_gather(ui, layout, error))
        return false;
    TdVec2 view = td_input_view(ui->input);
    layout->canvas[TD_ACROSS] = view.x * ui->settings->height / view.y;
    layout->canvas[TD_DOWN] = ui->settings->height;
    TdNode *nodes = layout->nodes.items;
    for (int axis = TD_ACROSS; axis <= TD_DOWN; axis++) {
        for (uint32_t i = layout->nodes.count; i--;)
            measure(ui, nodes, i, axis);
        for (uint32_t i = 0; i < layout->nodes.count; i++) {
            if (!nodes[i].parent)
                anchor_root(ui, layout, &nodes[i], axis);
            place_children(nodes, i, axis);
        }
    }
    for (uint32_t i = 0; i < layout->nodes.count; i++)
        nodes[i].clip = clip_of(ui, layout, &nodes[i]);
    return true;
}

TdVec2 td_ui_canvas(const TdUi *ui) {
    TdVec2 view = td_input_view(ui->input);
    return (TdVec2){ui->settings->height * view.x / view.y, ui->settings->height};
}

bool td_ui_bounds(TdUi *ui, TdEntity widget, TdBox *bounds, TdError *error) {
    if (!td_ui_lay_out(ui, &ui->layout, error))
        return false;
    const TdNode *node = td_ui_find_node(&ui->layout, widget);
    *bounds = node ? td_node_box(node) : (TdBox){0};
    return true;
}
