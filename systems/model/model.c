// The model system's declarations, and the checks on what they name.
#include "resources/data_format.h"
#include "resources/image.h"
#include "resources/project.h"
#include "systems/model/model_private.h"
#include "systems/scene/tools.h"

enum {
    FIELD_HIDE = 7,
    FIELD_MORPHS,
};

static const TdField morph_fields[] = {
    TD_FIELD(TdMorph, name, TD_NAME, .doc = "A morph target of the file."),
    TD_FIELD(TdMorph, weight, TD_FLOAT, .minimum = -2, .maximum = 2,
             .doc = "0 for none of it, 1 for all."),
};
static const TdType morph_type = TD_TYPE("morph", TdMorph, morph_fields);

static const TdField model_fields[] = {
    TD_FIELD(TdModelComponent, file, TD_ASSET, .asset_type = TD_ASSET_MODEL,
             .doc = "A glTF, GLB, FBX or OBJ file; with none, `shape` is drawn."),
    TD_FIELD(TdModelComponent, shape, TD_CHOICE,
             .choices = TD_NAMES("box", "sphere", "capsule", "cylinder", "cone", "plane"),
             .doc = "Centred on the entity. Round ones stand along Y, and a plane faces up."),
    TD_FIELD(TdModelComponent, size, TD_VEC3, .initial.vector = {1, 1, 1}, .maximum = -1,
             .doc = "The shape's full width, height and depth."),
    TD_FIELD(TdModelComponent, color, TD_COLOR, .initial.vector = {1, 1, 1, 1},
             .doc = "Multiplies all its materials."),
    TD_FIELD(TdModelComponent, visible, TD_BOOL, .initial.number = true,
             .doc = "Whether it is drawn."),
    TD_FIELD(TdModelComponent, cast_shadows, TD_BOOL, .initial.number = true,
             .doc = "Whether it shades other things."),
    TD_FIELD(TdModelComponent, receive_shadows, TD_BOOL, .initial.number = true,
             .doc = "Whether shadows fall on it."),
    [FIELD_HIDE] = TD_FIELD(TdModelComponent, hide, TD_ARRAY, .element = TD_NAME,
                            .doc = "Nodes of the file that are not drawn, nor are their children."),
    [FIELD_MORPHS] =
        TD_FIELD(TdModelComponent, morphs, TD_ARRAY, .element = TD_STRUCT, .type = &morph_type,
                 .doc = "Weights that take the place of the file's and of any clip's."),
};

static const TdField material_fields[] = {
    TD_FIELD(TdMaterialComponent, name, TD_NAME,
             .doc = "Which material of the model's file; \"\" for all, and for a shape."),
    TD_FIELD(TdMaterialComponent, color, TD_COLOR, .initial.vector = {1, 1, 1, 1},
             .doc = "Multiplies its colour. An alpha below 1 makes it see-through."),
    TD_FIELD(TdMaterialComponent, texture, TD_ASSET, .asset_type = TD_ASSET_IMAGE,
             .doc = "Takes the place of its colour map."),
    TD_FIELD(TdMaterialComponent, normal_map, TD_ASSET, .asset_type = TD_ASSET_IMAGE,
             .doc = "Takes the place of its normal map."),
    TD_FIELD(TdMaterialComponent, tiling, TD_VEC2, .initial.vector = {1, 1},
             .doc = "How often its maps repeat, across and down."),
    TD_FIELD(TdMaterialComponent, offset, TD_VEC2,
             .doc = "Where in its maps it begins, in fractions from their top left."),
    TD_FIELD(TdMaterialComponent, metallic, TD_FLOAT, .initial.number = -1, .minimum = -1,
             .maximum = 1, .doc = "1 for metal, 0 for anything else; below 0 keeps its own."),
    TD_FIELD(TdMaterialComponent, roughness, TD_FLOAT, .initial.number = -1, .minimum = -1,
             .maximum = 1, .doc = "From 0 for a mirror to 1 for chalk; below 0 keeps its own."),
    TD_FIELD(TdMaterialComponent, emissive, TD_COLOR, .initial.vector = {0, 0, 0, 1},
             .doc = "The colour that it glows in; black keeps its own."),
    TD_FIELD(TdMaterialComponent, emissive_strength, TD_FLOAT, .initial.number = 1, .maximum = 1000,
             .doc = "Multiplies `emissive`."),
    TD_FIELD(TdMaterialComponent, unlit, TD_BOOL, .doc = "Shows its colour whatever the light."),
    TD_FIELD(TdMaterialComponent, double_sided, TD_BOOL, .doc = "Shows the backs of its faces."),
    TD_FIELD(TdMaterialComponent, visible, TD_BOOL, .initial.number = true,
             .doc = "False leaves out the parts that have it."),
};

