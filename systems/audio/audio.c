// The audio system's declaration, and its script functions.
#include "systems/audio/audio_private.h"

#include "runtime/base/project_path.h"

static const TdField settings_fields[] = {
    TD_FIELD(TdAudioSettings, voices, TD_UINT, .initial.number = 64, .minimum = 1, .maximum = 200,
             .doc = "How many sounds are heard at once: music first, then the loudest."),
    TD_FIELD(TdAudioSettings, buses, TD_ARRAY, .element = TD_NAME,
             .doc = "The game's own buses, beside \"effects\" and \"music\"."),
};

static const TdExtensionDecl extension = {TD_TYPE("audio", TdAudioSettings, settings_fields),
                                          .doc = "How sounds are mixed."};

#define SOUND_FIELDS(Struct)                                                                       \
    TD_FIELD(Struct, file, TD_ASSET, .asset_type = TD_ASSET_SOUND, .doc = "The sound."),           \
        TD_FIELD(Struct, bus, TD_NAME, .initial.text = "effects",                                  \
                 .doc = "The bus whose volume it shares."),                                        \
        TD_FIELD(Struct, volume, TD_FLOAT, .initial.number = 1, .maximum = TD_MOST_VOLUME,         \
                 .doc = "1 is as recorded."),                                                      \
        TD_FIELD(Struct, pitch, TD_FLOAT, .initial.number = 1, .minimum = 0.125, .maximum = 8,     \
                 .doc = "Its speed: 2 is an octave higher."),                                      \
        TD_FIELD(Struct, range, TD_FLOAT, .maximum = -1,                                           \
                 .doc = "The distance at which it falls silent. 0 is twice the height of an "      \
                        "orthographic camera, and otherwise 60."),                                 \
        TD_FIELD(Struct, loop, TD_BOOL, .doc = "Starts over at its end.")

static const TdField sound_fields[] = {SOUND_FIELDS(TdSoundDef)};
static const TdType sound_type = TD_TYPE("options", TdSoundDef, sound_fields);

static const TdField play_fields[] = {
    TD_FIELD(TdPlayDef, sound, TD_STRUCT, .type = &sound_type),
    TD_FIELD(TdPlayDef, entity, TD_ENTITY),
    TD_FIELD(TdPlayDef, position, TD_VEC3),
    TD_FIELD(TdPlayDef, placed, TD_BOOL),
    TD_FIELD(TdPlayDef, important, TD_BOOL),
    TD_FIELD(TdPlayDef, fade_in, TD_FLOAT, .maximum = -1),
};
static const TdType play_type = TD_TYPE("options", TdPlayDef, play_fields);

static const TdField playing_fields[] = {
    TD_FIELD(TdPlaying, id, TD_INT64),
    TD_FIELD(TdPlaying, def, TD_STRUCT, .type = &play_type),
    TD_FIELD(TdPlaying, seconds, TD_DOUBLE),
    TD_FIELD(TdPlaying, duration, TD_DOUBLE),
    TD_FIELD(TdPlaying, level, TD_FLOAT),
    TD_FIELD(TdPlaying, level_change, TD_FLOAT),
};
static const TdType playing_type = TD_TYPE("sound", TdPlaying, playing_fields);

static const TdField volume_fields[] = {TD_FIELD(TdBusVolume, bus, TD_NAME),
                                        TD_FIELD(TdBusVolume, volume, TD_FLOAT)};
static const TdType volume_type = TD_TYPE("volume", TdBusVolume, volume_fields);

static const TdField state_fields[] = {
    TD_FIELD(TdAudio, sounds, TD_ARRAY, .element = TD_STRUCT, .type = &playing_type),
    // They are the player's options, which loading a slot should not turn back.
    TD_FIELD(TdAudio, volumes, TD_ARRAY, .element = TD_STRUCT, .type = &volume_type,
             .flags = TD_FIELD_OUTSIDE),
    TD_FIELD(TdAudio, last_id, TD_INT64),
};

