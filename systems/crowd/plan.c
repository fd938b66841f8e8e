#include "systems/crowd/plan.h"

#include "systems/model/model.h"

#define FARTHEST 1e6

static const TdField block_fields[] = {
    TD_FIELD(TdSeatBlock, position, TD_VEC3, .minimum = -FARTHEST, .maximum = FARTHEST,
             .doc = "Its first seat, relative to the entity."),
    TD_FIELD(TdSeatBlock, columns, TD_UINT, .initial.number = 1, .minimum = 1,
             .maximum = TD_CROWD_MOST_MEMBERS, .doc = "The seats in each row."),
    TD_FIELD(TdSeatBlock, rows, TD_UINT, .initial.number = 1, .minimum = 1,
             .maximum = TD_CROWD_MOST_MEMBERS, .doc = "How many rows it has."),
    TD_FIELD(TdSeatBlock, column_step, TD_VEC3, .initial.vector = {1, 0, 0}, .minimum = -FARTHEST,
             .maximum = FARTHEST, .doc = "From a seat to its neighbour."),
    TD_FIELD(TdSeatBlock, row_step, TD_VEC3, .initial.vector = {0, 0, -1}, .minimum = -FARTHEST,
             .maximum = FARTHEST, .doc = "From a row to the next."),
    TD_FIELD(TdSeatBlock, facing, TD_FLOAT, .minimum = -3600, .maximum = 3600,
             .doc = "Degrees by which its members are turned about Y."),
    TD_FIELD(TdSeatBlock, jitter, TD_FLOAT, .maximum = FARTHEST,
             .doc = "How far along X and Z a member may be from its seat."),
    TD_FIELD(TdSeatBlock, occupancy, TD_FLOAT, .initial.number = 1, .maximum = 1,
             .doc = "Multiplies the file's."),
};
static const TdType block_type = TD_TYPE("block", TdSeatBlock, block_fields);

static const TdField palette_fields[] = {
    TD_FIELD(TdCrowdPalette, material, TD_NAME, .doc = "A material of the model; \"\" for all."),
    TD_FIELD(TdCrowdPalette, colors, TD_ARRAY, .element = TD_COLOR,
             .doc = "Each member multiplies it by one of these. Repeat one to make it likelier."),
};
static const TdType palette_type = TD_TYPE("palette", TdCrowdPalette, palette_fields);

static const TdField plan_fields[] = {
    TD_FIELD(TdCrowdPlan, model, TD_ASSET, .asset_type = TD_ASSET_MODEL,
             .doc = "What every member looks like."),
    TD_FIELD(TdCrowdPlan, seed, TD_UINT, .doc = "Another seed seats and dresses them otherwise."),
    TD_FIELD(TdCrowdPlan, occupancy, TD_FLOAT, .initial.number = 1, .maximum = 1,
             .doc = "The share of the seats that are taken."),
    TD_FIELD(TdCrowdPlan, size_variety, TD_FLOAT, .maximum = 0.9,
             .doc = "The fraction by which a member may be larger or smaller."),
    TD_FIELD(TdCrowdPlan, backdrop, TD_BOOL,
             .doc = "Draws distant members smoother and faster, but they then do not hide "
                    "sprites, particles, glass or another backdrop."),
    TD_FIELD(TdCrowdPlan, clips, TD_ARRAY, .element = TD_NAME,
             .doc = "Up to four loops, of which each calm member plays one."),
    TD_FIELD(TdCrowdPlan, excited_clips, TD_ARRAY, .element = TD_NAME,
             .doc = "The same for those that are excited."),
    TD_FIELD(TdCrowdPlan, palettes, TD_ARRAY, .element = TD_STRUCT, .type = &palette_type,
             .doc = "Up to two."),
    TD_FIELD(TdCrowdPlan, blocks, TD_ARRAY, .element = TD_STRUCT, .type = &block_type,
             .doc = "Grids of seats."),
};

const TdDataFormatDecl td_crowd_format = {TD_TYPE("crowd", TdCrowdPlan, plan_fields), 1};

TdMeshBounds td_seat_block_bounds(const TdCrowdPlan *plan, const TdSeatBlock *block) {
    TdMatrix grid = {block->column_step, block->row_step, .origin = block->position};
    TdMeshBounds seats = td_mesh_bounds_moved(
        (TdMeshBounds){.high = {(float)block->columns - 1, (float)block->rows - 1}}, &grid);
    TdMatrix turn = td_matrix_compose(
        (TdVec3){0}, td_quat_around((TdVec3){0, 1, 0}, block->facing * TD_PI / 180),
        (TdVec3){1, 1, 1});
    TdMeshBounds body = td_mesh_bounds_moved(plan->figure->bounds, &turn);
    return (TdMeshBounds){td_vec3_add(seats.low, body.low), td_vec3_add(seats.high, body.high)};
}