bool td_models_file(TdModels *models, TdEntity entity, const TdModel **model, TdError *error) {
    const TdModelComponent *row = td_component(models->column, entity);
    *model = NULL;
    return !row || !row->file ||
           (*model = td_asset_set_get(&models->assets, row->file, TD_ASSET_MODEL, error));
}

// Only what names something loads the file, so a headless game may never need it.
static bool check_name(TdGameContext *context, TdEntity entity, TdModelList list, TdName name,
                       const TdValue *place, TdError *error) {
    const TdModel *model = NULL;
    if (name && !td_models_file(context->system, entity, &model, error))
        return false;
    return !model ||
           td_model_require(model, list, td_names_text(context->names, name), error) >= 0 ||
           td_fail_there(error, place);
}

static bool model_added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                        TdError *error) {
    const TdModelComponent *model = row;
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->hide.count; i++)
        ok = check_name(context, entity, TD_MODEL_NODES, model->hide.items[i],
                        td_place_of_item(source, "hide", i), error);
    for (uint32_t i = 0; ok && i < model->morphs.count; i++)
        ok = check_name(context, entity, TD_MODEL_MORPHS, model->morphs.items[i].name,
                        td_place_of_item(source, "morphs", i), error);
    return ok;
}

// A new file need not have all that the old one had.
static bool model_changed(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                          TdError *error) {
    return field->kind != TD_ARRAY || model_added(context, entity, row, NULL, error);
}

static bool material_added(TdGameContext *context, TdEntity entity, void *row,
                           const TdValue *source, TdError *error) {
    TdName name = ((const TdMaterialComponent *)row)->name;
    const TdModelComponent *model = td_component(((TdModels *)context->system)->column, entity);
    const TdValue *place = td_place_of_member(source, "name");
    if (name && model && !model->file) {
        td_fail(error, "a shape's material has no name: leave \"name\" out");
        return td_fail_there(error, place);
    }
    return check_name(context, entity, TD_MODEL_MATERIALS, name, place, error);
}

static bool material_changed(TdGameContext *context, TdEntity entity, void *row,
                             const TdField *field, TdError *error) {
    return field->kind != TD_NAME || material_added(context, entity, row, NULL, error);
}

static const TdComponentDecl components[] = {
    {TD_TYPE("model", TdModelComponent, model_fields), .added = model_added,
     .changed = model_changed, .doc = "A lit 3D model from a file, or a simple shape."},
    {TD_TYPE("material", TdMaterialComponent, material_fields), .repeatable = true,
     .added = material_added, .changed = material_changed,
     .doc = "Changes how the entity's own model looks, and no other."},
};

// Script functions --------------------------------------------------------------------------------

static bool set_material(TdCall *call) {
    TdGameContext *context = call->context;
    TdColumn *column = ((TdModels *)context->system)->materials;
    TdEntity entity = call->arguments[0].entity;
    const TdValue *fields = &call->arguments[2];
    TdMaterialComponent fresh = *(const TdMaterialComponent *)column->initial;
    if (!td_value_is_object(fields))
        return td_fail_expected(call->error, fields, "a table of a material's fields");
    if (!td_names_add(context->names, call->arguments[1].text, &fresh.name, call->error))
        return false;
    TdMaterialComponent *row = td_component(column, entity);
    while (row && row->name != fresh.name)
        row = td_component_next(column, row);
    if (!row && !td_component_add(context->world, column, entity, &fresh, call->error))
        return false;
    row = row ? row : td_column_row(column, column->count - 1);
    for (uint32_t i = 0; i < fields->count; i++) {
        const TdField *field = td_type_find(&components[1].type, fields->items[i].key, call->error);
        if (!field || !td_component_set(context->world, column, entity, row, field,
                                        &fields->items[i], call->error))
            return false;
    }
    return true;
}

