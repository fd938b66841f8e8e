// What scripts can do with scenes and entities.
#include "resources/project.h"
#include "runtime/base/project_path.h"
#include "systems/scene/scene_private.h"
#include "systems/scene/template.h"

static TdScene *scene_of(const TdCall *call) {
    return call->context->system;
}

static TdEntity self(const TdCall *call) {
    return call->arguments[0].entity;
}

static TdTransform *transform_of(const TdCall *call) {
    return (TdTransform *)scene_of(call)->transforms->rows + self(call).index;
}

static TdEntity optional_entity(const TdValue *argument) {
    return argument->kind == TD_VALUE_ENTITY ? argument->entity : (TdEntity){0};
}

static bool return_built(TdCall *call, TdValue value) {
    return call->arena->failed ? td_fail_memory(call->error) : td_return(call, value);
}

static bool return_name(TdCall *call, TdName name) {
    return td_return(call,
                     name ? td_string(td_names_text(call->context->names, name)) : (TdValue){0});
}

static bool fail_on_self(const TdCall *call) {
    char label[TD_ENTITY_LABEL_SIZE];
    td_scene_label(scene_of(call), self(call), label);
    if (!strstr(call->error->message, label))
        td_error_prefix(call->error, "%s", label);
    return false;
}

static bool tick(TdCall *call) {
    return td_return(call, td_integer((int64_t)td_context_tick(call->context)));
}

static bool seconds(TdCall *call) {
    return td_return(call, td_number((double)td_context_tick(call->context) / TD_TICKS_PER_SECOND));
}

static bool find(TdCall *call) {
    return td_return(call, td_entity_value(td_scene_find(scene_of(call), (TdEntity){0},
                                                         call->arguments[0].text)));
}

static bool count(TdCall *call) {
    const TdWorld *world = call->context->world;
    return td_return(
        call, td_integer(world->entity_count - (world->dormant->count - world->dormant->gaps)));
}

static bool with(TdCall *call) {
    const TdWorld *world = call->context->world;
    const TdColumn *column = td_world_find_column(world, call->arguments[0].text, call->error);
    if (!column)
        return false;
    TdValue list = td_list();
    for (uint32_t row = 0; row < column->count; row++) {
        TdEntity entity = td_entity_at(world, column->slots ? column->slots[row] : row);
        if (td_entity_alive(world, entity) && !td_entity_dormant(world, entity.index) &&
            td_component(column, entity) == td_column_row(column, row))
            td_value_add(call->arena, &list, NULL, td_entity_value(entity));
    }
    return return_built(call, list);
}

static bool spawn(TdCall *call) {
    const TdValue *what = &call->arguments[0], *overrides = &call->arguments[1];
    TdSpawnDef def = {.components = overrides->kind == TD_VALUE_NULL ? NULL : overrides};
    if (what->kind == TD_VALUE_STRING && what->count) {
        if (!td_project_path_name(call->context->names, what->text, &def.prefab, call->error))
            return false;
    } else if (def.components || !td_value_is_object(what)) {
        return td_fail_expected(call->error, what,
                                def.components ? "a prefab's path before its overrides"
                                               : "a prefab's path or a table of components");
    } else {
        def.components = what;
    }
    TdEntity root;
    return td_scene_spawn(scene_of(call), &def, &root, call->error) &&
           td_return(call, td_entity_value(root));
}

static bool change(TdCall *call) {
    TdAssetId file;
    return td_project_path_name(call->context->names, call->arguments[0].text, &file,
                                call->error) &&
           td_scene_change(scene_of(call), file, call->arguments[1].boolean, call->error);
}

static bool forget(TdCall *call) {
    const TdValue *file = &call->arguments[0];
    if (file->kind == TD_VALUE_NULL)
        return td_scene_forget(scene_of(call), 0, call->error);
    TdAssetId id;
    return td_assets_check_path(td_resource_assets(call->context->resource), file->text,
                                TD_ASSET_SCENE, call->error) &&
           td_project_path_name(call->context->names, file->text, &id, call->error) &&
           td_scene_forget(scene_of(call), id, call->error);
}

static bool dormant(TdCall *call) {
    return td_return(call, td_boolean(td_entity_dormant(call->context->world, self(call).index)));
}

static bool current(TdCall *call) {
    return return_name(call, scene_of(call)->file);
}

static bool alive(TdCall *call) {
    return td_return(call, td_boolean(td_entity_alive(call->context->world, self(call))));
}

static bool destroy(TdCall *call) {
    return td_entity_destroy(call->context->world, self(call), call->error);
}