static const TdField emitter_fields[] = {
    SOUND_FIELDS(TdEmitter),
    TD_FIELD(TdEmitter, playing, TD_BOOL, .initial.number = true,
             .doc = "Setting it starts the sound from its beginning, or stops it."),
    TD_FIELD(TdEmitter, seconds, TD_DOUBLE, .flags = TD_FIELD_READ_ONLY,
             .doc = "How far into the sound it is."),
    TD_FIELD(TdEmitter, duration, TD_DOUBLE, .flags = TD_FIELD_INTERNAL),
};

static const TdField listener_fields[] = {
    TD_FIELD(TdListener, active, TD_BOOL, .initial.number = true, .doc = "Whether it listens."),
};

static bool emitter_changed(TdGameContext *context, TdEntity entity, void *row,
                            const TdField *field, TdError *error) {
    (void)entity;
    TdEmitter *emitter = row;
    if (!td_audio_check_bus(context->system, td_names_text(context->names, emitter->bus), error))
        return false;
    if (field && field->offset != offsetof(TdEmitter, file) &&
        field->offset != offsetof(TdEmitter, playing))
        return true;
    double duration = 0;
    if (emitter->file && !td_audio_duration(context->system, emitter->file, &duration, error))
        return false;
    emitter->seconds = 0;
    emitter->duration = duration;
    return true;
}

// A file may have changed since its sound began. One that is gone ends as it would have.
static void measure_again(const TdAudio *audio, TdAssetId file, double *duration) {
    (void)td_audio_duration(audio, file, duration, &(TdError){0});
}

static void measure_all_again(TdAudio *audio) {
    for (uint32_t i = 0; i < audio->sounds.count; i++)
        measure_again(audio, audio->sounds.items[i].def.sound.file,
                      &audio->sounds.items[i].duration);
    for (const TdColumn *column = audio->emitters; column; column = column->shelf) {
        for (uint32_t row = 0; row < column->count; row++) {
            TdEmitter *emitter = td_column_row(column, row);
            if (column->slots[row] && emitter->playing)
                measure_again(audio, emitter->file, &emitter->duration);
        }
    }
}

static bool loaded(TdGameContext *context, const TdLoaded *versions, TdError *error) {
    (void)versions, (void)error;
    measure_all_again(context->system);
    return true;
}

static bool reloaded(TdGameContext *context, const TdGameContext *before, TdError *error) {
    (void)before, (void)error;
    measure_all_again(context->system);
    return true;
}

static bool emitter_added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                          TdError *error) {
    (void)source;
    return emitter_changed(context, entity, row, NULL, error);
}

static const TdComponentDecl components[] = {
    {TD_TYPE("emitter", TdEmitter, emitter_fields), .doc = "A sound that comes from the entity.",
     .repeatable = true, .added = emitter_added, .changed = emitter_changed},
    {TD_TYPE("listener", TdListener, listener_fields),
     .doc = "Hears placed sounds from here, in place of the cameras."},
};

// The options are the fields of both structs, side by side.
static bool read_options(const TdCall *call, const TdValue *options, TdPlayDef *def) {
    if (!td_value_check_keys(
            options, "options",
            TD_NAMES("volume", "pitch", "loop", "bus", "range", "entity", "position", "fade_in"),
            call->error))
        return false;
    TdFromValue how = {.names = call->context->names};
    for (uint32_t i = 0; i < options->count; i++) {
        const TdValue *option = &options->items[i];
        const TdField *field = td_type_find(&sound_type, option->key, call->error);
        if (!td_field_from_value(field ? field : td_type_find(&play_type, option->key, call->error),
                                 field ? (void *)&def->sound : def, option, &how, call->error))
            return td_fail_within(call->error, "options");
    }
    def->placed = td_value_find(options, "position") != NULL;
    return td_audio_check_bus(call->context->system,
                              td_names_text(call->context->names, def->sound.bus), call->error);
}

static bool play(TdCall *call) {
    TdPlayDef def;
    TdSoundId id;
    td_type_init(&play_type, &def);
    return td_project_path_name(call->context->names, call->arguments[0].text, &def.sound.file,
                                call->error) &&
           read_options(call, &call->arguments[1], &def) &&
           td_audio_play(call->context->system, &def, &id, call->error) &&
           td_return(call, td_integer((int64_t)id));
}

