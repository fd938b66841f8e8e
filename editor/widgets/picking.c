// Where entities are in a viewport: their bounds, their markers, and which is under a pixel.
#include "editor/widgets/viewport.h"

#include "systems/scene/scene.h"
#include "systems/ui/ui.h"

#include <float.h>
#include <stdio.h>

enum {
    MOST_BOUNDED = 32,
    MOST_MARKERS = 1000,
    MARKER_RADIUS = 11
};

// The columns of an instance that have bounds.
typedef struct Survey {
    TdGameInstance *instance;
    TdWorld *world;
    const TdScene *scene;
    const TdColumn *widgets; // may be NULL
    size_t count;
    const TdColumn *columns[MOST_BOUNDED];
    const TdBoundsDecl *decls[MOST_BOUNDED];
} Survey;

static Survey survey_of(TdGameInstance *instance) {
    const TdGameContext *scene = td_instance_context(instance, "scene");
    Survey survey = {instance, td_instance_world(instance), scene ? scene->system : NULL};
    const TdRegistry *registry = td_resource_registry(td_instance_resource(instance));
    survey.widgets = td_world_find_column(survey.world, "widget", &(TdError){0});
    const TdBoundsDecl *decl;
    for (size_t i = 0;
         survey.count < MOST_BOUNDED && (decl = td_registry_at(registry, TD_KIND_BOUNDS, i)); i++) {
        survey.columns[survey.count] = td_world_column(survey.world, decl->component);
        survey.decls[survey.count] = decl;
        survey.count += survey.columns[survey.count] != NULL;
    }
    return survey;
}

static bool is_shown(const Survey *survey, TdEntity entity) {
    return survey->scene && td_entity_alive(survey->world, entity) &&
           !td_entity_dormant(survey->world, entity.index);
}

static TdVec3 lowest(TdVec3 a, TdVec3 b) {
    return (TdVec3){fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)};
}

static TdVec3 highest(TdVec3 a, TdVec3 b) {
    return (TdVec3){fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)};
}

// The entity's row in one of the columns, if that has bounds.
static const void *measure_one(const Survey *survey, size_t index, TdEntity entity,
                               TdEntityBounds *bounds) {
    const TdColumn *column = survey->columns[index];
    const void *row = survey->decls[index]->measure ? td_component(column, entity) : NULL;
    return row && survey->decls[index]->measure(column->owner, row, bounds) ? row : NULL;
}

static bool measure(const Survey *survey, TdEntity entity, TdEntityBounds *all) {
    bool any = false;
    for (size_t i = 0; i < survey->count; i++) {
        TdEntityBounds one;
        if (!measure_one(survey, i, entity, &one))
            continue;
        if (any && one.layer == TD_BOUNDS_UNSEEN)
            continue;
        *all = any && all->layer != TD_BOUNDS_UNSEEN
                   ? (TdEntityBounds){lowest(all->low, one.low), highest(all->high, one.high),
                                      one.layer > all->layer ? one.layer : all->layer}
                   : one;
        any = true;
    }
    return any;
}

bool td_entity_bounds(TdGameInstance *instance, TdEntity entity, TdEntityBounds *bounds) {
    Survey survey = survey_of(instance);
    return is_shown(&survey, entity) && measure(&survey, entity, bounds);
}

static TdVec3 corner(const TdEntityBounds *bounds, const TdMatrix *pose, int bits) {
    return td_matrix_point(pose, (TdVec3){bits & 1 ? bounds->high.x : bounds->low.x,
                                          bits & 2 ? bounds->high.y : bounds->low.y,
                                          bits & 4 ? bounds->high.z : bounds->low.z});
}

bool td_widget_place(TdGameInstance *instance, TdEntity entity, TdRegion *place) {
    const TdGameContext *ui = td_instance_context(instance, "ui");
    TdBox box;
    if (!ui || !td_ui_bounds(ui->system, entity, &box, &(TdError){0}))
        return false;
    TdVec2 view = td_ui_canvas(ui->system);
    *place = (TdRegion){box.left / view.x, box.top / view.y, (box.right - box.left) / view.x,
                        (box.bottom - box.top) / view.y};
    return place->width > 0 && place->height > 0;
}

// Widgets show only through the game's own cameras.
static bool widget_box(const TdViewport *viewport, const Survey *survey, TdEntity entity,
                       TdGuiBox *box) {
    TdRegion place;
    if (viewport->is_free || !td_widget_place(survey->instance, entity, &place))
        return false;
    TdGuiBox all = viewport->box;
    *box = (TdGuiBox){all.x + place.x * all.width, all.y + place.y * all.height,
                      place.width * all.width, place.height * all.height};
    return true;
}

