// Makes what the renderer draws of a crowd: its members, and a figure with its clips baked.
#include "runtime/base/random.h"
#include "systems/crowd/plan.h"
#include "systems/model/model.h"

enum {
    FRAMES_IN_A_CLIP = 16
};

#define MOST_GLANCE 0.2f // radians by which a member looks aside

// Members -----------------------------------------------------------------------------------------

static float spread(TdRandom *random, float most) {
    return most * (float)(2 * td_random_unit(random) - 1);
}

// It draws the same numbers whatever the plan says, so editing one thing changes only that.
static bool seat_member(const TdCrowdPlan *plan, const TdSeatBlock *block, TdVec3 seat,
                        TdRandom *random, TdCrowdMember *member) {
    *member = (TdCrowdMember){seat};
    member->position.x += spread(random, block->jitter);
    member->position.z += spread(random, block->jitter);
    member->yaw = block->facing * (float)(TD_PI / 180) + spread(random, MOST_GLANCE);
    member->scale = 1 + spread(random, plan->size_variety);
    member->phase = (float)td_random_below(random, 1 << 16) / (1 << 16);
    member->group = (uint8_t)td_random_below(random, TD_CROWD_GROUPS);
    for (uint32_t i = 0; i < TD_CROWD_TINTS; i++) {
        double pick = td_random_unit(random);
        if (i >= plan->palettes.count)
            continue;
        const TdCrowdPalette *palette = &plan->palettes.items[i];
        TdColor color = palette->colors.items[(uint32_t)(pick * palette->colors.count)];
        member->tints[i][0] = (uint8_t)(color.r * 255 + 0.5f);
        member->tints[i][1] = (uint8_t)(color.g * 255 + 0.5f);
        member->tints[i][2] = (uint8_t)(color.b * 255 + 0.5f);
    }
    return td_random_unit(random) < plan->occupancy * block->occupancy;
}

static bool make_members(const TdCrowdPlan *plan, TdCrowdBodies *bodies, TdError *error) {
    size_t size = ((size_t)plan->seats + 1) * sizeof(TdCrowdMember), count = 0;
    TdCrowdMember *members = td_alloc(NULL, size);
    if (!members)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < plan->blocks.count; i++) {
        const TdSeatBlock *block = &plan->blocks.items[i];
        TdRandom random = td_random_seeded((uint64_t)plan->seed << 32 | i);
        for (uint32_t row = 0; row < block->rows; row++) {
            TdVec3 first = td_vec3_add_scaled(block->position, block->row_step, (float)row);
            for (uint32_t column = 0; column < block->columns; column++)
                count += seat_member(plan, block,
                                     td_vec3_add_scaled(first, block->column_step, (float)column),
                                     &random, &members[count]);
        }
    }
    bodies->crowd = count ? td_crowd_create(members, count, error) : NULL;
    td_free(NULL, members, size);
    return !count || bodies->crowd;
}

// The figure: the frames of each clip, and then one at rest
// ----------------------------------------

TdCrowdMotion td_crowd_motion(const TdCrowdPlan *plan, uint32_t number, double seconds) {
    if (number >= td_crowd_clip_count(plan))
        return (TdCrowdMotion){td_crowd_clip_count(plan) * FRAMES_IN_A_CLIP, 1};
    int32_t clip = td_model_index(plan->figure, TD_MODEL_CLIPS, td_crowd_clip(plan, number));
    double loops = seconds / plan->figure->clips.items[clip].duration;
    return (TdCrowdMotion){number * FRAMES_IN_A_CLIP, FRAMES_IN_A_CLIP,
                           isfinite(loops) ? (float)(loops - floor(loops)) : 0};
}

