// Plays games whose sounds are pure tones, and measures the tones in OpenAL's mix.
#include "resources/project.h"
#include "resources/sound.h"
#include "runtime/app/speakers.h"
#include "runtime/base/file.h"
#include "tests/support/audio.h"
#include "tests/support/game.h"

#include <sndfile.h>
#include <stdlib.h>

enum {
    LEFT,
    RIGHT
};

static void write_tone(const char *path, int format, int channels, double hertz, double seconds) {
    SF_INFO info = {.samplerate = 44100, .channels = channels, .format = format};
    size_t frames = (size_t)(seconds * info.samplerate);
    float *samples = td_arena_alloc(test_arena(), frames * (size_t)channels * sizeof *samples);
    for (size_t i = 0; i < frames; i++) // on the first channel only
        samples[i * (size_t)channels] = (float)(0.25 * sin(2 * TD_PI * hertz * (double)i / 44100));
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    ck_assert_msg(file, "%s", sf_strerror(NULL));
    sf_writef_float(file, samples, (sf_count_t)frames);
    sf_close(file);
}

// `update` is the body of a script's update, in which `tick` is the tick's number.
static void write_game(const char *entities, const char *update) {
    write_tone("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, 500, 1);
    write_tone("b.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 1, 1200, 1);
    test_write("project.json", SOURCE({"name": "Tones", "start_scene": "main.scene.json"}));
    test_write(
        "main.scene.json",
        test_format(
            "{\"entities\": [{\"id\": \"eye\", \"components\": {\"camera\": {\"height\": 100},"
            " \"script\": {\"file\": \"game.lua\"}}}%s]}",
            entities));
    test_write("game.lua", test_format("local Game = {}\nfunction Game:update()\n"
                                       "local tick = game.tick() %s\nend\nreturn Game",
                                       update));
}

typedef struct Mix {
    float (*frames)[2];
    size_t count;
} Mix;

static Mix read_mix(const char *path) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    ck_assert(file && info.channels == 2 && info.samplerate == TD_CAPTURE_RATE);
    Mix mix = {td_arena_alloc(test_arena(), (size_t)info.frames * sizeof *mix.frames),
               (size_t)info.frames};
    sf_readf_float(file, mix.frames[0], info.frames);
    sf_close(file);
    return mix;
}

static Mix play(const char *flags) {
    TestRun run = test_run("tandem-player . --headless --audio-out mix.wav %s", flags);
    ck_assert_msg(run.status == 0 && !run.err[0], "%.3500s", run.err);
    return read_mix("mix.wav");
}

// The amplitude of one frequency, over a tenth of a second.
static double level(Mix mix, int side, double hertz, double start) {
    size_t first = (size_t)(start * TD_CAPTURE_RATE), count = TD_CAPTURE_RATE / 10;
    ck_assert_uint_le(first + count, mix.count);
    double across = 0, along = 0;
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * TD_PI * hertz * (double)i / TD_CAPTURE_RATE;
        across += mix.frames[first + i][side] * sin(angle);
        along += mix.frames[first + i][side] * cos(angle);
    }
    return 2 * hypot(across, along) / (double)count;
}

START_TEST(a_source_on_the_left_is_louder_on_the_left_and_the_listener_follows_the_camera) {
    write_game(SOURCE(, {"components": {"transform": {"position": [-60, 0, 0]}, "emitter": {"file": "a.wav", "loop": true}}}),
                         "if tick == 60 then self.entity:set_position(-120, 0) end "
                         "if tick == 120 then self.entity:set_position(900, 0) end");
    Mix mix = play("--ticks 180");
    ck_assert_uint_eq(mix.count, 3 * (size_t)TD_CAPTURE_RATE);
    ck_assert_double_gt(level(mix, LEFT, 500, 0.5), 0.1);
    ck_assert_double_gt(level(mix, LEFT, 500, 0.5), 2 * level(mix, RIGHT, 500, 0.5));
    ck_assert_double_eq_tol(level(mix, RIGHT, 500, 1.5), level(mix, LEFT, 500, 0.5), 0.002);
    ck_assert_double_lt(level(mix, LEFT, 500, 2.5), 1e-4);
}
END_TEST

