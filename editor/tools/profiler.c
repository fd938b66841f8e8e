// The Profiler panel: time and memory as stacked graphs, by system or by instance.
#include "editor/play/mode.h"
#include "runtime/base/path.h"
#include "runtime/base/text.h"

#define PANEL "Profiler"

enum {
    MOST_SERIES = 64,
    COLUMNS = 150, // of a graph
    TICKS_PER_COLUMN = PROFILE_TICKS / COLUMNS
};

typedef enum Measure {
    TIME,   // seconds in a tick
    MEMORY, // bytes
} Measure;

typedef struct Series {
    const char *name;
    TdTint tint;
    float columns[2][COLUMNS]; // by measure, each the mean of its ticks
    double mean, most, bytes;
} Series;

typedef struct Profiler {
    bool held; // the user has stopped recording
    int by_instance;
    Series series[MOST_SERIES];
    size_t count;
} Profiler;

// Of one system, or with SIZE_MAX of the whole instance. Columns are fixed to ticks, so the graph
// scrolls without shimmering.
static Series measure(const Profile *profile, size_t system, const char *name, TdTint tint) {
    Series series = {name, tint};
    size_t count = profile_count(profile);
    int ticks[COLUMNS] = {0};
    for (size_t i = 0; i < count; i++) {
        const ProfileTick *tick = profile_at(profile, i);
        bool whole = system >= tick->state_bytes.count;
        float seconds = whole ? tick->seconds : profile_system_seconds(tick, system);
        series.bytes = (double)(whole ? tick->heap_bytes : tick->state_bytes.items[system]);
        series.mean += seconds / (double)count;
        series.most = fmax(series.most, seconds);
        uint64_t age = (profile->recorded - 1) / TICKS_PER_COLUMN -
                       (profile->recorded - count + i) / TICKS_PER_COLUMN;
        if (age >= COLUMNS)
            continue;
        size_t column = COLUMNS - 1 - age;
        float *mean = &series.columns[TIME][column];
        *mean += (seconds - *mean) / (float)++ticks[column];
        series.columns[MEMORY][column] = (float)series.bytes;
    }
    return series;
}

// Most systems cost next to nothing in any one game. They go last, in grey and in a fixed order.
static bool is_notable(const Series *series) {
    return series->mean >= 2e-6 || series->bytes >= 1024;
}

static void gather_systems(Profiler *profiler, const Profile *profile) {
    size_t notable = 0;
    for (size_t i = 0; i < profile->systems.count && i < MOST_SERIES; i++) {
        Series series = measure(profile, i, profile->systems.items[i].name, TD_TINT_DIM);
        size_t place = profiler->count++;
        if (is_notable(&series)) {
            series.tint = play_tint(notable++);
            for (;
                 place >= notable || (place && 2 * profiler->series[place - 1].mean < series.mean);
                 place--)
                profiler->series[place] = profiler->series[place - 1];
        }
        profiler->series[place] = series;
    }
}

static void gather(Profiler *profiler, const PlaySession *session) {
    profiler->count = 0;
    if (!profiler->by_instance) {
        gather_systems(profiler, &session->focused->profile);
        return;
    }
    for (size_t i = 0; i < session->panes.count && i < MOST_SERIES; i++) {
        const Pane *pane = session->panes.items[i];
        profiler->series[profiler->count++] =
            measure(&pane->profile, SIZE_MAX, pane->name, play_tint(pane->id - 1));
    }
}

static const char *amount_text(TdEditor *editor, Measure kind, double amount) {
    return kind == TIME ? td_editor_format(editor, "%.3f ms", amount * 1000)
                        : bytes_text(editor, amount);
}

static float column_total(const Profiler *profiler, Measure kind, size_t column) {
    float total = 0;
    for (size_t i = 0; i < profiler->count; i++)
        total += profiler->series[i].columns[kind][column];
    return total;
}

