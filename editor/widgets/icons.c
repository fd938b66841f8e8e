// The icons of components and entities.
#include "editor/widgets/viewport.h"

// From the most telling to the least.
static const char *const icons[][2] = {
    {"camera", TD_ICON_CAMERA},   {"light", TD_ICON_LIGHT},    {"tilemap", TD_ICON_MAP},
    {"crowd", TD_ICON_GRID},      {"model", TD_ICON_CUBE},     {"sky", TD_ICON_WORLD},
    {"text", TD_ICON_TEXT},       {"widget", TD_ICON_LAYOUT},  {"sprite", TD_ICON_IMAGE},
    {"particles", TD_ICON_STAR},  {"body", TD_ICON_BODY},      {"collider", TD_ICON_COLLIDER},
    {"emitter", TD_ICON_SOUND},   {"listener", TD_ICON_SOUND}, {"script", TD_ICON_SCRIPT},
    {"motion", TD_ICON_MOTION},   {"animator", TD_ICON_PLAY},  {"material", TD_ICON_IMAGE},
    {"attachment", TD_ICON_LINK}, {"transform", TD_ICON_MOVE}};

static size_t icon_rank(const char *component) {
    size_t rank = 0;
    while (rank < TD_COUNT(icons) && strcmp(icons[rank][0], component) != 0)
        rank++;
    return rank;
}

const char *td_component_icon(const char *component) {
    size_t rank = icon_rank(component);
    return rank < TD_COUNT(icons) ? icons[rank][1] : TD_ICON_COMPONENT;
}

const char *td_entity_icon(TdGameInstance *instance, TdEntity entity) {
    const TdWorld *world = td_instance_world(instance);
    size_t best = TD_COUNT(icons) + 1;
    for (uint32_t i = 0; i < world->column_count; i++) {
        const TdColumn *column = &world->columns[i];
        if (column->decl->internal || !td_column_holds(column, entity.index))
            continue;
        size_t rank = icon_rank(column->decl->type.name);
        best = rank < best ? rank : best;
    }
    return best < TD_COUNT(icons)    ? icons[best][1]
           : best == TD_COUNT(icons) ? TD_ICON_COMPONENT
                                     : TD_ICON_ENTITY;
}
