// Adds the meshes of models and shapes to a picture.
#include "resources/image.h"
#include "systems/model/model_private.h"

enum {
    REMEMBERED = 32
};

// What is drawn for a file that cannot be used.
#define MISSING_COLOR ((TdColor){1, 0, 1, 1})

typedef struct Drawing {
    TdModels *models;
    const TdDraw *draw;
    TdScenePoses poses;
} Drawing;

// What one thread has looked up, which spares it the set's lock.
typedef struct Remembered {
    TdAssetId id;
    const void *data;
    bool pending;
} Remembered;

typedef struct Painter {
    TdModels *models;
    const TdDraw *draw;
    TdMeshes *meshes;
    TdMaterial plain;
    Remembered files[REMEMBERED], images[REMEMBERED];
    // Of the entity being drawn:
    TdEntity entity;
    const TdModelComponent *row;
    const TdMaterialComponent *changes; // its first
    const TdColor *tint;
    uint32_t flags;
} Painter;

static const Remembered *look_up(Painter *painter, Remembered *table, TdAssetId id,
                                 const char *type) {
    Remembered *entry = &table[id % REMEMBERED];
    if (entry->id != id) {
        *entry = (Remembered){id};
        entry->data = td_asset_set_find(&painter->models->assets, id, type,
                                        painter->draw->hurried ? &entry->pending : NULL);
    }
    return entry;
}

// Materials ---------------------------------------------------------------------------------------

static void multiply(float color[4], TdColor by) {
    if (by.r == 1 && by.g == 1 && by.b == 1 && by.a == 1)
        return;
    TdVec3 linear = td_color_linear(by);
    color[0] *= linear.x;
    color[1] *= linear.y;
    color[2] *= linear.z;
    color[3] *= by.a;
}

// False while the image loads.
static bool change_map(Painter *painter, TdAssetId id, TdMaterialSlot slot, TdMaterial *material) {
    if (!id)
        return true;
    const Remembered *image = look_up(painter, painter->images, id, TD_ASSET_IMAGE);
    material->maps[slot].image = image->data;
    if (!image->data)
        multiply(material->color, MISSING_COLOR);
    return !image->pending;
}

static void tile(TdMaterialMap *map, TdVec2 tiling, TdVec2 offset) {
    map->offset.x += map->across.x * offset.x + map->down.x * offset.y;
    map->offset.y += map->across.y * offset.x + map->down.y * offset.y;
    map->across = (TdVec2){map->across.x * tiling.x, map->across.y * tiling.x};
    map->down = (TdVec2){map->down.x * tiling.y, map->down.y * tiling.y};
}

// False when it is not to be drawn.
static bool change_material(Painter *painter, const TdMaterialComponent *change,
                            TdMaterial *material) {
    if (!change->visible || !change_map(painter, change->texture, TD_MAP_COLOR, material) ||
        !change_map(painter, change->normal_map, TD_MAP_NORMAL, material))
        return false;
    for (int i = 0; i < TD_MAP_COUNT; i++)
        if (material->maps[i].image)
            tile(&material->maps[i], change->tiling, change->offset);
    multiply(material->color, change->color);
    if (change->color.a < 1)
        material->alpha_mode = TD_ALPHA_BLEND;
    if (change->emissive.r + change->emissive.g + change->emissive.b > 0) {
        TdVec3 glow = td_vec3_scale(td_color_linear(change->emissive), change->emissive_strength);
        memcpy(material->emissive, &glow, sizeof material->emissive);
    }
    material->metallic = change->metallic >= 0 ? change->metallic : material->metallic;
    material->roughness = change->roughness >= 0 ? change->roughness : material->roughness;
    material->unlit |= change->unlit;
    material->double_sided |= change->double_sided;
    return true;
}

// The material as the entity has it, which may be in `own`; NULL when it is not to be drawn.
static const TdMaterial *material_of(Painter *painter, const TdMaterial *base, const char *name,
                                     TdMaterial *own) {
    const TdMaterial *material = base;
    TdName key = painter->changes ? td_name(name) : 0;
    for (const TdMaterialComponent *change = painter->changes; change;
         change = td_component_next(painter->models->materials, change)) {
        if (change->name && change->name != key)
            continue;
        if (material != own)
            *own = *base;
        material = own;
        if (!change_material(painter, change, own))
            return NULL;
    }
    return material;
}

// Meshes ------------------------------------------------------------------------------------------

