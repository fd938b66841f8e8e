// A small game in C that uses every kind of state, for the tests of saves and timelines.
#pragma once

#include "runtime/game/save.h"
#include "tests/support/test.h"

typedef struct Stop {
    TdName town;
    bool visited;
    TdText note;
} Stop;

typedef struct Piece {
    TdName id;
    float rpm;
    int32_t shape;
    TdEntity rival;
    TdAssetId image;
    int32_t dice[3];
    TD_ARRAY_OF(Stop) route;
    float glow;
} Piece;

typedef struct Place {
    TdVec3 position;
} Place;

typedef struct Toy {
    int32_t score;
    TdText motto;
    TdData notes;
    bool menu_open;
    double push;
    uint64_t secret; // written by the hook
} Toy;

static const TdField stop_fields[] = {
    TD_FIELD(Stop, town, TD_NAME),
    TD_FIELD(Stop, visited, TD_BOOL),
    TD_FIELD(Stop, note, TD_TEXT),
};
static const TdType stop_type = TD_TYPE("stop", Stop, stop_fields);

static const TdField piece_fields[] = {
    TD_FIELD(Piece, id, TD_NAME, .flags = TD_FIELD_LABEL),
    TD_FIELD(Piece, rpm, TD_FLOAT),
    TD_FIELD(Piece, shape, TD_CHOICE, .choices = TD_NAMES("cube", "ball", "cone")),
    TD_FIELD(Piece, rival, TD_ENTITY),
    TD_FIELD(Piece, image, TD_ASSET),
    TD_FIELD(Piece, dice, TD_FIXED, .element = TD_INT),
    TD_FIELD(Piece, route, TD_ARRAY, .element = TD_STRUCT, .type = &stop_type),
    TD_FIELD(Piece, glow, TD_FLOAT, .initial.number = 0.5, .flags = TD_FIELD_TRANSIENT),
};
static const TdField place_fields[] = {TD_FIELD(Place, position, TD_VEC3)};

static const TdComponentDecl toy_components[] = {
    {.type = TD_TYPE("piece", Piece, piece_fields)},
    {.type = TD_TYPE("place", Place, place_fields), .on_every_entity = true},
};

static const TdField toy_fields[] = {
    TD_FIELD(Toy, score, TD_INT),
    TD_FIELD(Toy, motto, TD_TEXT),
    TD_FIELD(Toy, notes, TD_DATA),
    TD_FIELD(Toy, menu_open, TD_BOOL, .flags = TD_FIELD_TRANSIENT),
    TD_FIELD(Toy, push, TD_DOUBLE, .flags = TD_FIELD_OUTSIDE),
};

static inline TdName toy_name(TdGameContext *context, const char *text) {
    TdError error;
    TdName name;
    assert_ok(td_names_add(context->names, text, &name, &error));
    return name;
}

static inline TdColumn *toy_pieces(const TdGameContext *context) {
    return td_world_column(context->world, &context->decl->components.items[0]);
}

static inline bool toy_add_piece(TdGameContext *context, const char *id, TdError *error) {
    TdEntity entity;
    if (!td_entities_create(context->world, 1, &entity, error) ||
        !td_component_add(context->world, toy_pieces(context), entity, NULL, error))
        return false;
    Piece *piece = td_component(toy_pieces(context), entity);
    piece->id = toy_name(context, id);
    piece->rpm = 120;
    piece->shape = 1;
    piece->rival = td_entity_at(context->world, 1);
    piece->image = toy_name(context, "art/piece.png");
    piece->glow = 3;
    memcpy(piece->dice, (int32_t[]){4, 5, 6}, sizeof piece->dice);
    return TD_APPEND(&piece->route, context->heap, (Stop){toy_name(context, "Ys"), true}) &&
           td_text_set(&piece->route.items[0].note, context->heap, "by the sea");
}

static inline bool toy_start(TdGameContext *context, TdError *error) {
    Toy *toy = context->system;
    toy->score = 7;
    toy->menu_open = true;
    return td_text_set(&toy->motto, context->heap, "onward") &&
           td_data_set(&toy->notes, context->heap, test_json("{\"a\": [1, 2.0]}")) &&
           toy_add_piece(context, "king", error) && toy_add_piece(context, "queen", error);
}