static void describe_column(TdEditor *editor, const Profiler *profiler, Measure kind,
                            size_t column) {
    float total = column_total(profiler, kind, column);
    const char *text = td_editor_format(editor, "%s in all", amount_text(editor, kind, total));
    for (size_t i = 0; i < profiler->count; i++) {
        float amount = profiler->series[i].columns[kind][column];
        if (amount > total / 100)
            text = td_editor_format(editor, "%s\n%s: %s", text, profiler->series[i].name,
                                    amount_text(editor, kind, amount));
    }
    td_gui_tip(total > 0 ? text : NULL);
}

static void draw_graph(TdEditor *editor, const Profiler *profiler, Measure kind, const char *title,
                       TdVec2 size) {
    (void)td_gui_hit_area(title, size, false);
    TdGuiBox box = td_gui_item_box();
    float width = box.width / COLUMNS, pad = td_gui_scaled(6), peak = 0;
    for (size_t column = 0; column < COLUMNS; column++)
        peak = fmaxf(peak, column_total(profiler, kind, column));
    // A power of two, so that the scale seldom moves.
    float unit = kind == TIME ? 0.001f : 1;
    float top = peak > 0 ? exp2f(ceilf(log2f(peak / unit))) * unit : unit;
    float head = td_gui_line_height() + pad, height = box.height - head;
    td_gui_fill(box, TD_TINT_FIELD, td_gui_scaled(4));
    for (int half = 0; half < 2; half++)
        td_gui_fill(
            (TdGuiBox){box.x, floorf(box.y + head + height * (float)half / 2), box.width, 1},
            TD_TINT_LINE, 0);
    for (size_t column = 0; column < COLUMNS; column++) {
        float left = roundf(box.x + (float)column * width), below = 0;
        float right = roundf(box.x + (float)(column + 1) * width);
        for (size_t i = 0; i < profiler->count; i++) {
            float above = below + profiler->series[i].columns[kind][column] / top * height;
            if (roundf(above) > roundf(below))
                td_gui_fill((TdGuiBox){left, box.y + box.height - roundf(above), right - left,
                                       roundf(above) - roundf(below)},
                            td_tint_alpha(profiler->series[i].tint, 0.85f), 0);
            below = above;
        }
    }
    TdGuiBox heading = {box.x + pad, box.y, box.width - 2 * pad, head};
    td_gui_push_font(TD_FONT_SMALL);
    td_gui_write_in(heading, 0, TD_TINT_LABEL, title);
    td_gui_write_in(heading, 1, TD_TINT_DIM, amount_text(editor, kind, top));
    td_gui_pop_font();
    if (td_gui_hovered())
        describe_column(editor, profiler, kind,
                        (size_t)fminf(COLUMNS - 1, fmaxf(0, (td_gui_pointer().x - box.x) / width)));
}

static void draw_table(TdEditor *editor, const Profiler *profiler) {
    const char *const *columns = profiler->by_instance
                                     ? TD_NAMES("Instance", "Mean", "Most", "Heap")
                                     : TD_NAMES("System", "Mean", "Most", "State");
    if (!td_gui_begin_table(columns[0], columns, td_gui_room().y))
        return;
    for (size_t i = 0; i < profiler->count; i++) {
        const Series *series = &profiler->series[i];
        td_gui_next_cell();
        td_gui_text(series->tint, TD_ICON_DOT " %s", series->name);
        td_gui_mark(series->name, td_gui_item_box(), amount_text(editor, TIME, series->mean));
        td_gui_next_cell();
        td_gui_text(TD_TINT_TEXT, "%s", amount_text(editor, TIME, series->mean));
        td_gui_next_cell();
        td_gui_text(TD_TINT_LABEL, "%s", amount_text(editor, TIME, series->most));
        td_gui_next_cell();
        td_gui_text(TD_TINT_LABEL, "%s", bytes_text(editor, series->bytes));
    }
    td_gui_end_table();
}

