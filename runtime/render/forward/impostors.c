#include "runtime/render/forward/impostors.h"

#include "runtime/base/memory.h"
#include "runtime/render/crowd_private.h"
#include "runtime/render/forward/mipmaps.h"
#include "runtime/render/quads.h"
#include "runtime/render/scenery/sight.h"

#include <stdatomic.h>

enum {
    CELL = TD_IMPOSTOR_CELL,
    SIDE = 2 * CELL, // samples
    BLUR = 2,        // the samples by which filtering spreads an edge
    CELLS_IN_A_FRAME = TD_IMPOSTOR_HEIGHTS * TD_IMPOSTOR_DIRECTIONS,
};

#define MARGIN (CELL / (CELL - 2.0f)) // leaves a texel free on each side
#define NOTHING (-3e38f)

typedef struct Sample {
    float nearness;
    TdVec3 color;
    TdVec2 normal;
    uint32_t tint;
} Sample;

typedef struct Posed {
    TdVec3 position, normal;
} Posed;

// One thread's, for the cells of one frame.
typedef struct Easel {
    TdMatrix view; // to the picture's right, up and front
    TdVec2 scale;  // to samples
    Sample samples[SIDE][SIDE];
    Posed posed[]; // the vertices of all parts
} Easel;

typedef struct Sitting {
    TdImpostors *impostors;
    const TdFigure *figure;
    TdImpostorSize size;
    size_t easel_size;
    TdSrgbTables tables;
    atomic_bool failed;
} Sitting;

static double elevation_of(uint32_t height) {
    return height * TD_PI / 4;
}

TdImpostorSize td_impostor_size(const TdFigure *figure) {
    TdFigureFrame frame = td_figure_frame(figure);
    TdImpostorSize size = {frame.radius * MARGIN + 1e-6f, .middle = frame.middle};
    for (uint32_t i = 0; i < TD_IMPOSTOR_HEIGHTS; i++)
        size.half_heights[i] = MARGIN * (frame.half_height * (float)td_cos(elevation_of(i)) +
                                         frame.radius * (float)td_sin(elevation_of(i))) +
                               1e-6f;
    return size;
}

static Posed pose_vertex(const TdMesh *mesh, uint32_t vertex, const TdMatrix *joints) {
    TdVec3 normal = td_vertex_normal(&mesh->vertices[vertex]), turned = {0};
    for (int i = 0; mesh->skin && i < 4; i++)
        turned = td_vec3_add_scaled(
            turned, td_matrix_direction(&joints[mesh->skin[vertex].joints[i]], normal),
            mesh->skin[vertex].weights[i]);
    if (!mesh->skin)
        turned = td_matrix_direction(joints, normal);
    return (Posed){td_figure_position(mesh, vertex, joints), td_vec3_unit_or(turned, normal)};
}

static uint32_t texel_along(float at, uint32_t size, TdWrap wrap) {
    if (wrap == TD_WRAP_MIRROR)
        at = 1 - fabsf(at - 2 * floorf(at / 2) - 1);
    at = wrap == TD_WRAP_REPEAT ? at - floorf(at) : at;
    uint32_t texel = (uint32_t)(td_clamp_unit(at) * (float)size);
    return texel < size ? texel : size - 1;
}

// The colour at the point of a triangle that has these shares of its corners.
static void color_at(const Sitting *sitting, const TdFigurePart *part, const uint32_t corners[3],
                     const float shares[3], float color[4]) {
    const TdMaterialMap *map = &part->material.maps[TD_MAP_COLOR];
    TdVec2 uv = {0};
    memset(color, 0, sizeof(float[4]));
    for (int i = 0; i < 3; i++) {
        const TdVertex *vertex = &part->mesh->vertices[corners[i]];
        float own[4];
        td_vertex_color(vertex, own);
        for (int k = 0; k < 4; k++)
            color[k] += own[k] * shares[i] * part->material.color[k];
        TdVec2 at = vertex->uv[map->uv_set != 0];
        uv = (TdVec2){uv.x + at.x * shares[i], uv.y + at.y * shares[i]};
    }
    if (!map->image)
        return;
    size_t x = texel_along(map->offset.x + map->across.x * uv.x + map->down.x * uv.y,
                           map->image->width, map->wrap_u);
    size_t y = texel_along(map->offset.y + map->across.y * uv.x + map->down.y * uv.y,
                           map->image->height, map->wrap_v);
    const uint8_t *pixel = map->image->pixels + (y * map->image->width + x) * 4;
    for (int k = 0; k < 4; k++)
        color[k] *= k < 3 ? (float)sitting->tables.light[pixel[k]] / 65535 : (float)pixel[k] / 255;
}

