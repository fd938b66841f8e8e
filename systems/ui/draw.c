// Drawing widgets over a view. Boxes land on whole pixels, so edges are sharp at any scale.
#include "systems/ui/ui_private.h"

enum {
    BLINK_TICKS = 32,
    MOST_INSET_SIDE = 4096,
};

// The state of drawing one widget.
typedef struct Painter {
    TdUi *ui;
    TdPen pen;
    float scale;   // pixels to a canvas unit
    TdVec2 corner; // of the canvas
    const TdNode *node;
    TdStyle style;
    bool focused;
} Painter;

static TdBox pixels_of(const Painter *painter, TdBox box) {
    float scale = painter->scale;
    TdVec2 corner = painter->corner;
    // The size is rounded by itself, so that like widgets look alike wherever they are.
    float left = roundf(corner.x + box.left * scale), top = roundf(corner.y + box.top * scale);
    return (TdBox){left, top, left + roundf((box.right - box.left) * scale),
                   top + roundf((box.bottom - box.top) * scale)};
}

static TdColor faded(TdColor color, float part) {
    color.a *= part;
    return color;
}

static void fill(const Painter *painter, TdBox box, TdBoxShape shape, TdColor color) {
    float scale = painter->scale;
    td_pen_box(&painter->pen, &painter->ui->settings->corners, pixels_of(painter, box),
               (TdBoxShape){shape.radius * scale, shape.border * scale, shape.blur * scale}, color);
}

static void fill_pill(const Painter *painter, TdBox box, TdColor color) {
    fill(painter, box, (TdBoxShape){box.bottom - box.top}, color);
}

// A strip of this height through the middle of a box.
static TdBox strip(TdBox box, float height) {
    return td_box_inset(box, 0, (box.bottom - box.top - height) / 2);
}

static TdBox square_at(float x, TdBox line, float side) {
    return strip((TdBox){x - side / 2, line.top, x + side / 2, line.bottom}, side);
}

// Text ----------------------------------------------------------------------------------------

static TdTextDrawing drawing_for(const Painter *painter, const char *text, TdBox box, bool wraps) {
    const TdStyle *style = &painter->style;
    float width = box.right - box.left;
    float height = td_text_measure(&painter->node->typeface, text, wraps ? width : 0).y;
    TdBox place = pixels_of(painter, strip(box, height));
    return (TdTextDrawing){text,
                           {place.left, place.top},
                           painter->scale,
                           width,
                           wraps,
                           style->align,
                           -1,
                           style->color,
                           style->outline_color,
                           style->shadow_color,
                           style->outline,
                           style->shadow};
}

// In the middle of the box's height, and cut off a little beyond its sides.
static void write_line(const Painter *painter, const char *text, TdBox box, TdTextAlign align,
                       TdColor color) {
    TdTextDrawing drawing = drawing_for(painter, text, box, false);
    drawing.align = align;
    drawing.color = color;
    TdPen pen = painter->pen;
    float em = painter->style.size;
    pen.clip = td_box_overlap(pen.clip, pixels_of(painter, td_box_inset(box, -em / 2, -em)));
    td_text_draw(&pen, &painter->node->typeface, &drawing);
}

static void write_caption(const Painter *painter, float opacity) {
    write_line(painter, painter->node->text, td_node_inner(painter->node), painter->style.align,
               faded(painter->style.color, opacity));
}

static void draw_label(const Painter *painter) {
    const TdNode *node = painter->node;
    const TdLabel *label = node->row;
    TdBox box = td_node_inner(node);
    TdTextDrawing drawing = drawing_for(painter, node->text, box, label->wrap);
    if (label->speed > 0) // dialogue starts at the top, however many lines follow
        drawing.corner.y = pixels_of(painter, box).top;
    if (label->typing)
        drawing.reveal = (int32_t)td_ui_least(td_ui_most(label->shown, 0), 1e9f);
    td_text_draw(&painter->pen, &node->typeface, &drawing);
}

// Pictures ------------------------------------------------------------------------------------

// False while the image is still loading.
static bool find_paint(const Painter *painter, TdAssetId id, bool pixelated, TdPaint *paint) {
    bool pending = false;
    TdAssetSet *images = &painter->ui->images;
    const TdImage *image = painter->pen.draw->hurried ? td_image_set_try(images, id, &pending)
                                                      : td_image_set_find(images, id);
    *paint = (TdPaint){image, .flags = !image      ? TD_PAINT_MISSING | TD_PAINT_NEAREST
                                       : pixelated ? TD_PAINT_NEAREST
                                                   : 0};
    return !pending;
}