static bool id(TdCall *call) {
    const TdIdentity *identity = td_component(scene_of(call)->identities, self(call));
    return return_name(call, identity->name);
}

static bool find_near(TdCall *call) {
    return td_return(
        call, td_entity_value(td_scene_find(scene_of(call), self(call), call->arguments[1].text)));
}

static bool position(TdCall *call) {
    return td_return_xyz(call, transform_of(call)->position);
}

static bool set_position(TdCall *call) {
    TdVec3 *to = &transform_of(call)->position;
    to->x = (float)call->arguments[1].number;
    to->y = (float)call->arguments[2].number;
    if (call->arguments[3].kind != TD_VALUE_NULL)
        to->z = (float)call->arguments[3].number;
    td_scene_note_move(scene_of(call), self(call));
    return true;
}

static bool teleport(TdCall *call) {
    td_scene_mark_jump(scene_of(call), self(call));
    return set_position(call);
}

static bool world_position(TdCall *call) {
    return td_return_xyz(call, td_scene_world_transform(scene_of(call), self(call)).position);
}

static bool angle(TdCall *call) {
    TdVec3 right = td_quat_rotate(transform_of(call)->rotation, (TdVec3){1, 0, 0});
    return td_return(call, td_number(td_atan2(right.y, right.x)));
}

static bool set_angle(TdCall *call) {
    transform_of(call)->rotation = td_quat_around((TdVec3){0, 0, 1}, call->arguments[1].number);
    td_scene_note_move(scene_of(call), self(call));
    return true;
}

static bool yaw(TdCall *call) {
    TdVec3 front = td_quat_rotate(transform_of(call)->rotation, (TdVec3){0, 0, 1});
    return td_return(call, td_number(td_atan2(front.x, front.z)));
}

static bool set_yaw(TdCall *call) {
    transform_of(call)->rotation = td_quat_around((TdVec3){0, 1, 0}, call->arguments[1].number);
    td_scene_note_move(scene_of(call), self(call));
    return true;
}

static bool look_at(TdCall *call) {
    TdTransform *transform = transform_of(call);
    const TdValue *point = &call->arguments[1];
    double x = transform->position.x - point[0].number, y = transform->position.y - point[1].number,
           z = transform->position.z - point[2].number;
    transform->rotation =
        td_quat_multiply(td_quat_around((TdVec3){0, 1, 0}, td_atan2(x, z)),
                         td_quat_around((TdVec3){1, 0, 0}, -td_atan2(y, sqrt(x * x + z * z))));
    td_scene_note_move(scene_of(call), self(call));
    return true;
}

static bool parent(TdCall *call) {
    return td_return(call, td_entity_value(td_scene_parent(scene_of(call), self(call))));
}

static bool set_parent(TdCall *call) {
    td_scene_mark_jump(scene_of(call), self(call));
    return td_scene_set_parent(scene_of(call), self(call), optional_entity(&call->arguments[1]),
                               call->error);
}

static bool children(TdCall *call) {
    TdValue list = td_list();
    for (TdEntity child = td_scene_first_child(scene_of(call), self(call)); child.index;
         child = td_scene_next_sibling(scene_of(call), child))
        td_value_add(call->arena, &list, NULL, td_entity_value(child));
    return return_built(call, list);
}

static TdColumn *named_column(const TdCall *call) {
    return td_world_find_column(call->context->world, call->arguments[1].text, call->error);
}

static void *numbered_row(const TdCall *call, const TdColumn *column, int64_t number) {
    void *row = number > 0 ? td_component(column, self(call)) : NULL;
    for (int64_t i = 1; row && i < number; i++)
        row = td_component_next(column, row);
    if (!row) {
        td_fail(call->error, "it has no %s component", column->decl->type.name);
        if (td_entity_dormant(call->context->world, self(call).index))
            td_error_append(call->error, " while it is in a scene that was left");
        else if (number != 1)
            td_error_append(call->error, " number %lld", (long long)number);
        fail_on_self(call);
    }
    return row;
}

static bool has(TdCall *call) {
    const TdColumn *column = named_column(call);
    return column && td_return(call, td_boolean(td_component(column, self(call)) != NULL));
}

static bool get(TdCall *call) {
    const TdColumn *column = named_column(call);
    const void *row = column ? numbered_row(call, column, call->arguments[3].integer) : NULL;
    if (!row)
        return false;
    TdToValue how = {.arena = call->arena, .names = call->context->names};
    if (call->arguments[2].kind == TD_VALUE_NULL)
        return return_built(call, td_type_to_value(&column->decl->type, row, &how));
    const TdField *field = td_type_find(&column->decl->type, call->arguments[2].text, call->error);
    return field && return_built(call, td_field_to_value(field, row, &how));
}

