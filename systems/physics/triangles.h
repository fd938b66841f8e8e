// A collider's surface as triangles, for what is baked from a level. Any thread may call this.
#pragma once

#include "systems/physics/physics.h"
#include "systems/scene/scene.h"

typedef void TdTriangleVisit(void *user, const TdVec3 corners[3]);

// Visits them in the world, in three dimensions, for an entity that stands at `transform`. A sphere
// or a capsule gives the prism around it. `geometry` is that of the collider's file, or NULL.
TD_API bool td_collider_triangles(const TdCollider *collider, const TdGeometry *geometry,
                                  const TdTransform *transform, TdTriangleVisit *visit, void *user,
                                  TdError *error);
