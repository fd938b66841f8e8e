#include "runtime/render/counted.h"
#include "runtime/render/crowd_private.h"

#include <string.h>

static bool check_figure(const TdFigure *def, TdError *error) {
    if (!def->part_count || def->part_count > TD_FIGURE_MOST_PARTS)
        return td_fail(error, "a crowd's figure has from 1 to %d meshes, not %u",
                       TD_FIGURE_MOST_PARTS, def->part_count);
    if (def->joint_count > TD_FIGURE_MOST_PARTS * TD_MESH_MOST_JOINTS ||
        (def->joint_count && (!def->frame_count || def->frame_count > TD_FIGURE_MOST_FRAMES)))
        return td_fail(error, "a crowd's figure has from 1 to %d frames, not %u of %u joints",
                       TD_FIGURE_MOST_FRAMES, def->frame_count, def->joint_count);
    for (uint32_t i = 0; i < def->part_count; i++) {
        const TdFigurePart *part = &def->parts[i];
        uint64_t joints = part->mesh->joint_count ? part->mesh->joint_count : 1;
        if (def->joint_count && part->first_joint + joints > def->joint_count)
            return td_fail(error, "mesh %u of a crowd's figure needs joints that it lacks", i);
        if (part->tint > TD_CROWD_TINTS)
            return td_fail(error, "a crowd's members have %d tints, not %u", TD_CROWD_TINTS,
                           part->tint);
    }
    return true;
}

static void empty_figure(void *block) {
    const TdFigure *figure = block;
    for (uint32_t i = 0; i < figure->part_count; i++) {
        td_mesh_release(figure->parts[i].mesh);
        for (int slot = 0; slot < TD_MAP_COUNT; slot++)
            td_image_release(figure->parts[i].material.maps[slot].image);
    }
}

// Exact, since the pictures of distant members are framed by it.
static void add_part_bounds(TdFigure *figure, const TdFigurePart *part) {
    for (size_t frame = 0; frame < figure->frame_count; frame++) {
        const TdMatrix *joints = figure->frames + frame * figure->joint_count + part->first_joint;
        for (uint32_t i = 0; i < part->mesh->vertex_count; i++) {
            TdVec3 point = td_figure_position(part->mesh, i, joints);
            figure->bounds = td_mesh_bounds_joined(figure->bounds, (TdMeshBounds){point, point});
            float radius = sqrtf(point.x * point.x + point.z * point.z);
            figure->radius = radius > figure->radius ? radius : figure->radius;
        }
    }
}

const TdFigure *td_figure_create(const TdFigure *def, TdError *error) {
    if (!check_figure(def, error))
        return NULL;
    // One that stands still gets a frame that moves nothing, so that all are drawn alike.
    uint32_t joint_count = def->joint_count ? def->joint_count : 1;
    for (uint32_t i = 0; i < def->part_count; i++)
        if (def->parts[i].mesh->joint_count > joint_count)
            joint_count = def->parts[i].mesh->joint_count;
    uint32_t frame_count = def->joint_count ? def->frame_count : 1;
    size_t count = (size_t)joint_count * frame_count;
    TdFigure *figure =
        td_counted_create(sizeof *figure + count * sizeof(TdMatrix), empty_figure, error);
    if (!figure)
        return NULL;
    TdMatrix *frames = (TdMatrix *)(figure + 1);
    for (size_t i = 0; i < count; i++)
        frames[i] = def->joint_count ? def->frames[i] : (TdMatrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    *figure = *def;
    figure->joint_count = joint_count;
    figure->frame_count = frame_count;
    figure->frames = frames;
    figure->bounds = TD_MESH_BOUNDS_EMPTY;
    figure->radius = 0;
    for (TdFigurePart *part = figure->parts; part < figure->parts + figure->part_count; part++) {
        td_mesh_retain(part->mesh);
        for (int slot = 0; slot < TD_MAP_COUNT; slot++)
            if (part->material.maps[slot].image)
                td_image_retain(part->material.maps[slot].image);
        if (part->material.alpha_mode == TD_ALPHA_BLEND)
            part->material.alpha_mode = TD_ALPHA_MASK;
        part->first_joint = def->joint_count ? part->first_joint : 0;
        add_part_bounds(figure, part);
    }
    return figure;
}

const TdFigure *td_figure_retain(const TdFigure *figure) {
    return td_counted_retain(figure);
}

void td_figure_release(const TdFigure *figure) {
    td_counted_release(figure);
}

static TdCrowdChunk measure(const TdSeat *seats, size_t count) {
    TdCrowdChunk chunk = {TD_MESH_BOUNDS_EMPTY};
    for (const TdSeat *seat = seats; seat < seats + count; seat++) {
        chunk.bounds =
            td_mesh_bounds_joined(chunk.bounds, (TdMeshBounds){seat->position, seat->position});
        chunk.scale = seat->scale > chunk.scale ? seat->scale : chunk.scale;
    }
    return chunk;
}

// Hoare's selection: leaves the `nth` lowest along `axis` before all the others.
static void select_lowest(TdSeat *seats, ptrdiff_t count, ptrdiff_t nth, TdVec3 axis) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        float pivot = td_vec3_dot(seats[nth].position, axis);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (td_vec3_dot(seats[i].position, axis) < pivot)
                i++;
            while (td_vec3_dot(seats[j].position, axis) > pivot)
                j--;
            if (i <= j) {
                TdSeat swapped = seats[i];
                seats[i++] = seats[j];
                seats[j--] = swapped;
            }
        }
        low = j < nth ? i : low;
        high = nth < i ? j : high;
    }
}