static void stretch(const Painter *painter, const TdPaint *paint, const int32_t source[4],
                    const int32_t slice[4], float scale, TdBox box, TdColor color) {
    TdBox edges = {(float)slice[0], (float)slice[1], (float)slice[2], (float)slice[3]};
    td_pen_slices(&painter->pen, paint, td_ui_texels(paint->image, source), edges,
                  scale * painter->scale, pixels_of(painter, box), color);
}

static void draw_background(const Painter *painter) {
    const TdStyle *style = &painter->style;
    TdBox box = td_node_box(painter->node);
    TdPaint paint;
    if (style->glow > 0) {
        TdBox below = {box.left, box.top + style->glow / 3, box.right,
                       box.bottom + style->glow / 3};
        fill(painter, below, (TdBoxShape){style->radius, .blur = style->glow}, style->glow_color);
    }
    if (!style->image)
        fill(painter, box, (TdBoxShape){style->radius}, style->background);
    else if (find_paint(painter, style->image, style->pixelated, &paint))
        stretch(painter, &paint, style->source, style->slice, style->image_scale, box, style->tint);
}

// One copy of a picture, whose left `part` is filled.
static void draw_copy(const Painter *painter, const TdPaint *paint, TdBox box, float part) {
    const TdPicture *picture = painter->node->row;
    TdBox whole = pixels_of(painter, box);
    float cut = roundf(whole.left + (whole.right - whole.left) * part);
    for (int side = 0; side < 2; side++) {
        Painter half = *painter;
        if (side)
            half.pen.clip.left = td_ui_most(half.pen.clip.left, cut);
        else
            half.pen.clip.right = td_ui_least(half.pen.clip.right, cut);
        TdColor color = side ? picture->empty_color : picture->color;
        if (picture->file)
            stretch(&half, paint, picture->source, picture->slice, picture->scale, box, color);
        else
            fill(&half, box, (TdBoxShape){painter->style.radius}, color);
    }
}

static void draw_picture(const Painter *painter) {
    const TdPicture *picture = painter->node->row;
    TdPaint paint = {0};
    if (picture->file &&
        !find_paint(painter, picture->file, picture->pixelated || painter->style.pixelated, &paint))
        return;
    TdBox box = td_node_inner(painter->node), texels = td_ui_texels(paint.image, picture->source);
    int32_t count = td_ui_within(picture->count, 0, 1000);
    float gaps = picture->gap * (float)(count - 1), room = box.right - box.left;
    float width = (room - gaps) / td_ui_most(1, (float)count);
    const int32_t *slice = picture->slice;
    if (picture->file && !picture->stretch && !(slice[0] | slice[1] | slice[2] | slice[3])) {
        float shape = (texels.right - texels.left) / (texels.bottom - texels.top);
        width = td_ui_least(width, (box.bottom - box.top) * shape);
        box = strip(box, width / shape);
        box.left += count == 1 ? (room - width) / 2 : 0;
    }
    for (int32_t i = 0; i < count; i++) {
        float left = box.left + (float)i * (width + picture->gap);
        draw_copy(painter, &paint, (TdBox){left, box.top, left + width, box.bottom},
                  td_clamp_unit(picture->filled - (float)i));
    }
}

static void draw_view(const Painter *painter) {
    TdBox box = pixels_of(painter, td_node_inner(painter->node));
    TdBox seen = td_box_overlap(box, painter->pen.clip);
    TdInset inset;
    const TdGpuTexture *picture = NULL;
    if (seen.right > seen.left && seen.bottom > seen.top &&
        td_ui_describe_inset(painter->ui, painter->node, painter->pen.draw->lag, &inset)) {
        float width = box.right - box.left, height = box.bottom - box.top;
        float fit = td_ui_least(1, MOST_INSET_SIDE / td_ui_most(width, height));
        inset.width = (uint32_t)td_ui_most(width * fit, 1);
        inset.height = (uint32_t)td_ui_most(height * fit, 1);
        picture = td_draw_inset(painter->pen.draw, &inset);
    }
    if (picture)
        td_pen_paint(&painter->pen, &(TdPaint){.target = picture},
                     (TdBox){0, 0, (float)picture->width, (float)picture->height}, box,
                     painter->style.tint);
    else
        write_caption(painter, 1);
}

// Controls ------------------------------------------------------------------------------------

static void draw_toggle(const Painter *painter) {
    const TdStyle *style = &painter->style;
    bool on = ((const TdToggle *)painter->node->row)->value;
    float height = 1.15f * style->size;
    TdBox box = strip(td_node_control(painter->node), height);
    fill_pill(painter, box, on ? style->accent : style->track);
    TdBox knob = on ? (TdBox){box.right - height, box.top, box.right, box.bottom}
                    : (TdBox){box.left, box.top, box.left + height, box.bottom};
    float rim = roundf(height / 8 * painter->scale);
    td_pen_box(&painter->pen, &painter->ui->settings->corners,
               td_box_inset(pixels_of(painter, knob), rim, rim),
               (TdBoxShape){height * painter->scale}, faded(style->color, on ? 1 : 0.6f));
}

