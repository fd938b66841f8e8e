// Entities that follow a bone of their parent's model.
#include "systems/animator/animator.h"

// The parent that was last posed, since its attachments are usually neighbours.
typedef struct Holder {
    TdEntity entity;
    const TdModel *model;
    const TdNodePose *pose;
} Holder;

static bool follow(const TdAnimators *animators, TdEntity entity, const TdAttachment *attachment,
                   Holder *holder, TdError *error) {
    TdModels *models = animators->models;
    TdEntity parent = td_scene_parent(models->scene, entity);
    if (!td_entity_equal(parent, holder->entity)) {
        *holder = (Holder){parent};
        if (parent.index && !td_models_file(models, parent, &holder->model, error))
            return false;
        if (holder->model && !(holder->pose = td_models_pose(models, parent, holder->model, error)))
            return false;
    }
    int32_t node = holder->model ? td_model_index(holder->model, TD_MODEL_NODES, attachment->bone)
                                 : TD_MODEL_NONE;
    if (node == TD_MODEL_NONE)
        return true;
    TdTransform bone = td_bone_place(holder->model, holder->pose, node);
    TdTransform *own = &td_scene_transforms(models->scene)[entity.index];
    own->position = td_vec3_add(bone.position, td_quat_rotate(bone.rotation, attachment->offset));
    own->rotation = td_quat_multiply(bone.rotation, attachment->rotation);
    td_scene_note_move(models->scene, entity);
    return true;
}

// A script may give it its parent later, so it need not have one yet.
bool td_attachment_added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                         TdError *error) {
    const TdAttachment *attachment = row;
    Holder holder = {0};
    return follow(context->system, entity, attachment, &holder, error) &&
           (!holder.model || !attachment->bone ||
            td_model_require(holder.model, TD_MODEL_NODES,
                             td_names_text(context->names, attachment->bone), error) >= 0 ||
            td_fail_there(error, td_place_of_member(source, "bone")));
}

bool td_attachments_update(TdGameContext *context, TdError *error) {
    const TdAnimators *animators = context->system;
    const TdColumn *column = animators->attachments;
    Holder holder = {0};
    for (uint32_t row = 0; row < column->count; row++)
        if (!follow(animators, td_entity_at(context->world, column->slots[row]),
                    td_column_row(column, row), &holder, error))
            return false;
    return true;
}
