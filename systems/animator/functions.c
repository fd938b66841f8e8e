// What scripts can do with animators.
#include "systems/animator/animator.h"

static bool open_rig(const TdCall *call, TdRig *rig) {
    return td_rig_open(call->context, call->arguments[0].entity, rig, call->error);
}

static bool has_ended(const TdLayer *layer) {
    return layer && !layer->loop && layer->time >= 1;
}

static bool play(TdCall *call) {
    const char *name = call->arguments[1].text;
    const TdValue *fade = &call->arguments[2];
    TdRig rig;
    if (!open_rig(call, &rig))
        return false;
    if (fade->kind != TD_VALUE_NULL && (fade->number < 0 || fade->number > TD_LONGEST_FADE))
        return td_fail(call->error, "a fade lasts from 0 to %d seconds", TD_LONGEST_FADE);
    TdName state = td_name(name);
    bool runs = state == rig.row->state && !has_ended(td_current_layer(rig.row));
    if ((!runs || call->arguments[3].boolean) &&
        !(td_rig_check_state(&rig, name, call->error) &&
          td_names_add(call->context->names, name, &state, call->error) &&
          td_rig_enter(&rig, state, fade->kind == TD_VALUE_NULL ? -1 : (float)fade->number,
                       call->error)))
        return false;
    rig.row->playing = true;
    return true;
}

static const TdDial *open_dial(const TdCall *call, TdRig *rig) {
    if (!open_rig(call, rig))
        return NULL;
    if (rig->machine)
        return td_machine_require_dial(rig->machine, call->context->names, call->arguments[1].text,
                                       call->error);
    td_fail(call->error, "only an animator with a \"machine\" has parameters");
    return NULL;
}

static bool set(TdCall *call) {
    TdRig rig;
    const TdDial *dial = open_dial(call, &rig);
    const TdValue *value = &call->arguments[2];
    if (!dial)
        return false;
    if (dial->type != TD_DIAL_NUMBER)
        return value->kind == TD_VALUE_BOOLEAN
                   ? td_dial_set(&rig, dial, value->boolean, call->error)
                   : td_fail_expected(call->error, value, "true or false");
    return td_value_is_number(value) && fabs(td_value_number(value)) < 1e30
               ? td_dial_set(&rig, dial, (float)td_value_number(value), call->error)
               : td_fail_expected(call->error, value, "a finite number");
}

static bool get(TdCall *call) {
    TdRig rig;
    const TdDial *dial = open_dial(call, &rig);
    float value = dial ? td_dial_get(rig.row, dial) : 0;
    return dial && td_return(call, dial->type == TD_DIAL_NUMBER ? td_number(value)
                                                                : td_boolean(value != 0));
}

static bool trigger(TdCall *call) {
    TdRig rig;
    const TdDial *dial = open_dial(call, &rig);
    if (dial && dial->type != TD_DIAL_TRIGGER)
        return td_fail(call->error, "\"%s\" is not a trigger: use animator.set",
                       call->arguments[1].text);
    return dial && td_dial_set(&rig, dial, 1, call->error);
}

static bool state(TdCall *call) {
    TdRig rig;
    if (!open_rig(call, &rig))
        return false;
    const TdLayer *layer = td_current_layer(rig.row);
    return td_return(call, td_string(td_names_text(call->context->names, rig.row->state))) &&
           td_return(call, td_number(layer ? td_layer_phase(layer) : 0)) &&
           td_return(call, td_boolean(has_ended(layer)));
}

static bool seek(TdCall *call) {
    TdRig rig;
    double progress = call->arguments[1].number;
    if (progress < 0 || progress > 1)
        return td_fail(call->error, "progress goes from 0 to 1");
    if (!open_rig(call, &rig))
        return false;
    td_rig_seek(&rig, progress);
    return true;
}

static bool find_bone(const TdCall *call, TdTransform *place) {
    TdModels *models = ((TdAnimators *)call->context->system)->models;
    TdEntity entity = call->arguments[0].entity;
    const TdModel *model;
    if (!td_models_file(models, entity, &model, call->error))
        return false;
    if (!model)
        return td_fail(call->error, "the entity has no model with a file");
    int32_t node = td_model_require(model, TD_MODEL_NODES, call->arguments[1].text, call->error);
    const TdNodePose *pose = node >= 0 ? td_models_pose(models, entity, model, call->error) : NULL;
    if (!pose)
        return false;
    TdMatrix world = td_scene_world_matrix(models->scene, entity);
    *place = td_bone_place(model, pose, node);
    place->position = td_matrix_point(&world, place->position);
    place->rotation =
        td_quat_multiply(td_scene_world_transform(models->scene, entity).rotation, place->rotation);
    return true;
}

static bool bone(TdCall *call) {
    TdTransform place;
    return find_bone(call, &place) && td_return_xyz(call, place.position);
}

static bool bone_rotation(TdCall *call) {
    TdTransform place;
    if (!find_bone(call, &place))
        return false;
    TdQuat q = place.rotation;
    TdValue parts = td_value_floats(call->arena, (float[]){q.x, q.y, q.z, q.w}, 4);
    return call->arena->failed ? td_fail_memory(call->error) : td_return(call, parts);
}

const TdFunction td_animator_functions[] = {
    {"play(target: entity, state: string, fade: number?, restart: boolean = false)", play,
     "Cross-fades for `fade` seconds to a state, or without a machine to a clip. One that is "
     "running goes on, unless `restart` is true."},
    {"set(target: entity, parameter: string, value: any)", set,
     "Sets a parameter of its machine to a number or a boolean. False withdraws a trigger."},
    {"get(target: entity, parameter: string) -> any", get, "A parameter, as far as it has eased."},
    {"trigger(target: entity, parameter: string)", trigger,
     "Sets a trigger, which waits until a transition takes it."},
    {"state(target: entity) -> state: string, progress: number, ended: boolean", state,
     "What is playing, and how far through its clip it is, from 0 to 1."},
    {"seek(target: entity, progress: number)", seek,
     "Jumps within the clip, raising no event for what it passes."},
    {"bone(target: entity, node: string) -> x: number, y: number, z: number", bone,
     "Where a node of the entity's model now is in the world."},
    {"bone_rotation(target: entity, node: string) -> quat", bone_rotation,
     "How that node is turned in the world."},
};