static void draw_slider(const Painter *painter) {
    const TdStyle *style = &painter->style;
    const TdSlider *slider = painter->node->row;
    TdBox rail = td_node_rail(painter->node);
    double part = (slider->value - slider->min) / (slider->max - slider->min);
    float x = rail.left + (rail.right - rail.left) * (part > 0 ? part < 1 ? (float)part : 1 : 0);
    TdBox groove = strip(td_box_inset(rail, -0.35f * style->size, 0), 0.36f * style->size);
    fill_pill(painter, groove, style->track);
    groove.right = x;
    fill_pill(painter, groove, style->accent);
    fill_pill(painter, square_at(x, rail, 0.91f * style->size), style->color);
}

static void draw_selector(const Painter *painter) {
    const TdStyle *style = &painter->style;
    const TdChoices *choices = painter->node->row;
    TdBox box = td_node_control(painter->node);
    TdColor arrows = painter->focused ? style->accent : faded(style->color, 0.5f);
    write_line(painter, "‹", box, TD_TEXT_LEFT, arrows);
    write_line(painter, "›", box, TD_TEXT_RIGHT, arrows);
    write_line(painter, td_ui_item(painter->ui, choices, choices->value),
               td_box_inset(box, style->size, 0), TD_TEXT_CENTER, style->color);
}

// At the far side of `box`, for a window that is a `part` of its content and `along` its range.
static void draw_scroll_bar(const Painter *painter, TdBox box, int axis, float part, float along) {
    float thick = 0.2f * painter->style.size;
    float length = axis == TD_DOWN ? box.bottom - box.top : box.right - box.left;
    float thumb = td_ui_most(length * part, 4 * thick), start = (length - thumb) * along;
    TdBox bar =
        axis == TD_DOWN
            ? (TdBox){box.right, box.top + start, box.right + thick, box.top + start + thumb}
            : (TdBox){box.left + start, box.bottom, box.left + start + thumb, box.bottom + thick};
    fill(painter, bar, (TdBoxShape){thick}, faded(painter->style.color, 0.3f));
}

static void draw_list(const Painter *painter) {
    const TdNode *node = painter->node;
    const TdStyle *style = &painter->style;
    const TdChoices *list = node->row;
    int32_t top = td_node_list_top(node), rows = td_node_list_rows(node),
            count = (int32_t)list->items.count;
    if (!count)
        write_caption(painter, 0.45f);
    for (int32_t number = top + 1; number <= top + rows && number <= count; number++) {
        TdBox item = td_node_item(node, number),
              mark = td_box_inset(item, -style->padding.x / 2, 0);
        mark.right -= count > rows ? 0.3f * style->size : 0;
        if (number == list->value)
            fill(painter, mark, (TdBoxShape){0.6f * style->radius},
                 painter->focused ? faded(style->accent, 0.25f) : faded(style->color, 0.1f));
        write_line(painter, td_ui_item(painter->ui, list, number), item, style->align,
                   style->color);
    }
    if (count > rows)
        draw_scroll_bar(painter, td_box_inset(td_node_inner(node), -0.4f * style->padding.x, 0),
                        TD_DOWN, (float)rows / (float)count, (float)top / (float)(count - rows));
}

static void draw_text_field(const Painter *painter) {
    const TdNode *node = painter->node;
    const TdStyle *style = &painter->style;
    const char *text = td_text(&((const TdTextField *)node->row)->value);
    if (!*text)
        write_caption(painter, 0.4f);
    TdBox box = td_node_inner(node);
    Painter inside = *painter;
    inside.pen.clip = td_box_overlap(
        inside.pen.clip, pixels_of(painter, td_box_inset(box, -style->size / 4, -style->size)));
    float caret, shift = td_node_field_shift(node, &caret);
    box.left -= painter->focused ? shift : 0;
    write_line(&inside, text, box, TD_TEXT_LEFT, style->color);
    box.left += caret;
    box.right = box.left + td_ui_most(0.09f * style->size, 1 / painter->scale);
    if (painter->focused && td_context_tick(painter->ui->context) / BLINK_TICKS % 2 == 0)
        fill(painter, strip(box, 1.1f * style->size), (TdBoxShape){0}, style->accent);
}