static bool write_trace(TdEditor *editor, void *state, const char *answer, TdError *error) {
    (void)state;
    const char *path = td_path_is_absolute(answer)
                           ? answer
                           : td_editor_format(editor, "%s/%s", editor->workspace->folder, answer);
    if (!td_text_ends_with(answer, ".trace.json"))
        return td_fail(error,
                       "the name must end in .trace.json, so that it replaces no other file");
    if (!play_write_trace(&play_mode(editor)->session, path, error))
        return false;
    td_editor_say(editor, TD_LOG_INFO, "wrote %s", path);
    return true;
}

static void export_trace(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"Export a trace",
                                        "The recorded ticks of every pane, for Perfetto or "
                                        "chrome://tracing. The path starts at the project.",
                                        "profile.trace.json", "Export", write_trace, state});
}

static bool has_ticks(TdEditor *editor, void *state) {
    (void)state;
    const Pane *pane = play_mode(editor)->session.focused;
    return pane && pane->profile.recorded;
}

static void draw_bar(TdEditor *editor, Profiler *profiler, const PlaySession *session) {
    if (td_gui_icon_button(TD_ICON_RECORD, "Record", !profiler->held))
        profiler->held = !profiler->held;
    td_gui_same_line();
    td_gui_next_width(td_gui_scaled(170));
    const char *systems = td_editor_format(editor, "Systems of %s", session->focused->name);
    (void)td_gui_choice("##By", &profiler->by_instance, TD_NAMES(systems, "Instances"));
    td_gui_same_line();
    td_gui_align_text();
    td_gui_text(
        TD_TINT_DIM, "heap %s · timeline %s",
        bytes_text(editor, (double)td_instance_bytes(pane_instance(session->focused))),
        bytes_text(editor, (double)td_timeline_bytes(td_run_timeline(session->focused->run))));
    td_gui_same_line_right(2 * td_gui_row_height() + td_gui_scaled(2));
    td_editor_button(editor, "Export a trace");
    td_gui_same_line_gap(td_gui_scaled(2));
    if (td_gui_icon_button(TD_ICON_DELETE, "Clear", false))
        for (uint32_t i = 0; i < session->panes.count; i++)
            profile_clear(&session->panes.items[i]->profile);
}

static void draw_panel(TdEditor *editor, void *state) {
    Profiler *profiler = state;
    const PlaySession *session = &play_mode(editor)->session;
    if (!session->focused) {
        td_gui_placeholder(TD_ICON_PLAY, "Play a game to see where its time and memory go.");
        return;
    }
    draw_bar(editor, profiler, session);
    gather(profiler, session);
    TdVec2 room = td_gui_room();
    TdVec2 size = {fmaxf(40, (room.x - td_gui_scaled(370)) / 2), fmaxf(40, room.y)};
    draw_graph(editor, profiler, TIME, size.x < td_gui_scaled(170) ? "Time" : "Time in a tick",
               size);
    td_gui_same_line();
    draw_graph(editor, profiler, MEMORY, profiler->by_instance ? "Heap" : "State", size);
    td_gui_same_line();
    draw_table(editor, profiler);
}

// Games pay for timing only while somebody looks.
static void update(TdEditor *editor, void *state) {
    play_mode(editor)->session.profiling =
        !((Profiler *)state)->held && td_editor_panel_visible(editor, PANEL);
}

static void show(TdEditor *editor, void *state) {
    (void)state;
    (void)td_editor_show_panel(editor, PANEL, false);
}

static const TdPanel panels[] = {{PANEL, TD_ICON_CHART, TD_DOCK_BOTTOM, draw_panel}};
static const TdEditorCommand commands[] = {
    {PANEL, "Tools", TD_ICON_CHART, show},
    {"Export a trace", "Tools", TD_ICON_EXPORT, export_trace, .enabled = has_ticks},
};

TD_EDITOR_MODULE(profiler, .order = 3, .size = sizeof(Profiler), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .update = update);
