#include "runtime/render/scenery/occlusion.h"

#include <string.h>

enum {
    COLUMNS = TD_OCCLUSION_COLUMNS,
    ROWS = TD_OCCLUSION_ROWS,
    CUTS = 5, // the near plane, and four sides a little outside the picture
    MOST_CORNERS = 3 + 2 * CUTS,
};

#define UNTOUCHED 2.0f
#define SLACK 0.05f        // of a cell: more than rounding, here or on the GPU, can move an edge
#define DEPTH_SLACK 0.999f // likewise

typedef struct Clip {
    float x, y, z, w;
} Clip;

typedef struct TdOutlineEdge {
    TdVec2 from, to;
    bool inner; // a neighbour has it too
} TdOutlineEdge;

// The columns that something touches in each row.
typedef struct Spans {
    int top, bottom;
    float left[ROWS], right[ROWS];
} Spans;

static float least(float a, float b) {
    return a < b ? a : b;
}

static float most(float a, float b) {
    return a > b ? a : b;
}

void td_occlusion_start(TdOcclusion *occlusion, const TdVantage *lens) {
    if (occlusion->any)
        memset(occlusion->depths, 0, sizeof occlusion->depths);
    for (int row = 0; !occlusion->lens && row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            occlusion->draft[row][column] = UNTOUCHED;
    occlusion->lens = lens;
    occlusion->any = false;
}

void td_occlusion_free(TdOcclusion *occlusion) {
    TD_FREE_ARRAY(&occlusion->edges, NULL);
    td_map_free(&occlusion->open_edges, NULL);
}

static Clip clip_of(const TdVantage *lens, TdVec3 point) {
    const float(*m)[4] = lens->clip_from_world;
    float at[4];
    for (int i = 0; i < 4; i++)
        at[i] = m[0][i] * point.x + m[1][i] * point.y + m[2][i] * point.z + m[3][i];
    return (Clip){at[0], at[1], at[2], at[3]};
}

static TdVec3 cell_of(Clip at) {
    return (TdVec3){(at.x / at.w + 1) * (COLUMNS / 2.0f), (at.y / at.w + 1) * (ROWS / 2.0f),
                    at.z / at.w};
}

static float inside_by(Clip at, int cut) {
    float across = cut < 3 ? at.x : at.y;
    return cut ? 1.05f * at.w + (cut % 2 ? across : -across) : DEPTH_SLACK * at.w - at.z;
}

// Always from the inner end, so that the two triangles of an edge get the same bits.
static Clip crossing(Clip in, Clip out, int cut) {
    float t = inside_by(in, cut) / (inside_by(in, cut) - inside_by(out, cut));
    return (Clip){in.x + (out.x - in.x) * t, in.y + (out.y - in.y) * t, in.z + (out.z - in.z) * t,
                  in.w + (out.w - in.w) * t};
}

static int cut_polygon(Clip corners[MOST_CORNERS], int count) {
    for (int cut = 0; cut < CUTS; cut++) {
        Clip kept[MOST_CORNERS];
        int total = 0;
        for (int i = 0; i < count && total + 2 <= MOST_CORNERS; i++) {
            Clip a = corners[i], b = corners[i + 1 < count ? i + 1 : 0];
            bool a_in = inside_by(a, cut) >= 0, b_in = inside_by(b, cut) >= 0;
            if (a_in)
                kept[total++] = a;
            if (a_in != b_in)
                kept[total++] = a_in ? crossing(a, b, cut) : crossing(b, a, cut);
        }
        count = total;
        memcpy(corners, kept, (size_t)count * sizeof *kept);
    }
    return count;
}

// The first and last of `count` cells that a stretch touches; none if the first is greater.
static int first_cell(float low, int count) {
    return (int)least(most(low, 0), (float)count);
}

static int last_cell(float high, int count) {
    return (int)least(most(high + 1, 0), (float)count) - 1;
}

static void start_spans(Spans *spans, float low, float high) {
    spans->top = first_cell(low, ROWS);
    spans->bottom = last_cell(high, ROWS);
    for (int row = spans->top; row <= spans->bottom; row++) {
        spans->left[row] = COLUMNS;
        spans->right[row] = -1;
    }
}

static void span_edge(Spans *spans, TdVec2 a, TdVec2 b, float slack) {
    TdVec2 low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
    bool level = high.y - low.y < 1e-4f;
    float slope = level ? 0 : (high.x - low.x) / (high.y - low.y);
    for (int row = first_cell(low.y - slack, ROWS); row <= last_cell(high.y + slack, ROWS); row++) {
        float start = least(most((float)row - slack, low.y), high.y);
        float end = least(most((float)row + 1 + slack, low.y), high.y);
        float from = low.x + (start - low.y) * slope;
        float to = level ? high.x : low.x + (end - low.y) * slope;
        spans->left[row] = least(spans->left[row], least(from, to) - slack);
        spans->right[row] = most(spans->right[row], most(from, to) + slack);
    }
}

static uint64_t edge_key(TdVec2 from, TdVec2 to) {
    uint64_t a, b;
    memcpy(&a, &from, sizeof a);
    memcpy(&b, &to, sizeof b);
    return ((a ^ a >> 29) * 0x9e3779b97f4a7c15u + b) | (uint64_t)1 << 63;
}

// An edge that another polygon runs along the other way is no part of the outline.
static bool add_edge(TdOcclusion *occlusion, TdVec2 from, TdVec2 to) {
    const TdMapEntry *twin = td_map_find(&occlusion->open_edges, edge_key(to, from));
    TdOutlineEdge *edge = twin ? &occlusion->edges.items[twin->value] : NULL;
    if (edge && !edge->inner && edge->from.x == to.x && edge->from.y == to.y &&
        edge->to.x == from.x && edge->to.y == from.y) {
        edge->inner = true;
        return true;
    }
    TdMapEntry *entry = td_map_put(&occlusion->open_edges, NULL, edge_key(from, to));
    if (entry)
        entry->value = occlusion->edges.count;
    return entry && TD_APPEND(&occlusion->edges, NULL, (TdOutlineEdge){from, to});
}

// `normal` is the polygon's, twice as long as its area. Widens `box` to what it touches.
static void fill_polygon(TdOcclusion *occlusion, const TdVec3 *corners, int count, TdVec3 normal,
                         TdMeshBounds *box) {
    TdMeshBounds own = TD_MESH_BOUNDS_EMPTY;
    for (int i = 0; i < count; i++)
        own = td_mesh_bounds_joined(own, (TdMeshBounds){corners[i], corners[i]});
    *box = td_mesh_bounds_joined(*box, own);
    Spans spans;
    start_spans(&spans, own.low.y, own.high.y);
    for (int i = 0, j = count - 1; i < count; j = i++)
        span_edge(&spans, (TdVec2){corners[j].x, corners[j].y},
                  (TdVec2){corners[i].x, corners[i].y}, 0);
    // A sliver's slope cannot be trusted, so it counts as its farthest corner.
    bool sliver = fabsf(normal.z) < own.high.x - own.low.x + own.high.y - own.low.y;
    float across = sliver ? 0 : -normal.x / normal.z, down = sliver ? 0 : -normal.y / normal.z;
    float origin = sliver ? own.low.z
                          : corners[0].z - across * corners[0].x - down * corners[0].y +
                                least(across, 0) + least(down, 0);
    for (int row = spans.top; row <= spans.bottom; row++) {
        float *cells = occlusion->draft[row], start = origin + down * (float)row;
        int last = last_cell(spans.right[row], COLUMNS);
        for (int column = first_cell(spans.left[row], COLUMNS); column <= last; column++)
            cells[column] = least(cells[column], most(start + across * (float)column, own.low.z));
    }
}

// `facing` is the sign of the area of the faces that the GPU draws, or 0 for both.
static bool add_triangle(TdOcclusion *occlusion, Clip clips[MOST_CORNERS], float facing,
                         TdMeshBounds *box) {
    int count = cut_polygon(clips, 3);
    TdVec3 corners[MOST_CORNERS] = {0}, normal = {0};
    for (int i = 0; i < count; i++)
        corners[i] = cell_of(clips[i]);
    for (int i = 2; i < count; i++)
        normal = td_vec3_add(normal, td_vec3_cross(td_vec3_sub(corners[i - 1], corners[0]),
                                                   td_vec3_sub(corners[i], corners[0])));
    if (!(fabsf(normal.z) > 0) || normal.z * facing < 0)
        return true;
    fill_polygon(occlusion, corners, count, normal, box);
    for (int i = 0, j = count - 1; i < count; j = i++) {
        TdVec3 from = corners[normal.z > 0 ? j : i], to = corners[normal.z > 0 ? i : j];
        if (!add_edge(occlusion, (TdVec2){from.x, from.y}, (TdVec2){to.x, to.y}))
            return false;
    }
    return true;
}

static void erase_outline(TdOcclusion *occlusion) {
    for (uint32_t i = 0; i < occlusion->edges.count; i++) {
        const TdOutlineEdge *edge = &occlusion->edges.items[i];
        if (edge->inner)
            continue;
        Spans spans;
        start_spans(&spans, least(edge->from.y, edge->to.y) - SLACK,
                    most(edge->from.y, edge->to.y) + SLACK);
        span_edge(&spans, edge->from, edge->to, SLACK);
        for (int row = spans.top; row <= spans.bottom; row++)
            for (int column = first_cell(spans.left[row], COLUMNS);
                 column <= last_cell(spans.right[row], COLUMNS); column++)
                occlusion->draft[row][column] = 0;
    }
}

static void keep_draft(TdOcclusion *occlusion, TdMeshBounds box) {
    int first = first_cell(box.low.x - 1, COLUMNS), last = last_cell(box.high.x + 1, COLUMNS);
    for (int row = first_cell(box.low.y - 1, ROWS); row <= last_cell(box.high.y + 1, ROWS); row++) {
        float *draft = occlusion->draft[row], *depths = occlusion->depths[row];
        for (int column = first; column <= last; column++) {
            depths[column] = most(depths[column], draft[column] < UNTOUCHED ? draft[column] : 0);
            draft[column] = UNTOUCHED;
        }
        occlusion->any = true;
    }
}

bool td_occlusion_draw(TdOcclusion *occlusion, const TdMesh *mesh, uint32_t level,
                       const TdMatrix *matrix, bool double_sided) {
    occlusion->edges.count = 0;
    td_map_clear(&occlusion->open_edges);
    float facing = double_sided ? 0 : td_matrix_determinant(matrix) < 0 ? -1 : 1;
    const uint32_t *indices = mesh->indices + mesh->levels[level].first;
    TdMeshBounds box = TD_MESH_BOUNDS_EMPTY;
    bool ok = true;
    for (uint32_t i = 0; ok && i < mesh->levels[level].count; i += 3) {
        Clip clips[MOST_CORNERS];
        for (uint32_t k = 0; k < 3; k++)
            clips[k] = clip_of(occlusion->lens,
                               td_matrix_point(matrix, mesh->vertices[indices[i + k]].position));
        ok = add_triangle(occlusion, clips, facing, &box);
    }
    erase_outline(occlusion);
    keep_draft(occlusion, box);
    return ok;
}

bool td_occlusion_hides(const TdOcclusion *occlusion, TdMeshBounds bounds) {
    if (!occlusion->any)
        return false;
    // Most of what is seen is seen at its centre, which is quick to tell.
    Clip center = clip_of(occlusion->lens, td_bounds_center(bounds));
    if (fabsf(center.x) < center.w && fabsf(center.y) < center.w) {
        TdVec3 cell = cell_of(center);
        if (cell.z >= occlusion->depths[last_cell(cell.y, ROWS)][last_cell(cell.x, COLUMNS)])
            return false;
    }
    TdMeshBounds box = TD_MESH_BOUNDS_EMPTY;
    for (int i = 0; i < 8; i++) {
        Clip at = clip_of(occlusion->lens, (TdVec3){i & 1 ? bounds.high.x : bounds.low.x,
                                                    i & 2 ? bounds.high.y : bounds.low.y,
                                                    i & 4 ? bounds.high.z : bounds.low.z});
        if (!(at.w > 0 && at.z < at.w))
            return false;
        box = td_mesh_bounds_joined(box, (TdMeshBounds){cell_of(at), cell_of(at)});
    }
    int first = first_cell(box.low.x - SLACK, COLUMNS);
    int last = last_cell(box.high.x + SLACK, COLUMNS);
    int top = first_cell(box.low.y - SLACK, ROWS), bottom = last_cell(box.high.y + SLACK, ROWS);
    for (int row = top; row <= bottom; row++)
        for (int column = first; column <= last; column++)
            if (box.high.z >= occlusion->depths[row][column] * DEPTH_SLACK)
                return false;
    return first <= last && top <= bottom;
}