static bool stop(TdCall *call) {
    td_audio_stop(call->context->system, (TdSoundId)call->arguments[0].integer,
                  (float)call->arguments[1].number);
    return true;
}

static bool playing(TdCall *call) {
    return td_return(call, td_boolean(td_audio_playing(call->context->system,
                                                       (TdSoundId)call->arguments[0].integer)));
}

static bool set_sound_volume(TdCall *call) {
    if (!td_audio_check_volume(call->arguments[1].number, call->error))
        return false;
    td_audio_set_volume(call->context->system, (TdSoundId)call->arguments[0].integer,
                        (float)call->arguments[1].number);
    return true;
}

static bool volume(TdCall *call) {
    const char *bus = call->arguments[0].text;
    return td_audio_check_bus(call->context->system, bus, call->error) &&
           td_return(call, td_number(td_audio_bus_volume(call->context->system, td_name(bus))));
}

static bool set_volume(TdCall *call) {
    TdAudio *audio = call->context->system;
    TdBusVolume set = {.volume = (float)call->arguments[1].number};
    if (!td_audio_check_bus(audio, call->arguments[0].text, call->error) ||
        !td_audio_check_volume(call->arguments[1].number, call->error) ||
        !td_names_add(call->context->names, call->arguments[0].text, &set.bus, call->error))
        return false;
    for (uint32_t i = 0; i < audio->volumes.count; i++) {
        if (audio->volumes.items[i].bus == set.bus) {
            audio->volumes.items[i] = set;
            return true;
        }
    }
    return TD_APPEND(&audio->volumes, call->context->heap, set) || td_fail_memory(call->error);
}

static const TdFunction functions[] = {
    {"play(file: string, options: table = {}) -> sound: integer", play,
     "Starts a sound. The options are an emitter's `volume`, `pitch`, `loop`, `bus` and `range`; "
     "an `entity` or a `position` for it to come from; and `fade_in`, in seconds."},
    {"stop(sound: integer, fade: number = 0)", stop, "Ends a sound, over `fade` seconds."},
    {"playing(sound: integer) -> boolean", playing,
     "Whether it has neither ended nor been stopped."},
    {"set_sound_volume(sound: integer, volume: number)", set_sound_volume,
     "Changes the volume of a sound that is playing."},
    {"volume(bus: string) -> number", volume, "The volume of a bus, or of \"master\"."},
    {"set_volume(bus: string, volume: number)", set_volume,
     "Sets the volume of a bus, or of \"master\". Loading a slot leaves it as it is."},
};

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdAudio *audio = context->system;
    const TdComponentDecl *camera = td_registry_find(td_resource_registry(context->resource),
                                                     TD_KIND_COMPONENT, "camera", NULL);
    audio->context = context;
    audio->settings = td_context_extension(context, "audio");
    audio->scene = td_context_system(context, "scene");
    audio->input = td_context_system(context, "input");
    audio->emitters = td_world_column(context->world, &components[0]);
    audio->listeners = td_world_column(context->world, &components[1]);
    audio->players = td_context_system(context, "players");
    audio->cameras = td_world_column(context->world, camera);
    return true;
}

static const TdGameSystemDecl audio_system = {
    .name = "audio",
    .doc = "Sounds, where they come from, and the volumes of buses.",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .phase = TD_PHASE_LATE,
    .size = sizeof(TdAudio),
    .state = {"audio", offsetof(TdAudio, context), TD_LIST(state_fields)},
    .components = TD_LIST(components),
    .functions = TD_LIST(functions),
    .init = init,
    .begin_tick = td_audio_advance,
    .update = td_audio_follow_entities,
    .loaded = loaded,
    .reloaded = reloaded,
    .sound = td_audio_list_sounds,
};

bool td_audio_register(TdRegistry *registry, TdError *error) {
    return td_registry_add(registry, TD_KIND_ASSET_TYPE, TD_ASSET_SOUND, &td_sound_asset_type,
                           error) &&
           td_registry_add_extension(registry, &extension, error) &&
           td_registry_add_system(registry, &audio_system, error);
}
