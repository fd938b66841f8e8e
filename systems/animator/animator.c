// The animator system's declarations: it plays the clips of models, alone or by a state machine.
#include "systems/animator/animator.h"

static const TdField layer_fields[] = {
    TD_FIELD(TdLayer, state, TD_NAME),      TD_FIELD(TdLayer, lead, TD_NAME),
    TD_FIELD(TdLayer, time, TD_DOUBLE),     TD_FIELD(TdLayer, fade, TD_FLOAT),
    TD_FIELD(TdLayer, fade_step, TD_FLOAT), TD_FIELD(TdLayer, loop, TD_BOOL),
};
static const TdType layer_type = TD_TYPE("layer", TdLayer, layer_fields);

static const TdField value_fields[] = {
    TD_FIELD(TdDialValue, name, TD_NAME),
    TD_FIELD(TdDialValue, value, TD_FLOAT),
    TD_FIELD(TdDialValue, goal, TD_FLOAT),
};
static const TdType value_type = TD_TYPE("parameter", TdDialValue, value_fields);

static const TdField animator_fields[] = {
    TD_FIELD(TdAnimator, machine, TD_ASSET, .asset_type = TD_ASSET_ANIMATOR,
             .doc = "A state machine; with none, each clip of the model is a state."),
    TD_FIELD(TdAnimator, state, TD_NAME,
             .doc = "Setting it fades to that state. \"\" is the machine's first, or at rest."),
    TD_FIELD(TdAnimator, speed, TD_FLOAT, .initial.number = 1, .maximum = 100,
             .doc = "Multiplies how fast clips play."),
    TD_FIELD(TdAnimator, loop, TD_BOOL, .initial.number = true,
             .doc = "Without a machine: false holds the clip's last frame."),
    TD_FIELD(TdAnimator, playing, TD_BOOL, .initial.number = true,
             .doc = "False holds the pose, and the machine."),
    TD_FIELD(TdAnimator, layers, TD_ARRAY, .element = TD_STRUCT, .type = &layer_type,
             .flags = TD_FIELD_INTERNAL),
    TD_FIELD(TdAnimator, parameters, TD_ARRAY, .element = TD_STRUCT, .type = &value_type,
             .flags = TD_FIELD_INTERNAL),
};

static const TdField attachment_fields[] = {
    TD_FIELD(TdAttachment, bone, TD_NAME, .doc = "A node of the parent's model."),
    TD_FIELD(TdAttachment, offset, TD_VEC3, .doc = "From the bone, along its axes."),
    TD_FIELD(TdAttachment, rotation, TD_QUAT, .doc = "Relative to the bone."),
};

#define ARGUMENT(member, name, text)                                                               \
    { name, offsetof(TdAnimatorEvent, member), sizeof(TdName), TD_NAME, .doc = text }

static const TdField clip_event_fields[] = {
    ARGUMENT(first, "name", "As the machine's file gives it."),
    ARGUMENT(second, "state", "The state that is playing."),
};
static const TdField ended_fields[] = {ARGUMENT(first, "state", "The state, or clip, that ended.")};
static const TdField entered_fields[] = {
    ARGUMENT(first, "state", "The state, or clip, that has begun."),
    ARGUMENT(second, "previous", "The one that it fades from."),
};

const TdEventDecl td_animator_events[] = {
    {TD_TYPE("clip_event", TdAnimatorEvent, clip_event_fields),
     .doc = "The entity's animator has passed one of its machine's `events`."},
    {TD_TYPE("clip_ended", TdAnimatorEvent, ended_fields),
     .doc = "A state of the entity's animator that does not loop has reached its last frame."},
    {TD_TYPE("animator_state", TdAnimatorEvent, entered_fields),
     .doc = "The entity's animator has entered a state, other than the one that it began in."},
};

// A machine may serve any model that has its clips.
static bool check_clips(const TdRig *rig, TdError *error) {
    TdModels *models = ((TdAnimators *)rig->context->system)->models;
    const TdModelComponent *row = td_component(models->column, rig->entity);
    const TdModel *model = NULL;
    if (rig->machine && row && row->file != rig->machine->model &&
        !td_models_file(models, rig->entity, &model, error))
        return false;
    for (uint32_t i = 0; model && i < rig->machine->states.count; i++) {
        const TdMachineState *state = &rig->machine->states.items[i];
        for (uint32_t j = 0; j < state->blend.count; j++)
            if (td_model_require(model, TD_MODEL_CLIPS,
                                 td_names_text(rig->context->names, state->blend.items[j].clip),
                                 error) == TD_MODEL_NONE)
                return td_fail_within(error, "for the state \"%s\"",
                                      td_names_text(rig->context->names, state->name));
    }
    return true;
}