// Halves the members across their longest side until they are chunks.
static void divide(TdSeat *seats, size_t count, TdCrowdChunk *chunks) {
    TdCrowdChunk all = measure(seats, count);
    if (count <= TD_CROWD_CHUNK) {
        *chunks = all;
        return;
    }
    TdVec3 size = td_vec3_sub(all.bounds.high, all.bounds.low);
    TdVec3 axis = size.x >= size.y && size.x >= size.z ? (TdVec3){1, 0, 0}
                  : size.y >= size.z                   ? (TdVec3){0, 1, 0}
                                                       : (TdVec3){0, 0, 1};
    size_t half = (count + TD_CROWD_CHUNK - 1) / TD_CROWD_CHUNK / 2, first = half * TD_CROWD_CHUNK;
    select_lowest(seats, (ptrdiff_t)count, (ptrdiff_t)first, axis);
    divide(seats, first, chunks);
    divide(seats + first, count - first, chunks + half);
}

static bool seat_member(const TdCrowdMember *member, uint32_t index, TdSeat *seat, TdError *error) {
    if (!isfinite(td_vec3_length(member->position) + member->yaw + member->scale + member->phase) ||
        member->scale < 0)
        return td_fail(error, "member %u of a crowd has a negative scale or an endless number",
                       index);
    if (member->group >= TD_CROWD_GROUPS)
        return td_fail(error, "a crowd's groups go from 0 to %d, not to %u", TD_CROWD_GROUPS - 1,
                       member->group);
    uint32_t mix = index * 0x9e3779b9u;
    *seat = (TdSeat){member->position,
                     member->scale,
                     fmodf(member->yaw, (float)(2 * TD_PI)),
                     member->phase - floorf(member->phase),
                     .group = member->group,
                     .keenness = (uint8_t)((mix ^ mix >> 15) * 0x85ebca6bu >> 24)};
    memcpy(seat->first_tint, member->tints[0], sizeof seat->first_tint);
    memcpy(seat->second_tint, member->tints[1], sizeof seat->second_tint);
    return true;
}

const TdCrowd *td_crowd_create(const TdCrowdMember *members, size_t count, TdError *error) {
    if (count > TD_CROWD_MOST_MEMBERS) {
        (void)td_fail(error, "a crowd has at most %d members", TD_CROWD_MOST_MEMBERS);
        return NULL;
    }
    size_t chunks = (count + TD_CROWD_CHUNK - 1) / TD_CROWD_CHUNK;
    TdCrowd *crowd = td_counted_create(
        sizeof *crowd + chunks * (TD_CROWD_CHUNK * sizeof(TdSeat) + sizeof(TdCrowdChunk)), NULL,
        error);
    if (!crowd)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!seat_member(&members[i], i, &crowd->seats[i], error)) {
            td_crowd_release(crowd);
            return NULL;
        }
    }
    crowd->member_count = (uint32_t)count;
    crowd->chunk_count = (uint32_t)chunks;
    crowd->whole = measure(crowd->seats, count);
    crowd->chunks = (TdCrowdChunk *)(crowd->seats + chunks * TD_CROWD_CHUNK);
    if (count)
        divide(crowd->seats, count, crowd->chunks);
    return crowd;
}

const TdCrowd *td_crowd_retain(const TdCrowd *crowd) {
    return td_counted_retain(crowd);
}

void td_crowd_release(const TdCrowd *crowd) {
    td_counted_release(crowd);
}