static inline bool toy_update(TdGameContext *context, TdError *error) {
    Toy *toy = context->system;
    TdColumn *pieces = toy_pieces(context);
    Place *places = td_world_column(context->world, &toy_components[1])->rows;
    if (toy->push == 666)
        return td_fail(error, "pushed too hard");
    toy->secret = toy->secret * 31 + (uint64_t)toy->push + 1;
    toy->score += (int32_t)td_random_below(context->random, 3);
    for (uint32_t i = 0; i < pieces->count; i++)
        places[pieces->slots[i]].position.x += (float)toy->push + 0.25F;
    uint64_t roll = td_random_below(context->random, 16);
    if (roll == 0 && pieces->count < 12)
        return toy_add_piece(context, "pawn", error);
    if (roll == 1 && pieces->count > 2)
        return td_entity_destroy(context->world, td_entity_at(context->world, pieces->slots[2]),
                                 error);
    return true;
}

static inline bool toy_snapshot(TdGameContext *context, bool canonical, TdBuffer *out,
                                TdError *error) {
    (void)canonical, (void)error;
    td_buffer_u64(out, ((Toy *)context->system)->secret);
    return true;
}

static inline bool toy_restore(TdGameContext *context, TdReader *reader, TdError *error) {
    Toy *toy = context->system;
    toy->secret = reader->left ? td_reader_u64(reader) : 0;
    return toy->score >= 0 || td_fail(error, "the score is negative");
}

static inline bool toy_describe(TdReader *reader, TdArena *arena, TdValue *value, TdError *error) {
    (void)error;
    td_value_add(arena, value, "secret", td_integer((int64_t)td_reader_u64(reader)));
    return true;
}

typedef struct Push {
    double push;
} Push;

static inline bool toy_push(TdGameContext *context, const void *data, TdError *error) {
    (void)error;
    ((Toy *)context->system)->push = ((const Push *)data)->push;
    return true;
}

static const TdField push_fields[] = {TD_FIELD(Push, push, TD_DOUBLE)};
static const TdInputDecl toy_inputs[] = {{TD_TYPE("push", Push, push_fields), "", toy_push}};

static const TdGameSystemDecl toy_system = {
    .name = "toy",
    .version = 1,
    .size = sizeof(Toy),
    .state = TD_TYPE("toy", Toy, toy_fields),
    .components = TD_LIST(toy_components),
    .inputs = TD_LIST(toy_inputs),
    .start = toy_start,
    .update = toy_update,
    .snapshot = toy_snapshot,
    .restore = toy_restore,
    .describe = toy_describe,
};

// A game of one or two systems, with a registry of its own. The caller releases it.
static inline TdGameResource *toy_game(const char *name, const TdGameSystemDecl *system,
                                       const TdGameSystemDecl *second) {
    TdError error;
    TdRegistry *registry = td_registry_create();
    assert_ok(td_registry_add_system(registry, system, &error));
    assert_ok(!second || td_registry_add_system(registry, second, &error));
    TdResourceDef def = {registry, test_json(test_format("{\"name\": \"%s\"}", name))};
    TdGameResource *game = td_resource_create(&def, &error);
    assert_ok(game);
    td_registry_release(registry);
    return game;
}

// An instance that alone holds its game, and has not started.
static inline TdGameInstance *toy_instance(const TdGameSystemDecl *system,
                                           const TdGameSystemDecl *second) {
    TdError error;
    TdGameResource *game = toy_game("Toy", system, second);
    TdGameInstance *instance = td_instance_create(game, &(TdInstanceDef){.seed = 5}, &error);
    assert_ok(instance);
    td_resource_release(game);
    return instance;
}

static inline TdGameInstance *toy_played(int ticks) {
    TdError error;
    TdGameInstance *instance = toy_instance(&toy_system, NULL);
    assert_ok(td_instance_start(instance, &error));
    test_step(instance, ticks);
    return instance;
}

static inline Toy *toy_state(const TdGameInstance *instance) {
    return td_instance_context(instance, "toy")->system;
}

static inline TdSave *toy_save(int ticks) {
    TdError error;
    TdGameInstance *instance = toy_played(ticks);
    TdSave *save = td_save_capture(instance, NULL, &error);
    assert_ok(save);
    td_instance_destroy(instance);
    return save;
}