static bool set(TdCall *call) {
    TdColumn *column = named_column(call);
    void *row = column ? numbered_row(call, column, call->arguments[4].integer) : NULL;
    const TdField *field =
        row ? td_type_find(&column->decl->type, call->arguments[2].text, call->error) : NULL;
    return field && (td_component_set(call->context->world, column, self(call), row, field,
                                      &call->arguments[3], call->error) ||
                     fail_on_self(call));
}

static bool add(TdCall *call) {
    TdColumn *column = named_column(call);
    return column && (td_scene_add_component(scene_of(call), self(call), column,
                                             &call->arguments[2], call->error) ||
                      fail_on_self(call));
}

static bool remove_component(TdCall *call) {
    TdColumn *column = named_column(call);
    return column && td_component_remove(call->context->world, column, self(call), call->error);
}

const TdFunction td_scene_functions[] = {
    {"game.tick() -> integer", tick,
     "The running tick's number, or between ticks the last one's. The first is 1."},
    {"game.time() -> number", seconds, "The seconds of game time: the tick divided by 60."},
    {"find(id: string) -> entity?", find,
     "The entity with this id. \"cart/wheel\" looks inside the prefab copy \"cart\"."},
    {"count() -> integer", count, "How many entities there are, not counting dormant ones."},
    {"with(component: string) -> table", with, "A list of the entities that have this component."},
    {"spawn(what: any, overrides: table?) -> entity", spawn,
     "Makes an entity from a table of components, or a copy of a prefab file with `overrides` "
     "laid over the components of its root."},
    {"change(file: string, keep: boolean = false)", change,
     "When the tick ends, replaces all but persistent entities with those of this scene. "
     "With `keep`, the scene that is left stays as it is for a later return."},
    {"forget(file: string?)", forget, "Destroys what is kept of a scene, or of every scene."},
    {"entity:dormant() -> boolean", dormant, "Whether it is in a scene that was left and kept."},
    {"current() -> string?", current, "The file of the running scene."},
    {"entity:alive() -> boolean", alive, "Whether it still exists.", .takes_dead_entities = true},
    {"entity:destroy()", destroy, "Removes it and its children, at once."},
    {"entity:id() -> string?", id, "The id that its scene file gave it."},
    {"entity:find(id: string) -> entity?", find_near,
     "Finds an id in its own copy of a prefab first, and then outward to the scene."},
    {"entity:position() -> x: number, y: number, z: number", position,
     "Where it is, relative to its parent."},
    {"entity:set_position(x: number, y: number, z: number?)", set_position,
     "Moves it, relative to its parent. Without `z`, that stays."},
    {"entity:teleport(x: number, y: number, z: number?)", teleport,
     "As set_position, but it is not drawn sliding there."},
    {"entity:world_position() -> x: number, y: number, z: number", world_position,
     "Where it is, through all its parents."},
    {"entity:angle() -> number", angle, "Its turn about Z in radians, anticlockwise."},
    {"entity:set_angle(radians: number)", set_angle, "Makes its rotation this turn about Z."},
    {"entity:yaw() -> number", yaw, "Its turn about Y in radians: 0 with its +Z along +Z."},
    {"entity:set_yaw(radians: number)", set_yaw,
     "Makes its rotation this turn about Y. math.atan(x, z) faces a model along x and z."},
    {"entity:look_at(x: number, y: number, z: number)", look_at,
     "Stays level and turns its -Z, as a camera or a light, to a point of its parent's space."},
    {"entity:parent() -> entity?", parent, "The entity that it moves with."},
    {"entity:set_parent(parent: entity?)", set_parent,
     "Makes it move with another entity, or with none. Its own transform stays as it is."},
    {"entity:children() -> table", children, "A list of its children."},
    {"entity:has(component: string) -> boolean", has, "Whether it has this component."},
    {"entity:get(component: string, field: string?, number: integer = 1) -> any", get,
     "A field's value, or without `field` a table of all. `number` picks among repeated ones."},
    {"entity:set(component: string, field: string, value: any, number: integer = 1)", set,
     "Sets a field from a value shaped as in a scene file."},
    {"entity:add(component: string, fields: table = {})", add, "Gives it a component."},
    {"entity:remove(component: string)", remove_component,
     "Takes a component away, and all of a repeated one."},
};

_Static_assert(TD_COUNT(td_scene_functions) == TD_SCENE_FUNCTION_COUNT,
               "update TD_SCENE_FUNCTION_COUNT");