static bool check_clips(const TdCrowdPlan *plan, const TdClipNames *clips, TdNames *names,
                        const TdValue *file, const char *key, TdError *error) {
    if (clips->count > TD_CROWD_GROUPS)
        return td_fail_value(error, td_place_of_member(file, key), "\"%s\" takes at most %d clips",
                             key, TD_CROWD_GROUPS);
    for (uint32_t i = 0; i < clips->count; i++)
        if (td_model_require(plan->figure, TD_MODEL_CLIPS, td_names_text(names, clips->items[i]),
                             error) == TD_MODEL_NONE)
            return td_fail_there(error, td_place_of_item(file, key, i));
    return true;
}

static bool check_palettes(const TdCrowdPlan *plan, TdNames *names, const TdValue *file,
                           TdError *error) {
    for (uint32_t i = 0; i < plan->palettes.count; i++) {
        const TdCrowdPalette *palette = &plan->palettes.items[i];
        const TdValue *place = td_place_of_item(file, "palettes", i);
        if (i == TD_CROWD_TINTS)
            return td_fail_value(error, place, "a crowd has at most %d palettes", TD_CROWD_TINTS);
        if (!palette->colors.count)
            return td_fail_value(error, place, "a palette needs some \"colors\"");
        if (palette->material &&
            td_model_require(plan->figure, TD_MODEL_MATERIALS,
                             td_names_text(names, palette->material), error) == TD_MODEL_NONE)
            return td_fail_there(error, td_place_of_member(place, "material"));
    }
    return true;
}

static bool count_seats(TdCrowdPlan *plan, const TdValue *file, TdError *error) {
    for (uint32_t i = 0; i < plan->blocks.count; i++) {
        uint64_t seats = (uint64_t)plan->blocks.items[i].columns * plan->blocks.items[i].rows;
        if (seats + plan->seats > TD_CROWD_MOST_MEMBERS)
            return td_fail_value(error, td_place_of_item(file, "blocks", i),
                                 "a crowd has at most %d seats", TD_CROWD_MOST_MEMBERS);
        plan->seats += (uint32_t)seats;
    }
    return true;
}

static bool finish(TdCrowdPlan *plan, TdAssetLoad *load, const TdValue *file, TdError *error) {
    if (!plan->model)
        return td_fail_value(error, file, "a crowd needs a \"model\"");
    const TdValue *place = td_place_of_member(file, "model");
    plan->figure = td_asset_load_dependency(load, plan->model, TD_ASSET_MODEL, error);
    if (!plan->figure) {
        td_error_asked_by(error, load->path, place->line);
        return false;
    }
    if (!plan->figure->parts.count || plan->figure->parts.count > TD_FIGURE_MOST_PARTS)
        return td_fail_value(error, place,
                             "the model has %u meshes, and a crowd's needs 1 to %d: join those "
                             "that share a material",
                             (unsigned)plan->figure->parts.count, TD_FIGURE_MOST_PARTS);
    return check_clips(plan, &plan->clips, load->names, file, "clips", error) &&
           check_clips(plan, &plan->excited_clips, load->names, file, "excited_clips", error) &&
           check_palettes(plan, load->names, file, error) && count_seats(plan, file, error);
}

static void unload(void *data) {
    TdCrowdPlan *plan = data;
    td_crowd_bodies_free(atomic_load(&plan->bodies));
    td_type_release(&td_crowd_format.type, plan, NULL);
    TD_DELETE(NULL, plan);
}

static void prepare(const void *plan, TdAssets *assets, TdAssetId id) {
    td_crowd_bodies(plan, assets, id);
}

static bool load_plan(TdAssetLoad *load, TdError *error) {
    TdCrowdPlan *plan = TD_NEW(NULL, TdCrowdPlan);
    if (!plan)
        return td_fail_memory(error);
    TdArena arena = {0};
    TdValue file;
    bool ok = td_data_format_read(&td_crowd_format, load, plan, &arena, &file, error) &&
              finish(plan, load, &file, error);
    td_arena_free(&arena);
    if (!ok) {
        unload(plan);
        return false;
    }
    load->data = plan;
    load->data_size = sizeof *plan + load->size;
    load->prepare = prepare;
    return true;
}

static void describe(const void *data, TdArena *arena, TdValue *object) {
    td_value_set(arena, object, "seats", td_integer(((const TdCrowdPlan *)data)->seats));
}

const TdAssetTypeDecl td_crowd_asset_type = {
    .name = TD_ASSET_CROWD,
    .doc = "Blocks of seats, and the model, clips and colours of those who sit in them.",
    .extensions = TD_NAMES(".crowd.json"),
    .is_text = true,
    .load = load_plan,
    .unload = unload,
    .describe = describe,
};