// Parts of one skin, or of one node, share their joints.
static void describe_parts(const TdCrowdPlan *plan, const TdMaterial *materials, TdFigure *figure) {
    const TdModel *model = plan->figure;
    figure->part_count = (uint32_t)model->parts.count;
    for (uint32_t i = 0; i < figure->part_count; i++) {
        const TdModelPart *parts = model->parts.items, *part = &parts[i];
        const TdMesh *mesh = model->meshes.items[part->mesh];
        uint32_t twin = 0;
        while (parts[twin].skin != part->skin ||
               (part->skin == TD_MODEL_NONE && parts[twin].node != part->node))
            twin++;
        figure->parts[i] =
            (TdFigurePart){mesh, materials[part->material],
                           twin < i ? figure->parts[twin].first_joint : figure->joint_count};
        if (twin == i)
            figure->joint_count += part->skin == TD_MODEL_NONE ? 1 : mesh->joint_count;
        for (uint32_t j = 0; j < plan->palettes.count; j++) {
            TdName wanted = plan->palettes.items[j].material;
            if (wanted ? wanted == td_name(model->materials.items[part->material].name)
                       : !figure->parts[i].tint)
                figure->parts[i].tint = j + 1;
        }
    }
}

static void bake_frame(const TdCrowdPlan *plan, const TdFigure *figure, uint32_t frame,
                       TdNodePose *pose, TdMatrix *world, TdMatrix *joints) {
    const TdModel *model = plan->figure;
    td_model_rest(model, pose, NULL);
    if (frame + 1 < figure->frame_count) {
        int32_t clip =
            td_model_index(model, TD_MODEL_CLIPS, td_crowd_clip(plan, frame / FRAMES_IN_A_CLIP));
        float phase = (float)(frame % FRAMES_IN_A_CLIP) / FRAMES_IN_A_CLIP;
        td_model_sample(model, (uint32_t)clip, phase * model->clips.items[clip].duration, pose,
                        NULL);
    }
    td_model_compose(model, pose, world);
    for (uint32_t i = 0; i < figure->part_count; i++) {
        const TdModelPart *part = &model->parts.items[i];
        if (part->skin == TD_MODEL_NONE)
            joints[figure->parts[i].first_joint] = world[part->node];
        else
            td_model_palette(model, (uint32_t)part->skin, world,
                             joints + figure->parts[i].first_joint);
    }
}

static bool make_figure(const TdCrowdPlan *plan, TdAssets *assets, TdCrowdBodies *bodies,
                        TdError *error) {
    const TdMaterial *materials = td_model_materials(plan->figure, assets);
    if (!materials)
        return td_fail_memory(error);
    TdFigure figure = {.frame_count = td_crowd_clip_count(plan) * FRAMES_IN_A_CLIP + 1};
    describe_parts(plan, materials, &figure);
    TdArena arena = {0};
    TdNodePose *pose = td_arena_alloc(&arena, plan->figure->nodes.count * sizeof *pose);
    TdMatrix *world = td_arena_alloc(&arena, plan->figure->nodes.count * sizeof *world);
    TdMatrix *frames =
        td_arena_alloc(&arena, (size_t)figure.frame_count * figure.joint_count * sizeof *frames);
    for (uint32_t i = 0; !arena.failed && i < figure.frame_count; i++)
        bake_frame(plan, &figure, i, pose, world, frames + (size_t)i * figure.joint_count);
    figure.frames = frames;
    bool ok = arena.failed ? td_fail_memory(error)
                           : (bodies->figure = td_figure_create(&figure, error)) != NULL;
    td_arena_free(&arena);
    return ok;
}

// Sharing them ------------------------------------------------------------------------------------

void td_crowd_bodies_free(TdCrowdBodies *bodies) {
    if (!bodies)
        return;
    td_crowd_release(bodies->crowd);
    td_figure_release(bodies->figure);
    TD_DELETE(NULL, bodies);
}

const TdCrowdBodies *td_crowd_bodies(const TdCrowdPlan *plan, TdAssets *assets, TdAssetId id) {
    _Atomic(TdCrowdBodies *) *shared = &((TdCrowdPlan *)plan)->bodies;
    TdCrowdBodies *known = atomic_load(shared), *made = known ? NULL : TD_NEW(NULL, TdCrowdBodies);
    if (!made)
        return known;
    TdError error;
    if (!make_figure(plan, assets, made, &error) || !make_members(plan, made, &error))
        td_assets_warn(assets, id, &error);
    if (atomic_compare_exchange_strong(shared, &known, made))
        return made;
    td_crowd_bodies_free(made);
    return known;
}