static bool check_state(const TdRig *rig, TdError *error) {
    return td_rig_check_state(rig, td_names_text(rig->context->names, rig->row->state), error);
}

static bool added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                  TdError *error) {
    (void)row;
    TdRig rig;
    return td_rig_open(context, entity, &rig, error) && check_clips(&rig, error) &&
           (check_state(&rig, error) ||
            td_fail_there(error, td_place_of_member(source, "state"))) &&
           td_rig_reset(&rig, rig.row->state, error);
}

static bool changed(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                    TdError *error) {
    (void)row;
    TdRig rig;
    if (field->kind == TD_NAME)
        return td_rig_open(context, entity, &rig, error) && check_state(&rig, error) &&
               td_rig_enter(&rig, rig.row->state, -1, error);
    if (field->kind != TD_ASSET)
        return true;
    return td_rig_open(context, entity, &rig, error) && check_clips(&rig, error) &&
           td_rig_reset(&rig, check_state(&rig, &(TdError){0}) ? rig.row->state : 0, error);
}

static bool attachment_changed(TdGameContext *context, TdEntity entity, void *row,
                               const TdField *field, TdError *error) {
    (void)field;
    return td_attachment_added(context, entity, row, NULL, error);
}

static const TdComponentDecl components[] = {
    {TD_TYPE("animator", TdAnimator, animator_fields), .added = added, .changed = changed,
     .doc = "Plays the clips of the entity's model."},
    {TD_TYPE("attachment", TdAttachment, attachment_fields), .added = td_attachment_added,
     .changed = attachment_changed,
     .doc = "Keeps the entity's position and rotation on a bone of its parent's model."},
};

static bool update(TdGameContext *context, TdError *error) {
    const TdColumn *column = ((const TdAnimators *)context->system)->column;
    for (uint32_t row = 0; row < column->count; row++) {
        TdRig rig;
        if (((const TdAnimator *)td_column_row(column, row))->playing &&
            !td_entity_paused(context->world, column->slots[row]) &&
            !(td_rig_open(context, td_entity_at(context->world, column->slots[row]), &rig, error) &&
              td_rig_advance(&rig, error)))
            return false;
    }
    return td_attachments_update(context, error);
}

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdAnimators *animators = context->system;
    *animators = (TdAnimators){td_context_system(context, "model"),
                               td_world_column(context->world, &components[0]),
                               td_world_column(context->world, &components[1])};
    animators->models->poser = (TdPoser){context, animators->column, td_animator_pose};
    return true;
}

// It runs after the scripts, so what they ask for shows in the same tick.
static const TdGameSystemDecl animator_system = {
    .name = "animator",
    .doc = "Plays, blends and cross-fades the clips of models.",
    .version = 1,
    .needs = TD_NAMES("model"),
    .phase = TD_PHASE_LATE,
    .size = sizeof(TdAnimators),
    .components = TD_LIST(components),
    .functions = TD_LIST(td_animator_functions),
    .events = TD_LIST(td_animator_events),
    .init = init,
    .update = update,
};

static void list_bones(TdGameContext *context, TdEntity entity, TdArena *arena, TdValue *names) {
    TdModels *models = ((TdAnimators *)context->system)->models;
    TdEntity parent = td_scene_parent(models->scene, entity);
    if (parent.index)
        td_models_list_names(models, parent, TD_MODEL_NODES, arena, names);
}

static const TdNameListDecl states = {components, &animator_fields[1], td_animator_list_states};
static const TdNameListDecl bones = {components, attachment_fields, list_bones};
static const TdPreviewDecl model_preview = {components, td_preview_model, td_preview_controls};
static const TdPreviewDecl machine_preview = {components, td_preview_machine, td_preview_controls};

bool td_animator_register(TdRegistry *registry, TdError *error);

bool td_animator_register(TdRegistry *registry, TdError *error) {
    const char *type = TD_ASSET_ANIMATOR;
    return td_registry_add(registry, TD_KIND_ASSET_TYPE, type, &td_machine_asset_type, error) &&
           td_registry_add(registry, TD_KIND_DATA_FORMAT, type, &td_machine_format, error) &&
           td_registry_add(registry, TD_KIND_PREVIEW, type, &machine_preview, error) &&
           td_registry_add(registry, TD_KIND_PREVIEW, TD_ASSET_MODEL, &model_preview, error) &&
           td_registry_add(registry, TD_KIND_NAME_LIST, "animator.state", &states, error) &&
           td_registry_add(registry, TD_KIND_NAME_LIST, "attachment.bone", &bones, error) &&
           td_registry_add_system(registry, &animator_system, error);
}