// Markers ----------------------------------------------------------------------------------------

// A flat camera's is at the corner of what it sees, since its middle is where the player stands.
static TdVec3 marker_point(const Survey *survey, TdEntity entity) {
    TdCamera camera;
    float aspect;
    if (!td_viewport_game_camera(survey->instance, entity, &camera, &aspect) ||
        camera.projection != TD_ORTHOGRAPHIC)
        return td_scene_world_matrix(survey->scene, entity).origin;
    return td_matrix_point(&camera.pose,
                           (TdVec3){-camera.height * aspect / 2, camera.height / 2, 0});
}

// An entity with children and no bounds is a group, which needs no marker of its own.
static bool marker_of(const TdViewport *viewport, const Survey *survey, TdEntity entity,
                      TdVec2 *pixel) {
    return is_shown(survey, entity) && !td_column_holds(survey->widgets, entity.index) &&
           !td_scene_first_child(survey->scene, entity).index &&
           !measure(survey, entity, &(TdEntityBounds){0}) &&
           td_viewport_project(viewport, marker_point(survey, entity), pixel) &&
           td_gui_box_holds(viewport->box, *pixel);
}

// Markers that would hide each other show as the one that a click picks first, and their number.
typedef struct Pile {
    TdVec2 at;
    TdEntity top;
    unsigned count;
} Pile;

static size_t gather_piles(const TdViewport *viewport, const Survey *survey, Pile *piles) {
    float radius = td_gui_scaled(MARKER_RADIUS);
    size_t count = 0, markers = 0;
    for (uint32_t i = 1; i < survey->world->generations.count && markers < MOST_MARKERS; i++) {
        TdEntity entity = td_entity_at(survey->world, i);
        TdVec2 at;
        if (!marker_of(viewport, survey, entity, &at))
            continue;
        Pile *pile = piles;
        while (pile < piles + count &&
               (fabsf(pile->at.x - at.x) > radius / 2 || fabsf(pile->at.y - at.y) > radius / 2))
            pile++;
        if (pile == piles + count)
            piles[count++] = (Pile){{roundf(at.x), roundf(at.y)}};
        pile->top = entity;
        pile->count++;
        markers++;
    }
    return count;
}

static void draw_disc(TdVec2 at, float radius, const char *text) {
    td_gui_circle(at, radius, 0x121317b0, 0);
    td_gui_write_in((TdGuiBox){at.x - radius, at.y - radius, 2 * radius, 2 * radius}, 0.5f,
                    TD_TINT_LABEL, text);
}

void td_viewport_draw_markers(const TdViewport *viewport, TdGameInstance *instance) {
    Survey survey = survey_of(instance);
    float radius = td_gui_scaled(MARKER_RADIUS);
    td_gui_push_clip(viewport->box);
    Pile piles[MOST_MARKERS];
    size_t count = gather_piles(viewport, &survey, piles);
    for (const Pile *pile = piles; pile < piles + count; pile++) {
        draw_disc(pile->at, radius, td_entity_icon(instance, pile->top));
        char number[12];
        (void)snprintf(number, sizeof number, "%u", pile->count < 99 ? pile->count : 99);
        if (pile->count > 1)
            draw_disc((TdVec2){pile->at.x + 2 * radius, pile->at.y}, radius, number);
    }
    td_gui_pop_clip();
}

// Picking -----------------------------------------------------------------------------------------

// The ray in a pose's own space, where distances along it stay as they were.
static bool bring_into(const TdMatrix *pose, TdRay *ray) {
    const TdVec3 rows[] = {td_vec3_cross(pose->y, pose->z), td_vec3_cross(pose->z, pose->x),
                           td_vec3_cross(pose->x, pose->y)};
    TdVec3 vectors[] = {td_vec3_sub(ray->origin, pose->origin), ray->direction};
    float volume = td_vec3_dot(pose->x, rows[0]);
    for (int i = 0; volume != 0 && i < 2; i++)
        vectors[i] = (TdVec3){td_vec3_dot(rows[0], vectors[i]) / volume,
                              td_vec3_dot(rows[1], vectors[i]) / volume,
                              td_vec3_dot(rows[2], vectors[i]) / volume};
    *ray = (TdRay){vectors[0], vectors[1]};
    return volume != 0;
}