static void draw_binding(const Painter *painter) {
    const TdStyle *style = &painter->style;
    const TdBindingWidget *row = painter->node->row;
    bool listens = td_entity_equal(painter->ui->listener, painter->node->entity);
    char name[TD_BINDING_TEXT_SIZE] = "–";
    TdBinding binding;
    if (row->value.count && td_binding_parse(td_text(&row->value), &binding, &(TdError){0}))
        td_binding_label(&binding, name);
    const char *key = row->device ? "ui.press_a_button" : "ui.press_a_key";
    const char *prompt = td_texts_translate(painter->ui->texts, key);
    if (prompt == key)
        prompt = row->device ? "Press a button…" : "Press a key…";
    TdBox box = td_node_control(painter->node);
    fill(painter, strip(box, 1.45f * style->size), (TdBoxShape){0.6f * style->radius},
         style->track);
    write_line(painter, listens ? prompt : name, box, TD_TEXT_CENTER,
               listens ? style->accent : style->color);
}

// The tree ------------------------------------------------------------------------------------

static TdMood mood_of(const TdUi *ui, const TdNode *node) {
    if (!node->enabled)
        return TD_MOOD_DISABLED;
    if (!node->live || node->kind < TD_WIDGET_BUTTON)
        return TD_MOOD_NORMAL;
    bool hovered = td_entity_equal(ui->hovered, node->entity);
    if (td_entity_equal(ui->held, node->entity) ||
        (hovered && td_entity_equal(ui->dragged, node->entity)))
        return TD_MOOD_PRESSED;
    bool focused =
        node->widget->focusable ? td_entity_equal(ui->focus[node->player], node->entity) : hovered;
    return focused ? TD_MOOD_FOCUSED : TD_MOOD_NORMAL;
}

static void draw_node(Painter *painter) {
    static void (*const contents[TD_WIDGET_KIND_COUNT])(const Painter *) = {
        [TD_WIDGET_LABEL] = draw_label,     [TD_WIDGET_IMAGE] = draw_picture,
        [TD_WIDGET_VIEW] = draw_view,       [TD_WIDGET_TOGGLE] = draw_toggle,
        [TD_WIDGET_SLIDER] = draw_slider,   [TD_WIDGET_SELECTOR] = draw_selector,
        [TD_WIDGET_LIST] = draw_list,       [TD_WIDGET_TEXT_FIELD] = draw_text_field,
        [TD_WIDGET_BINDING] = draw_binding,
    };
    const TdNode *node = painter->node;
    const TdStyle *style = &painter->style;
    TdMood mood = mood_of(painter->ui, node);
    painter->style = mood == TD_MOOD_NORMAL ? node->style : td_ui_style(painter->ui, node, mood);
    painter->focused = mood == TD_MOOD_FOCUSED || mood == TD_MOOD_PRESSED;
    draw_background(painter);
    if (node->kind >= TD_WIDGET_BUTTON && node->kind != TD_WIDGET_LIST &&
        node->kind != TD_WIDGET_TEXT_FIELD)
        write_caption(painter, 1);
    if (contents[node->kind])
        contents[node->kind](painter);
    if (style->border > 0)
        fill(painter, td_node_box(node), (TdBoxShape){style->radius, style->border},
             style->border_color);
    float range = td_node_scroll_range(node);
    if (range > 0) {
        TdBox box = td_node_inner(node);
        *(node->axis == TD_DOWN ? &box.right : &box.bottom) += 0.35f * style->size;
        draw_scroll_bar(painter, box, node->axis, 1 - range / node->content,
                        td_node_scrolled(node) / range);
    }
}

typedef struct Overlay {
    TdUi *ui;
    TdDraw *draw;
} Overlay;

// A view of another shape than the game's logical one shows the whole canvas, in its middle.
static void add_widgets(const void *user, size_t first, size_t end, TdQuads *quads) {
    (void)first, (void)end;
    const Overlay *overlay = user;
    const TdLayout *layout = &overlay->ui->drawn;
    Painter painter = {overlay->ui, td_pen_for_overlay(overlay->draw, quads)};
    const TdBox view = painter.pen.clip;
    painter.scale =
        td_ui_least(view.right / layout->canvas[TD_ACROSS], view.bottom / layout->canvas[TD_DOWN]);
    TdVec2 spare = {view.right - layout->canvas[TD_ACROSS] * painter.scale,
                    view.bottom - layout->canvas[TD_DOWN] * painter.scale};
    painter.corner = (TdVec2){floorf(spare.x / 2), floorf(spare.y / 2)};
    for (uint32_t i = 0; i < layout->nodes.count; i++) {
        painter.node = &layout->nodes.items[i];
        painter.pen.opacity = painter.node->opacity;
        painter.pen.clip = painter.node->clip.right < TD_BOX_BOUNDLESS.right
                               ? td_box_overlap(view, pixels_of(&painter, painter.node->clip))
                               : view;
        if (painter.pen.opacity > 0)
            draw_node(&painter);
    }
}

bool td_ui_overlay(const TdGameContext *context, TdDraw *draw, TdError *error) {
    TdUi *ui = context->system;
    return !ui->drawn.nodes.count ||
           td_draw_quads(draw, 1, add_widgets, &(Overlay){ui, draw}, error);
}