START_TEST(forks_other_instances_and_second_cameras_add_nothing) {
    const char *sound =
        "if tick % 20 == 5 then audio.play('a.wav', { position = { 10, 0, 0 } }) end";
    write_game("", sound);
    Mix alone = play("--ticks 60");
    ck_assert_double_gt(level(alone, LEFT, 500, 0.2), 0.05);
    write_game(SOURCE(, {"components": {"camera": {"height": 100}}}),
                      test_format("%s end function Game:plan() local fork = instance.fork() "
                                  "fork:eval(\"audio.play('b.flac')\") fork:step(30)",
                                  sound));
    Mix watched = play("--ticks 60 --instances 3 --verify");
    ck_assert_uint_eq(watched.count, alone.count);
    ck_assert(!memcmp(watched.frames[0], alone.frames[0], alone.count * sizeof *alone.frames));
}
END_TEST

START_TEST(a_sound_ends_by_its_duration_and_obeys_pitch_and_buses) {
    write_game(
        "",
        "if tick == 1 then state.a = audio.play('a.wav') "
        "state.b = audio.play('b.flac', { pitch = 2, bus = 'music' }) end "
        "if tick == 36 then audio.set_volume('effects', 0.5) audio.set_volume('master', 0.5) end "
        "if audio.playing(state.a) then state.a_until = tick end "
        "if audio.playing(state.b) then state.b_until = tick end");
    Mix mix = play("--ticks 90");
    ck_assert_double_eq_tol(level(mix, LEFT, 2400, 0.2), level(mix, LEFT, 500, 0.2), 0.01);
    ck_assert_double_lt(level(mix, LEFT, 2400, 0.6), 1e-3);
    ck_assert_double_eq_tol(level(mix, LEFT, 500, 0.9), level(mix, LEFT, 500, 0.2) / 4, 0.002);
    ck_assert_double_lt(level(mix, LEFT, 500, 1.1), 1e-4);
    ck_assert_str_eq(test_run("tandem-player . --headless --ticks 90 --eval "
                              "'return { state.a_until, state.b_until }'")
                         .out,
                     "[60,30]\n");
}
END_TEST