static void add_shape(Painter *painter, TdModelShape shape, TdVec3 size, const TdMatrix *pose) {
    TdMaterial own;
    const TdMaterial *material = material_of(painter, &painter->plain, "", &own);
    TdShapePiece pieces[TD_MOST_SHAPE_PIECES];
    size_t count =
        material ? td_shape_pieces(painter->models->shapes, shape, size, pose, pieces) : 0;
    for (size_t i = 0; i < count; i++)
        td_meshes_add(painter->meshes, &(TdMeshInstance){pieces[i].mesh, material, pieces[i].matrix,
                                                         painter->tint, .flags = painter->flags});
}

bool td_model_hides(const TdModelComponent *row, const TdModel *model, uint32_t node) {
    for (int32_t at = (int32_t)node; row->hide.count && at != TD_MODEL_NONE;
         at = model->nodes.items[at].parent) {
        TdName name = td_name(model->nodes.items[at].name);
        for (uint32_t i = 0; name && i < row->hide.count; i++)
            if (row->hide.items[i] == name)
                return true;
    }
    return false;
}

TdMeshInstance td_model_place_part(const TdModel *model, const TdModelPart *part,
                                   const TdMatrix *stance, const TdMatrix *pose) {
    const TdModelNode *node = &model->nodes.items[part->node];
    TdMeshInstance instance = {model->meshes.items[part->mesh], .matrix = *pose};
    if (part->skin != TD_MODEL_NONE)
        instance.joints = td_stance_palette(model, stance, part->skin);
    else
        instance.matrix =
            td_matrix_multiply(pose, stance ? &stance[part->node] : &node->rest_world);
    if (instance.mesh->target_count) {
        const float *weights = stance ? (const float *)(stance + td_stance_layout(model).weights)
                                      : model->weights.items;
        instance.weights = weights + node->first_weight;
    }
    return instance;
}

static void add_model(Painter *painter, const TdModel *model, const TdMatrix *pose) {
    const TdModels *models = painter->models;
    const TdMatrix *stance = NULL;
    if (model->skins.count || painter->row->morphs.count ||
        td_column_holds(models->poser.column, painter->entity.index)) {
        stance = td_poses_draw(models, painter->draw, painter->meshes, painter->entity, model, pose,
                               painter->flags);
        if (!stance)
            return;
    }
    const TdMaterial *materials = td_model_materials(model, models->assets.assets);
    for (size_t i = 0; materials && i < model->parts.count; i++) {
        const TdModelPart *part = &model->parts.items[i];
        TdMaterial own;
        TdMeshInstance instance = td_model_place_part(model, part, stance, pose);
        instance.material = material_of(painter, &materials[part->material],
                                        model->materials.items[part->material].name, &own);
        instance.tint = painter->tint;
        instance.flags = painter->flags;
        if (instance.material && !td_model_hides(painter->row, model, part->node))
            td_meshes_add(painter->meshes, &instance);
    }
}

static void add_entity(Painter *painter, const TdMatrix *pose) {
    const TdModelComponent *row = painter->row;
    TdColor color = row->color;
    painter->changes = td_component(painter->models->materials, painter->entity);
    painter->tint = color.r + color.g + color.b + color.a < 4 ? &row->color : NULL;
    painter->flags = (row->cast_shadows ? 0 : TD_MESH_NO_SHADOW) |
                     (row->receive_shadows ? 0 : TD_MESH_UNSHADOWED);
    if (!row->file) {
        add_shape(painter, row->shape, row->size, pose);
        return;
    }
    Remembered file = *look_up(painter, painter->files, row->file, TD_ASSET_MODEL);
    if (file.data) {
        add_model(painter, file.data, pose);
    } else if (!file.pending) {
        painter->tint = &MISSING_COLOR;
        add_shape(painter, TD_MODEL_BOX, (TdVec3){1, 1, 1}, pose);
        painter->tint = NULL;
    }
}

static void add_meshes(const void *user, size_t first, size_t end, TdMeshes *meshes) {
    const Drawing *drawing = user;
    const TdColumn *column = drawing->models->column;
    Painter painter = {drawing->models, drawing->draw, meshes, td_material_default()};
    for (size_t i = first; i < end; i++) {
        uint32_t slot = column->slots[i];
        painter.row = td_column_row(column, (uint32_t)i);
        if (!slot || !painter.row->visible || !(painter.row->color.a > 0))
            continue;
        painter.entity = td_entity_at(drawing->models->context->world, slot);
        TdMatrix pose = td_draw_pose(drawing->draw, &drawing->poses.previous[slot],
                                     &drawing->poses.current[slot]);
        add_entity(&painter, &pose);
    }
}

bool td_models_draw(const TdGameContext *context, TdDraw *draw, TdError *error) {
    TdModels *models = context->system;
    if (!models->column->count)
        return true;
    Drawing drawing = {models, draw, td_scene_poses(models->scene)};
    return td_draw_meshes(draw, models->column->count, add_meshes, &drawing, error);
}