static bool set_morph(TdCall *call) {
    TdGameContext *context = call->context;
    TdEntity entity = call->arguments[0].entity;
    TdModelComponent *row = td_component(((TdModels *)context->system)->column, entity);
    if (!row || !row->file)
        return td_fail(call->error, "the entity has no model with a file");
    TdMorph morph;
    if (!td_names_add(context->names, call->arguments[1].text, &morph.name, call->error) ||
        !td_field_from_value(&morph_fields[1], &morph, &call->arguments[2], &(TdFromValue){0},
                             call->error))
        return false;
    for (uint32_t i = 0; i < row->morphs.count; i++) {
        if (row->morphs.items[i].name == morph.name) {
            row->morphs.items[i].weight = morph.weight;
            return true;
        }
    }
    return check_name(context, entity, TD_MODEL_MORPHS, morph.name, NULL, call->error) &&
           (TD_APPEND(&row->morphs, context->heap, morph) || td_fail_memory(call->error));
}

static const TdFunction functions[] = {
    {"set_material(target: entity, name: string, fields: table)", set_material,
     "Sets fields of the entity's `material` of that name, which it adds if there is none."},
    {"set_morph(target: entity, name: string, weight: number)", set_morph,
     "Sets one of the `morphs` of the entity's model."},
};

// The system --------------------------------------------------------------------------------------

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(TdModels *)context->system = (TdModels){
        context,
        td_world_column(context->world, &components[0]),
        td_world_column(context->world, &components[1]),
        td_context_system(context, "scene"),
        {td_resource_assets(context->resource), context->presentation},
    };
    return true;
}

static bool derive(TdGameContext *context, TdError *error) {
    TdModels *models = context->system;
    td_asset_set_age(&models->assets);
    td_models_find_shapes(models);
    return td_poses_derive(models, error);
}

static void destroy(TdGameContext *context) {
    td_asset_set_free(&((TdModels *)context->system)->assets);
}

static const TdGameSystemDecl model_system = {
    .name = "model",
    .doc = "Draws 3D models and simple shapes.",
    .version = 1,
    .needs = TD_NAMES("scene", "camera", "light"),
    .size = sizeof(TdModels),
    .components = TD_LIST(components),
    .functions = TD_LIST(functions),
    .init = init,
    .destroy = destroy,
    .derive = derive,
    .draw = td_models_draw,
};

// For tools ---------------------------------------------------------------------------------------

static void list_nodes(TdGameContext *context, TdEntity entity, TdArena *arena, TdValue *names) {
    td_models_list_names(context->system, entity, TD_MODEL_NODES, arena, names);
}

static void list_morphs(TdGameContext *context, TdEntity entity, TdArena *arena, TdValue *names) {
    td_models_list_names(context->system, entity, TD_MODEL_MORPHS, arena, names);
}

static void list_materials(TdGameContext *context, TdEntity entity, TdArena *arena,
                           TdValue *names) {
    td_models_list_names(context->system, entity, TD_MODEL_MATERIALS, arena, names);
}

static const TdNameListDecl node_names = {components, &model_fields[FIELD_HIDE], list_nodes};
static const TdNameListDecl morph_names = {components, morph_fields, list_morphs};
static const TdNameListDecl material_names = {components, material_fields, list_materials};
static const TdBoundsDecl bounds = {components, td_models_measure, td_models_meet,
                                    .is_solid = true};

bool td_model_register(TdRegistry *registry, TdError *error) {
    return td_shapes_register(registry, error) && td_model_geometry_register(registry, error) &&
           td_registry_add(registry, TD_KIND_BOUNDS, "model", &bounds, error) &&
           td_registry_add(registry, TD_KIND_NAME_LIST, "model.hide", &node_names, error) &&
           td_registry_add(registry, TD_KIND_NAME_LIST, "model.morphs", &morph_names, error) &&
           td_registry_add(registry, TD_KIND_NAME_LIST, "material.name", &material_names, error) &&
           td_registry_add_system(registry, &model_system, error);
}
