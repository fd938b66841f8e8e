// The music system: one looping track at a time, cross-faded, played through the audio system.
#include "runtime/base/project_path.h"
#include "systems/audio/audio.h"

typedef struct Music {
    TdAssetId file;
    TdSoundId sound;
} Music;

static const TdField state_fields[] = {
    TD_FIELD(Music, file, TD_ASSET),
    TD_FIELD(Music, sound, TD_INT64),
};

static bool play_music(TdCall *call) {
    Music *music = call->context->system;
    TdAudio *audio = td_context_system(call->context, "audio");
    TdNames *names = call->context->names;
    bool playing = td_audio_playing(audio, music->sound);
    float fade = (float)call->arguments[2].number;
    TdPlayDef def = {
        .sound = {.volume = (float)call->arguments[1].number, .pitch = 1, .loop = true},
        .important = true,
        .fade_in = playing ? fade : 0};
    if (!td_audio_check_volume(call->arguments[1].number, call->error) ||
        !td_project_path_name(names, call->arguments[0].text, &def.sound.file, call->error) ||
        !td_names_add(names, "music", &def.sound.bus, call->error))
        return false;
    if (playing && def.sound.file == music->file) {
        td_audio_set_volume(audio, music->sound, def.sound.volume);
        return true;
    }
    TdSoundId sound;
    if (!td_audio_play(audio, &def, &sound, call->error))
        return false;
    if (playing)
        td_audio_stop(audio, music->sound, fade);
    *music = (Music){def.sound.file, sound};
    return true;
}

static bool stop_music(TdCall *call) {
    Music *music = call->context->system;
    td_audio_stop(td_context_system(call->context, "audio"), music->sound,
                  (float)call->arguments[0].number);
    *music = (Music){0};
    return true;
}

static bool current(TdCall *call) {
    const Music *music = call->context->system;
    return td_return(call, music->file ? td_string(td_names_text(call->context->names, music->file))
                                       : (TdValue){0});
}

static const TdFunction functions[] = {
    {"audio.play_music(file: string, volume: number = 1, fade: number = 1)", play_music,
     "Loops a track on the bus \"music\", cross-fading from the last one over `fade` seconds. The "
     "track that is already playing only takes the volume."},
    {"audio.stop_music(fade: number = 1)", stop_music, "Fades the music out."},
    {"audio.music() -> file: string?", current, "The track that is playing."},
};

static const TdGameSystemDecl music_system = {
    .name = "music",
    .doc = "Background music.",
    .version = 1,
    .needs = TD_NAMES("audio"),
    .state = TD_TYPE("music", Music, state_fields),
    .functions = TD_LIST(functions),
};

bool td_music_register(TdRegistry *registry, TdError *error);

bool td_music_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &music_system, error);
}