START_TEST(music_streams_loops_cross_fades_and_goes_on_after_a_load) {
    write_tone("long.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 2, 800, 13);
    write_game(
        "", "if tick < 900 then audio.play_music('long.ogg') else audio.play_music('a.wav') end");
    Mix mix = play("--ticks 1020");
    ck_assert_double_eq_tol(level(mix, LEFT, 800, 2), 0.25, 0.02);
    ck_assert_double_lt(level(mix, RIGHT, 800, 2), 0.01);
    ck_assert_double_eq_tol(level(mix, LEFT, 800, 12.97), 0.25, 0.02); // across the loop's seam
    ck_assert_double_eq_tol(level(mix, LEFT, 800, 15.45), 0.25 * sqrt(0.5), 0.02);
    ck_assert_double_eq_tol(level(mix, LEFT, 500, 15.45), level(mix, LEFT, 500, 16.5) * sqrt(0.5),
                            0.02);
    ck_assert_double_lt(level(mix, LEFT, 800, 16.5), 1e-3);

    play("--ticks 915 --save half.save");
    Mix rest = play("--load half.save --ticks 60");
    ck_assert_double_eq_tol(level(rest, LEFT, 800, 0.2), level(mix, LEFT, 800, 15.45), 0.005);
}
END_TEST

START_TEST(the_voice_limit_keeps_music_and_the_loudest) {
    write_game("",
               "if tick == 1 then audio.play_music('a.wav', 0.2) "
               "audio.play('b.flac', { volume = 0.5 }) audio.play('b.flac', { pitch = 1.5 }) end");
    Mix mix = play("--ticks 60 --set audio.voices=2");
    ck_assert_double_gt(level(mix, LEFT, 500, 0.2), 0.02);
    ck_assert_double_gt(level(mix, LEFT, 1800, 0.2), 0.1);
    ck_assert_double_lt(level(mix, LEFT, 1200, 0.2), 1e-3);
    ck_assert_double_gt(level(mix, LEFT, 1200, 0.8), 0.05);
}
END_TEST

static void count_warning(void *user, TdLogLevel level, const char *line) {
    assert_contains(line, "there is no audio device; the game runs silent");
    *(int *)user += level == TD_LOG_WARNING;
}

START_TEST(without_a_device_the_game_warns_once_and_runs_alike) {
    setenv("ALSOFT_DRIVERS", "none-such", true);
    setenv("ALSOFT_LOGLEVEL", "0", true);
    write_game("", "audio.play('a.wav')");
    TestGame heard = test_game_start("."), unheard = test_game_start(".");
    int warnings = 0;
    TdError error;
    TdSpeakers *speakers = td_speakers_create(
        &(TdSpeakersDef){test_audio_backend, .log = {count_warning, &warnings}}, &error);
    for (int i = 0; i < 10; i++) {
        test_step(heard.instance, 1);
        td_speakers_tick(speakers, heard.instance);
    }
    test_step(unheard.instance, 10);
    ck_assert_int_eq(warnings, 1);
    ck_assert_uint_eq(test_hash(heard.instance), test_hash(unheard.instance));
    td_speakers_destroy(speakers);
    test_game_close(&heard);
    test_game_close(&unheard);
}
END_TEST

START_TEST(voices_are_given_back) {
    write_game("",
               "if tick < 200 then for _ = 1, 30 do audio.play('a.wav', { pitch = 8 }) end end");
    TestGame game = test_game_start(".");
    TdError error;
    TdSpeakers *speakers =
        td_speakers_create(&(TdSpeakersDef){test_audio_backend, .capture = true}, &error);
    for (int tick = 1; tick <= 220; tick++) {
        test_step(game.instance, 1);
        td_speakers_tick(speakers, game.instance);
        if (tick == 150)
            ck_assert_uint_eq(td_speakers_voices(speakers), 64);
    }
    ck_assert_uint_eq(td_speakers_voices(speakers), 0);
    td_speakers_destroy(speakers);
    test_game_close(&game);
}
END_TEST

START_TEST(bad_sounds_and_options_are_named) {
    write_tone("six.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 6, 500, 0.1);
    write_tone("cut.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 1, 500, 2);
    ck_assert_int_eq(test_run("truncate -s -3000 cut.flac").status, 0);
    test_write("text.ogg", "not a sound");
    const char *cases[][2] = {
        {"audio.play('none.wav')", "game.lua:3: "},
        {"audio.play('six.wav')", "it has 6 channels"},
        {"audio.play('cut.flac')", "damaged or cut short"},
        {"audio.play('text.ogg')", "not a WAV, Ogg or FLAC sound"},
        {"audio.play('a.wav', { volum = 1 })", "did you mean \"volume\"?"},
        {"audio.play('a.wav', { pitch = 0 })", "from 0.125 to 8"},
        {"audio.play('a.wav', { bus = 'efects' })",
         "no bus \"efects\" (did you mean \"effects\"?)"},
        {"audio.play_music('a.wav', 80)", "a volume from 0 to 4"},
        {"self.entity:add('emitter', { file = 'game.lua' })", "game.lua"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        write_game("", cases[i][0]);
        TestRun run = test_run("tandem-player . --headless --ticks 1");
        ck_assert_int_eq(run.status, 1);
        assert_contains(run.err, cases[i][1]);
    }
}
END_TEST

static const char *decoded(const char *path, size_t shown) {
    TdBuffer bytes = {0};
    TdError error;
    assert_ok(td_file_read(path, 1 << 24, &bytes, &error));
    TdAssetLoad load = {.bytes = bytes.bytes, .size = bytes.size};
    assert_ok(td_sound_asset_type.load(&load, &error));
    const TdSound *sound = load.data;
    const char *text =
        test_format("%d at %u x%u:", (int)sound->frames, sound->rate, sound->channels);
    for (size_t i = 0; i < shown; i++)
        text = test_format("%s %.4g", text, sound->samples[i] * 32768.0);
    td_sound_release(sound);
    td_buffer_free(&bytes);
    return text;
}

START_TEST(odd_and_unknown_chunks_are_passed_over) {
    const char wav[] = "RIFF\x40\0\0\0WAVEjunk\3\0\0\0abc\0fmt "
                       "\x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0"
                       "note\1\0\0\0x\0data\3\0\0\0\x80\x81\x7e";
    TdError error;
    assert_ok(td_file_write("odd.wav", wav, sizeof wav, &error));
    ck_assert_str_eq(decoded("odd.wav", 3), "3 at 8000 x1: 0 256 -512");
}
END_TEST

START_TEST(the_public_samples_give_the_right_frames) {
    const char *samples = test_samples();
    // Frames, rate, channels and the first samples on a 16-bit scale, from the files' own chunks.
    static const struct {
        const char *file;
        size_t shown;
        const char *expected;
    } cases[] = {
        {"wav/hound/pcmwaveformat-16bit-44100Hz-mono.wav", 4, "4 at 44100 x1: 2 -3 5 -7"},
        {"wav/hound/pcmwaveformat-8bit-44100Hz-mono.wav", 4,
         "4 at 44100 x1: 4864 -1.357e+04 2.278e+04 -3.251e+04"},
        {"wav/hound/waveformatex-16bit-44100Hz-stereo.wav", 4, "4 at 44100 x2: 2 -3 5 -7"},
        {"wav/hound/waveformatex-8bit-11025Hz-mono.wav", 4,
         "4 at 11025 x1: -3.277e+04 -3.277e+04 -3.277e+04 -3.277e+04"},
        {"wav/hound/waveformatex-ieeefloat-44100Hz-mono.wav", 4,
         "4 at 44100 x1: 6.554e+04 9.83e+04 -5.378e+08 3.339e+07"},
        {"wav/hound/waveformatextensible-24bit-192kHz-mono.wav", 4,
         "4 at 192000 x1: -0.06641 1.638e+04 -2.458e+04 3.264e+04"},
        {"wav/hound/waveformatextensible-32bit-48kHz-stereo.wav", 4,
         "2 at 48000 x2: 0.0002899 -3.5 512.5 -3.277e+04"},
        {"wav/hound/waveformatextensible-ieeefloat-44100Hz-mono.wav", 4,
         "4 at 44100 x1: 6.554e+04 9.83e+04 -5.378e+08 3.339e+07"},
        {"wav/kenney/bong_001.wav", 4, "5824 at 44100 x1: -119 -445 -792 -1161"},
        {"wav/kenney/click_001.wav", 4, "5056 at 44100 x1: 1709 2197 1507 113"},
        {"wav/kenney/confirmation_001.wav", 4, "12992 at 44100 x1: 4 29 1193 2852"},
        {"ogg/break.ogg", 0, "18432 at 44100 x2:"},
        {"ogg/coin.ogg", 0, "12643 at 44100 x2:"},
        {"ogg/jump.ogg", 0, "7403 at 44100 x1:"},
        {"ogg/walking.ogg", 0, "43243 at 48000 x2:"},
    };
    for (size_t i = 0; samples && i < TD_COUNT(cases); i++)
        ck_assert_str_eq(decoded(test_format("%s/%s", samples, cases[i].file), cases[i].shown),
                         cases[i].expected);
}
END_TEST

START_TEST(a_camera_of_the_default_height_or_none_hears_what_it_sees) {
    const char *changes[] = {"set('camera', 'height', 0)", "remove('camera')"};
    for (size_t i = 0; i < TD_COUNT(changes); i++) {
        write_game("", test_format("if tick == 1 then self.entity:%s "
                                   "audio.play('a.wav', { position = { -250, 0, 0 } }) end",
                                   changes[i]));
        Mix mix = play("--ticks 30");
        ck_assert_double_gt(level(mix, LEFT, 500, 0.2), 0.1);
        ck_assert_double_gt(level(mix, LEFT, 500, 0.2), 1.2 * level(mix, RIGHT, 500, 0.2));
    }
}
END_TEST

START_TEST(a_sound_lasts_as_long_as_its_file_does_now) {
    write_game("",
               "if tick == 1 then state.a = audio.play('a.wav') self.entity:add('emitter', {}) end "
               "if tick == 5 then self.entity:set('emitter', 'file', 'a.wav') "
               "assert(not pcall(self.entity.set, self.entity, 'emitter', 'bus', 'none')) end");
    play("--ticks 30 --save a.save");
    write_tone("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, 500, 2);
    ck_assert_str_eq(test_run("tandem-player . --headless --load a.save --ticks 60 --eval \"local "
                              "eye = scene.find('eye') return audio.playing(state.a), "
                              "eye:get('emitter', 'playing'), eye:get('emitter', 'bus')\"")
                         .out,
                     "[true,true,\"effects\"]\n");
}
END_TEST

START_TEST(a_view_adds_nothing_and_a_paused_emitter_waits) {
    test_write("loud.scene.json",
               SOURCE({"entities": [{"components": {"emitter": {"file": "b.flac"}}}]}));
    test_write("menu.scene.json",
               SOURCE({"entities": [{"components": {"widget": {"size": [90, 90]}, "view": {"scene": "loud.scene.json", "play": true}}}]}));
    write_game(SOURCE(, {"components": {"emitter": {"file": "a.wav"}}}),
                      "if tick == 1 then self.entity:add('never_paused', {}) end "
                      "if tick == 30 then states.push('menu.scene.json') end "
                      "if tick == 90 then states.pop() end");
    Mix mix = play("--ticks 80 --screenshot shot.png --size 64x64");
    ck_assert_double_lt(level(mix, LEFT, 1200, 1) + level(mix, LEFT, 500, 1), 1e-4);
    mix = play("--ticks 150");
    ck_assert_double_gt(level(mix, LEFT, 500, 1.85), 0.1);
    ck_assert_double_lt(level(mix, LEFT, 500, 2.1), 1e-4);
}
END_TEST

START_TEST(a_sound_plays_once_for_two_panes_or_two_listeners) {
    const char *sound = "if tick == 5 then audio.play('a.wav', { position = { 10, 0, 0 } }) end";
    write_game("", sound);
    Mix alone = play("--ticks 30");
    ck_assert_double_gt(level(alone, LEFT, 500, 0.2), 0.05);
    const char *const ears[] = {
        SOURCE(, {"components": {"camera": {"height": 100, "player": 1}}},
                 {"components": {"camera": {"height": 100, "player": 2}}}),
                  SOURCE(, {"components": {"listener": {}}}, {"components": {"listener": {}}})};
    for (size_t i = 0; i < TD_COUNT(ears); i++) {
        write_game(ears[i],
                   test_format("if tick == 1 then players.join(1) players.join(2) end %s", sound));
        Mix both = play("--ticks 30");
        for (int side = LEFT; side <= RIGHT; side++)
            ck_assert_double_eq_tol(level(both, side, 500, 0.2), level(alone, side, 500, 0.2),
                                    1e-4);
    }
}
END_TEST

// The public samples have the other types.
START_TEST(doubles_and_companded_samples_give_their_values) {
#define WAV(type, bits, size, data)                                                                \
    "RIFF\x40\0\0\0WAVEfmt \x10\0\0\0" type "\0\1\0\x40\x1f\0\0\x40\x1f\0\0" bits "\0data" size    \
    "\0\0\0" data
    const char doubles[] =
        WAV("\3", "\x08\0\x40", "\x10", "\0\0\0\0\0\0\x70\x3f\0\0\0\0\0\0\x80\xbf");
    const char a_law[] = WAV("\6", "\1\0\x08", "\2", "\xd5\x45");
    const char mu_law[] = WAV("\7", "\1\0\x08", "\2", "\xfe\x6f");
    TdError error;
    assert_ok(td_file_write("doubles.wav", doubles, sizeof doubles - 1, &error) &&
              td_file_write("a.wav", a_law, sizeof a_law - 1, &error) &&
              td_file_write("mu.wav", mu_law, sizeof mu_law - 1, &error));
    ck_assert_str_eq(decoded("doubles.wav", 2), "2 at 8000 x1: 128 -256");
    ck_assert_str_eq(decoded("a.wav", 2), "2 at 8000 x1: 8 -264");
    ck_assert_str_eq(decoded("mu.wav", 2), "2 at 8000 x1: 8 -132");
}
END_TEST

TEST_MAIN(a_source_on_the_left_is_louder_on_the_left_and_the_listener_follows_the_camera,
          forks_other_instances_and_second_cameras_add_nothing,
          a_sound_ends_by_its_duration_and_obeys_pitch_and_buses,
          music_streams_loops_cross_fades_and_goes_on_after_a_load,
          the_voice_limit_keeps_music_and_the_loudest,
          without_a_device_the_game_warns_once_and_runs_alike, voices_are_given_back,
          bad_sounds_and_options_are_named, odd_and_unknown_chunks_are_passed_over,
          the_public_samples_give_the_right_frames,
          a_camera_of_the_default_height_or_none_hears_what_it_sees,
          a_sound_lasts_as_long_as_its_file_does_now,
          a_view_adds_nothing_and_a_paused_emitter_waits,
          a_sound_plays_once_for_two_panes_or_two_listeners,
          doubles_and_companded_samples_give_their_values)
