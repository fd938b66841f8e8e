// The 3D part of runtime/game/draw.h.
#include "runtime/game/draw.h"
#include "runtime/render/draw_list.h"
#include "runtime/render/scenery/scenery.h"

static TdScenery *scenery_of(TdDraw *draw) {
    return td_draw_list_scenery(draw->list, draw->camera, draw->quality);
}

void td_draw_quality(TdDraw *draw, const TdQuality *quality) {
    draw->quality = quality;
}

bool td_draw_light(TdDraw *draw, const TdLight *light, TdError *error) {
    TdScenery *scenery = scenery_of(draw);
    return (scenery && td_scenery_add_light(scenery, light)) || td_fail_memory(error);
}

bool td_draw_environment(TdDraw *draw, const TdEnvironment *environment, TdError *error) {
    TdScenery *scenery = scenery_of(draw);
    if (!scenery)
        return td_fail_memory(error);
    scenery->environment = *environment;
    return true;
}

bool td_draw_meshes(TdDraw *draw, size_t count, TdMeshSource *source, const void *user,
                    TdError *error) {
    if (!count)
        return true;
    TdScenery *scenery = scenery_of(draw);
    return (scenery && td_scenery_add_meshes(scenery, draw->jobs, count, source, user)) ||
           td_fail_memory(error);
}

bool td_draw_crowd(TdDraw *draw, const TdCrowdInstance *instance, TdError *error) {
    TdScenery *scenery = scenery_of(draw);
    return (scenery && td_scenery_add_crowd(scenery, instance)) || td_fail_memory(error);
}