static float twice_area(TdVec3 a, TdVec3 b, TdVec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int sample_from(float at) {
    return (int)(td_clamp_unit((at + 0.5f) / SIDE) * SIDE);
}

static void draw_triangle(const Sitting *sitting, Easel *easel, const TdFigurePart *part,
                          const Posed *posed, const uint32_t corners[3]) {
    TdVec3 at[3];
    TdMeshBounds box = TD_MESH_BOUNDS_EMPTY;
    for (int i = 0; i < 3; i++) {
        TdVec3 seen = td_matrix_point(&easel->view, posed[corners[i]].position);
        at[i] = (TdVec3){CELL + seen.x * easel->scale.x, CELL - seen.y * easel->scale.y, seen.z};
        box = td_mesh_bounds_joined(box, (TdMeshBounds){at[i], at[i]});
    }
    float area = twice_area(at[0], at[1], at[2]);
    for (int y = sample_from(box.low.y); y < sample_from(box.high.y) && area != 0; y++) {
        for (int x = sample_from(box.low.x); x < sample_from(box.high.x); x++) {
            TdVec3 point = {(float)x + 0.5f, (float)y + 0.5f}, normal = {0};
            float shares[3] = {twice_area(point, at[1], at[2]) / area,
                               twice_area(at[0], point, at[2]) / area,
                               twice_area(at[0], at[1], point) / area};
            float nearness = at[0].z * shares[0] + at[1].z * shares[1] + at[2].z * shares[2];
            if (shares[0] < 0 || shares[1] < 0 || shares[2] < 0 ||
                !(nearness > easel->samples[y][x].nearness))
                continue;
            float color[4];
            color_at(sitting, part, corners, shares, color);
            if (part->material.alpha_mode == TD_ALPHA_MASK &&
                color[3] < part->material.alpha_cutoff)
                continue;
            for (int i = 0; i < 3; i++)
                normal = td_vec3_add_scaled(normal, posed[corners[i]].normal, shares[i]);
            normal = td_vec3_unit_or(td_matrix_direction(&easel->view, normal), (TdVec3){0, 0, 1});
            easel->samples[y][x] = (Sample){
                nearness, {color[0], color[1], color[2]}, {normal.x, normal.y}, part->tint};
        }
    }
}

// Averages four samples.
static void keep_texel(const Sitting *sitting, const Easel *easel, size_t x, size_t y, size_t at) {
    float sums[8] = {0};
    for (size_t i = 0; i < 4; i++) {
        const Sample *sample = &easel->samples[2 * y + i / 2][2 * x + i % 2];
        if (sample->nearness == NOTHING)
            continue;
        const float values[8] = {sample->color.x,
                                 sample->color.y,
                                 sample->color.z,
                                 1,
                                 (sample->normal.x + 1) / 2,
                                 (sample->normal.y + 1) / 2,
                                 sample->tint == 1,
                                 sample->tint == 2};
        for (int k = 0; k < 8; k++)
            sums[k] += td_clamp_unit(values[k]) / 4;
    }
    uint8_t *color = sitting->impostors->colors->pixels + at * 4;
    for (size_t k = 0; k < 4; k++) {
        color[k] =
            k < 3 ? sitting->tables.bytes[(int)(sums[k] * 8191)] : (uint8_t)lroundf(sums[k] * 255);
        sitting->impostors->details->pixels[at * 4 + k] = (uint8_t)lroundf(sums[4 + k] * 255);
    }
}

// The straight line that leaves the most outside, given how many samples are empty at the start of
// each row. Gives how far in it is at the top (X) and the bottom (Y).
static TdVec2 fit_side(const int empty[SIDE], int top, int bottom) {
    float room[SIDE + 1];
    for (int y = top; y <= bottom; y++) {
        int least = SIDE;
        for (int row = y - BLUR - 1; row <= y + BLUR; row++)
            least = row >= 0 && row < SIDE && empty[row] < least ? empty[row] : least;
        room[y] = least > BLUR ? (float)(least - BLUR) : 0;
    }
    TdVec2 best = {0};
    for (int start = 0; (float)start <= room[top]; start++) {
        float slope = SIDE;
        for (int y = top + 1; y <= bottom; y++) {
            float most = (room[y] - (float)start) / (float)(y - top);
            slope = most < slope ? most : slope;
        }
        float end = (float)start + slope * (float)(bottom - top);
        if (end >= 0 && (float)start + end > best.x + best.y)
            best = (TdVec2){(float)start, end};
    }
    return (TdVec2){best.x / SIDE, best.y / SIDE};
}

static void outline(const Easel *easel, TdVec2 corners[4]) {
    int left[SIDE], right[SIDE], top = SIDE, bottom = 0;
    for (int y = 0; y < SIDE; y++) {
        const Sample *row = easel->samples[y];
        for (left[y] = 0; left[y] < SIDE && row[left[y]].nearness == NOTHING;)
            left[y]++;
        for (right[y] = 0; right[y] < SIDE && row[SIDE - 1 - right[y]].nearness == NOTHING;)
            right[y]++;
        if (left[y] < SIDE) {
            top = top < SIDE ? top : y > BLUR ? y - BLUR : 0;
            bottom = y + BLUR < SIDE ? y + BLUR + 1 : SIDE;
        }
    }
    memset(corners, 0, sizeof(TdVec2[4]));
    if (top >= bottom)
        return;
    TdVec2 from_left = fit_side(left, top, bottom), from_right = fit_side(right, top, bottom);
    corners[0] = (TdVec2){from_left.x, (float)top / SIDE};
    corners[1] = (TdVec2){1 - from_right.x, (float)top / SIDE};
    corners[2] = (TdVec2){from_left.y, (float)bottom / SIDE};
    corners[3] = (TdVec2){1 - from_right.y, (float)bottom / SIDE};
}

static void keep_cell(const Sitting *sitting, const Easel *easel, size_t cell) {
    size_t width = sitting->impostors->colors->width;
    size_t corner = (cell / TD_IMPOSTOR_ACROSS * width + cell % TD_IMPOSTOR_ACROSS) * CELL;
    for (size_t y = 0; y < CELL; y++)
        for (size_t x = 0; x < CELL; x++)
            keep_texel(sitting, easel, x, y, corner + y * width + x);
    outline(easel, sitting->impostors->outlines[cell]);
}

static void aim(const Sitting *sitting, Easel *easel, uint32_t height, uint32_t direction) {
    double yaw = direction * (2 * TD_PI / TD_IMPOSTOR_DIRECTIONS);
    TdQuat turn = td_quat_multiply(td_quat_around((TdVec3){1, 0, 0}, elevation_of(height)),
                                   td_quat_around((TdVec3){0, 1, 0}, -yaw));
    easel->view = td_matrix_compose(td_quat_rotate(turn, (TdVec3){0, -sitting->size.middle, 0}),
                                    turn, (TdVec3){1, 1, 1});
    easel->scale =
        (TdVec2){CELL / sitting->size.half_width, CELL / sitting->size.half_heights[height]};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            easel->samples[y][x].nearness = NOTHING;
}

static void draw_parts(const Sitting *sitting, Easel *easel) {
    const TdFigure *figure = sitting->figure;
    const Posed *posed = easel->posed;
    for (const TdFigurePart *part = figure->parts; part < figure->parts + figure->part_count;
         part++) {
        float grain = 1 / (easel->scale.y * td_matrix_stretch(&figure->frames[part->first_joint]));
        const TdMeshLevel *level =
            &part->mesh->levels[td_sight_level(&(TdSight){.detail_error = 1}, part->mesh, grain)];
        for (uint32_t i = 0; i < level->count; i += 3)
            draw_triangle(sitting, easel, part, posed, part->mesh->indices + level->first + i);
        posed += part->mesh->vertex_count;
    }
}

static void draw_frame(void *user, size_t index) {
    Sitting *sitting = user;
    const TdFigure *figure = sitting->figure;
    Easel *easel = td_alloc(NULL, sitting->easel_size);
    if (!easel) {
        atomic_store(&sitting->failed, true);
        return;
    }
    const TdMatrix *joints =
        figure->frames + index * td_impostor_stride(figure) * figure->joint_count;
    Posed *posed = easel->posed;
    for (const TdFigurePart *part = figure->parts; part < figure->parts + figure->part_count;
         part++)
        for (uint32_t i = 0; i < part->mesh->vertex_count; i++)
            *posed++ = pose_vertex(part->mesh, i, joints + part->first_joint);
    for (uint32_t cell = 0; cell < CELLS_IN_A_FRAME; cell++) {
        aim(sitting, easel, cell / TD_IMPOSTOR_DIRECTIONS, cell % TD_IMPOSTOR_DIRECTIONS);
        draw_parts(sitting, easel);
        keep_cell(sitting, easel, index * CELLS_IN_A_FRAME + cell);
    }
    td_free(NULL, easel, sitting->easel_size);
}

static TdImage *blank_atlas(uint32_t cell_count, TdError *error) {
    uint32_t rows = (cell_count + TD_IMPOSTOR_ACROSS - 1) / TD_IMPOSTOR_ACROSS;
    TdImage *image = td_image_create(TD_IMPOSTOR_ACROSS * CELL, rows * CELL, error);
    if (image)
        memset(image->pixels, 0, (size_t)image->width * image->height * 4);
    return image;
}

bool td_impostors_draw(TdImpostors *impostors, const TdFigure *figure, TdJobs *jobs,
                       TdError *error) {
    uint32_t stride = td_impostor_stride(figure),
             frames = (figure->frame_count + stride - 1) / stride;
    uint32_t cells = frames * CELLS_IN_A_FRAME;
    *impostors = (TdImpostors){blank_atlas(cells, error), blank_atlas(cells, error), cells,
                               td_alloc(NULL, cells * sizeof *impostors->outlines)};
    if (!impostors->colors || !impostors->details || !impostors->outlines)
        return td_fail_memory(error);
    Sitting sitting = {impostors, figure, td_impostor_size(figure), sizeof(Easel)};
    for (uint32_t i = 0; i < figure->part_count; i++)
        sitting.easel_size += figure->parts[i].mesh->vertex_count * sizeof(Posed);
    td_srgb_tables_fill(&sitting.tables);
    td_jobs_run(jobs, frames, draw_frame, &sitting);
    return !atomic_load(&sitting.failed) || td_fail_memory(error);
}

void td_impostors_free(TdImpostors *impostors) {
    td_image_release(impostors->colors);
    td_image_release(impostors->details);
    td_free(NULL, impostors->outlines, impostors->cell_count * sizeof *impostors->outlines);
}
