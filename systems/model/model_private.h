// What the files of the model system share.
#pragma once

#include "runtime/game/draw.h"
#include "systems/model/model.h"
#include "systems/scene/bounds.h"

// shapes.c. The meshes of shapes belong to a registry, and are made when first wanted.
// -------------

typedef struct TdShapePiece {
    const TdMesh *mesh;
    TdMatrix matrix;
} TdShapePiece;

enum {
    TD_MOST_SHAPE_PIECES = 3
};

bool td_shapes_register(TdRegistry *registry, TdError *error);

// Sets `models->shapes`, which a game that is never looked at does without.
void td_models_find_shapes(TdModels *models);

// The pieces of a shape where `pose` puts it; none when memory runs out. On any thread.
size_t td_shape_pieces(struct TdShapeMeshes *shapes, TdModelShape shape, TdVec3 size,
                       const TdMatrix *pose, TdShapePiece pieces[TD_MOST_SHAPE_PIECES]);

// poses.c. A model's stance is one block: a matrix for each node, the palette of each skin in turn,
// and then the morph weights. ---------------------------------------------------------------------

typedef struct TdStanceLayout {
    size_t weights; // where they begin, and
    size_t size;    // all of it, in matrices
    size_t spare;   // those that td_stance_compute needs besides
} TdStanceLayout;

TdStanceLayout td_stance_layout(const TdModel *model);
const TdMatrix *td_stance_palette(const TdModel *model, const TdMatrix *stance, int32_t skin);

// On any thread, with room for the layout's `size` and `spare`. With no `models`, at rest.
void td_stance_compute(const TdModels *models, TdEntity entity, const TdModel *model,
                       TdMatrix *stance, TdMatrix *spare);

// The same on the instance's thread, valid until the next call; NULL when memory runs out.
const TdMatrix *td_stance_now(TdModels *models, TdEntity entity, const TdModel *model);

// For `derive`: makes room for the stances of animated models, and computes none.
bool td_poses_derive(TdModels *models, TdError *error);

// For `draw`: the stance in a picture, or NULL if the model cannot show there. That of an animated
// one is computed by the first picture of each tick that wants it.
const TdMatrix *td_poses_draw(const TdModels *models, const TdDraw *draw, TdMeshes *meshes,
                              TdEntity entity, const TdModel *model, const TdMatrix *pose,
                              uint32_t flags);

// reach.c: how far from its origin any mix of its clips can take any vertex.
bool td_model_reach(const TdModel *model, float *reach, TdError *error);

// colliding.c
bool td_model_geometry_register(TdRegistry *registry, TdError *error);

// drawing.c ---------------------------------------------------------------------------------------

bool td_models_draw(const TdGameContext *context, TdDraw *draw, TdError *error);
bool td_model_hides(const TdModelComponent *row, const TdModel *model, uint32_t node);

// A part where a stance puts it, or with none where it rests, under `pose`. Has no material.
TdMeshInstance td_model_place_part(const TdModel *model, const TdModelPart *part,
                                   const TdMatrix *stance, const TdMatrix *pose);

// picking.c ---------------------------------------------------------------------------------------

bool td_models_measure(const TdGameContext *context, const void *row, TdEntityBounds *bounds);
bool td_models_meet(const TdGameContext *context, const void *row, TdRay ray, float *distance);