// How far along the ray it enters the box, which may be flat.
static bool enters(TdRay ray, const TdEntityBounds *bounds, float *distance) {
    const float from[] = {ray.origin.x, ray.origin.y, ray.origin.z};
    const float way[] = {ray.direction.x, ray.direction.y, ray.direction.z};
    const float low[] = {bounds->low.x, bounds->low.y, bounds->low.z};
    const float high[] = {bounds->high.x, bounds->high.y, bounds->high.z};
    float enter = -FLT_MAX, leave = FLT_MAX;
    for (int i = 0; i < 3; i++) {
        if (way[i] == 0 && (from[i] < low[i] || from[i] > high[i]))
            return false;
        if (way[i] == 0)
            continue;
        float a = (low[i] - from[i]) / way[i], b = (high[i] - from[i]) / way[i];
        enter = fmaxf(enter, fminf(a, b));
        leave = fminf(leave, fmaxf(a, b));
    }
    *distance = enter;
    return enter <= leave;
}

// Where a ray in the entity's space first meets one of its components. `all` are its bounds.
static bool meets(const Survey *survey, TdEntity entity, const TdEntityBounds *all, TdRay ray,
                  float *nearest) {
    *nearest = FLT_MAX;
    for (size_t i = 0; i < survey->count; i++) {
        TdEntityBounds one;
        float distance;
        const TdBoundsDecl *decl = survey->decls[i];
        const void *row = measure_one(survey, i, entity, &one);
        if (row && (one.layer != TD_BOUNDS_UNSEEN || all->layer == TD_BOUNDS_UNSEEN) &&
            enters(ray, &one, &distance) &&
            (!decl->meet || decl->meet(survey->columns[i]->owner, row, ray, &distance)) &&
            distance >= 0)
            *nearest = fminf(*nearest, distance);
    }
    return *nearest < FLT_MAX;
}

static TdRay sight_ray(const TdViewport *viewport, TdVec2 pixel) {
    TdRay ray = td_viewport_ray(viewport, pixel);
    if (viewport->camera.projection == TD_ORTHOGRAPHIC)
        ray.origin = td_vec3_add_scaled(ray.origin, ray.direction, -TD_ORTHOGRAPHIC_REACH);
    return ray;
}

typedef struct Hit {
    TdEntity entity;
    int64_t layer;
    float distance;
} Hit;

static bool is_above(Hit a, Hit b) {
    if (a.layer != b.layer)
        return a.layer > b.layer;
    return a.distance != b.distance ? a.distance < b.distance : a.entity.index > b.entity.index;
}

// Markers are drawn on top, and so are picked first.
static Hit hit_of(const TdViewport *viewport, const Survey *survey, TdEntity entity, TdVec2 pixel,
                  TdRay ray) {
    TdEntityBounds bounds;
    TdVec2 at;
    Hit hit = {entity, INT64_MAX};
    if (!is_shown(survey, entity))
        return (Hit){0};
    if (td_column_holds(survey->widgets, entity.index)) {
        TdGuiBox box;
        // One that only holds others would be in the way of all that is under it.
        bool is_leaf = !td_scene_first_child(survey->scene, entity).index;
        hit.layer = is_leaf ? INT64_MAX : INT64_MIN;
        return widget_box(viewport, survey, entity, &box) && td_gui_box_holds(box, pixel)
                   ? hit
                   : (Hit){0};
    }
    if (measure(survey, entity, &bounds)) {
        TdMatrix pose = td_scene_world_matrix(survey->scene, entity);
        hit.layer = bounds.layer;
        bool seen = bring_into(&pose, &ray) && meets(survey, entity, &bounds, ray, &hit.distance);
        return seen ? hit : (Hit){0};
    }
    bool near = viewport->markers && marker_of(viewport, survey, entity, &at) &&
                hypotf(at.x - pixel.x, at.y - pixel.y) <= td_gui_scaled(MARKER_RADIUS);
    return near ? hit : (Hit){0};
}

TdEntity td_viewport_pick(const TdViewport *viewport, TdGameInstance *instance, TdVec2 pixel,
                          TdEntity after) {
    Survey survey = survey_of(instance);
    TdRay ray = sight_ray(viewport, pixel);
    Hit top = {0}, next = {0}, last = hit_of(viewport, &survey, after, pixel, ray);
    for (uint32_t i = 1; i < survey.world->generations.count; i++) {
        Hit hit = hit_of(viewport, &survey, td_entity_at(survey.world, i), pixel, ray);
        if (!hit.entity.index)
            continue;
        if (!top.entity.index || is_above(hit, top))
            top = hit;
        if (last.entity.index && is_above(last, hit) && (!next.entity.index || is_above(hit, next)))
            next = hit;
    }
    return next.entity.index ? next.entity : top.entity;
}

bool td_viewport_covers(const TdViewport *viewport, TdGameInstance *instance, TdEntity entity,
                        TdVec2 pixel) {
    Survey survey = survey_of(instance);
    return hit_of(viewport, &survey, entity, pixel, sight_ray(viewport, pixel)).entity.index;
}

bool td_viewport_surface(const TdViewport *viewport, TdGameInstance *instance, TdVec2 pixel,
                         TdVec3 *point) {
    Survey survey = survey_of(instance);
    TdRay ray = sight_ray(viewport, pixel);
    float nearest = FLT_MAX;
    for (uint32_t i = 1; i < survey.world->generations.count; i++) {
        Hit hit = hit_of(viewport, &survey, td_entity_at(survey.world, i), pixel, ray);
        if (hit.entity.index && hit.distance > 0 && hit.layer != TD_BOUNDS_UNSEEN)
            nearest = fminf(nearest, hit.distance);
    }
    if (nearest < FLT_MAX)
        *point = td_vec3_add_scaled(ray.origin, ray.direction, nearest);
    return nearest < FLT_MAX;
}

// Outlines ---------------------------------------------------------------------------------------

typedef struct Outlining {
    TdOutliner outliner;
    const TdViewport *viewport;
    TdMatrix pose;
    TdTint tint;
} Outlining;

static void outline_line(const TdOutliner *outliner, TdVec3 from, TdVec3 to) {
    const Outlining *outlining = (const Outlining *)outliner;
    td_viewport_line(outlining->viewport, td_matrix_point(&outlining->pose, from),
                     td_matrix_point(&outlining->pose, to), outlining->tint, 1);
}

static void outline_reach(const TdViewport *viewport, const Survey *survey, TdEntity entity,
                          TdTint tint) {
    TdTransform world = td_scene_world_transform(survey->scene, entity);
    Outlining outlining = {
        {outline_line, td_viewport_pixel_size(viewport, world.position) * td_gui_scaled(70)},
        viewport,
        td_matrix_compose(world.position, world.rotation, (TdVec3){1, 1, 1}),
        tint};
    for (size_t i = 0; i < survey->count; i++) {
        const void *row = td_component(survey->columns[i], entity);
        if (row && survey->decls[i]->outline)
            survey->decls[i]->outline(survey->columns[i]->owner, row, &outlining.outliner);
    }
}

void td_viewport_outline(const TdViewport *viewport, TdGameInstance *instance, TdEntity entity,
                         TdTint tint) {
    Survey survey = survey_of(instance);
    TdEntityBounds bounds;
    TdVec2 at;
    if (!is_shown(&survey, entity))
        return;
    if (td_column_holds(survey.widgets, entity.index)) {
        TdGuiBox box;
        if (widget_box(viewport, &survey, entity, &box))
            td_gui_outline(box, tint, 0, td_gui_scaled(3) / 2);
        return;
    }
    outline_reach(viewport, &survey, entity, tint);
    TdMatrix pose = td_scene_world_matrix(survey.scene, entity);
    if (!measure(&survey, entity, &bounds)) {
        if (td_viewport_project(viewport, marker_point(&survey, entity), &at) &&
            td_gui_box_holds(viewport->box, at))
            td_gui_circle((TdVec2){roundf(at.x), roundf(at.y)}, td_gui_scaled(MARKER_RADIUS), tint,
                          1.5f);
        return;
    }
    int corners = bounds.low.z == bounds.high.z ? 4 : 8;
    for (int from = 0; from < corners; from++)
        for (int axis = 1; axis < corners; axis *= 2)
            if (!(from & axis))
                td_viewport_line(viewport, corner(&bounds, &pose, from),
                                 corner(&bounds, &pose, from | axis), tint, td_gui_scaled(3) / 2);
}

bool td_instance_has_solids(TdGameInstance *instance) {
    Survey survey = survey_of(instance);
    for (size_t i = 0; i < survey.count; i++)
        if (survey.decls[i]->is_solid && survey.columns[i]->count)
            return true;
    return false;
}
