// Recording a live game: what reaches the file.
#include "disk.h"
#include "edit.h"
#include "session.h"

#include "base/random.h"
#include "support/mocks/mock_devices.h"
#include "support/mocks/mock_files.h"
#include "support/random_tree.h"

#include <pthread.h>

static void a_session_replays_to_the_same_bits_from_any_tick(void **state) {
    const test_path path = path_join(*state, "game.bellcap");
    stage *uncaptured = session_record(path.text, SESSION_FRAMES / SESSION_TICK_FRAMES - 1);
    assert_at_least(stage_rms(uncaptured, LEFT, 0, SESSION_FRAMES), 0.01);
    for (uint32_t first = 0; first < SESSION_FRAMES; first += SESSION_TICK_FRAMES) {
        stage *scene = session_record(path.text, first / SESSION_TICK_FRAMES);
        const file_content file = file_read(path.text);
        const replayed out = assert_replays_as(file, uncaptured);
        assert_int_equal(out.info.first_frame, first);
        assert_int_equal(out.info.matched_frames, SESSION_FRAMES - first);
        assert_string_equal(out.warning, "");
        assert_false(out.info.lacks_tails);
        free(file.bytes);
        stage_close(scene);
    }
    stage_close(uncaptured);
}

typedef struct audio_thread {
    stage *scene;
    atomic_uint allowed_frames, rendered_frames;
    uint32_t total_frames;
} audio_thread;

static void *run_audio(void *user) {
    audio_thread *audio = user;
    for (uint32_t done = 0; done < audio->total_frames; done += 160) {
        AWAIT(audio->allowed_frames > done);
        bell_render(audio->scene->engine, audio->scene->samples + 2 * (size_t)done, 160);
        audio->rendered_frames = done + 160;
    }
    return NULL;
}

// When packets apply and windows arrive is up to the threads, so no two runs are alike.
static void streams_that_starve_and_fail_on_other_threads_replay_the_same(void **state) {
    (void)state;
    enum {
        STEP_FRAMES = 3200,
        STEP_COUNT = 80
    };
    mock_stage *mock = mock_open(live_options());
    stage *scene = mock->scene;
    disk to = {0};
    record(scene, &to, bell_capture_defaults());
    mock_file *file = mock_add(mock, "long.wav", 900000, 0);
    const bell_voice voice = stage_loop(scene, mock_load(mock, "long.wav", CLIP_OPTIONS(.stream = true)));
    assert_ok(bell_voice_set_rate(scene->engine, voice, 7.3f, 0));
    scene->frame_count = scene->capacity = STEP_COUNT * STEP_FRAMES;
    scene->samples = calloc(scene->frame_count, 2 * sizeof(float));
    audio_thread audio = {.scene = scene, .total_frames = scene->frame_count};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_audio, &audio), 0);
    for (uint32_t step = 0; step < STEP_COUNT; step++) {
        if (step % 9 == 8)
            record_anew(scene, &to);
        file->is_stalled = step % 20 >= 12;
        file->first_bad = step % 30 >= 25 ? 410000 : 0;
        if (step % 5 == 0)
            assert_ok(bell_voice_seek(scene->engine, voice, step % 30 == 25 ? 8 : step % 7 * 2, BELL_SMOOTH));
        assert_ok(bell_voice_set_resampler(scene->engine, voice, step / 3 % 2));
        audio.allowed_frames += STEP_FRAMES;
        assert_ok(bell_update(scene->engine, 0.01));
        AWAIT(audio.rendered_frames == audio.allowed_frames);
        if (step % 20 == 1)
            AWAIT(mock_feeders_are_idle(mock));
    }
    pthread_join(thread, NULL);
    bell_stream_info info = {.size = sizeof info};
    assert_ok(bell_voice_get_stream_info(scene->engine, voice, &info));
    assert_at_least(info.underrun_count, 1);
    assert_ok(bell_capture_stop(scene->engine));
    const replayed out = assert_replays_as(to.file, scene);
    assert_int_equal(out.info.first_frame + out.info.matched_frames, scene->frame_count);
    assert_at_least(stage_peak(scene, LEFT, 0, scene->frame_count), 0.01);
    mock_close(mock);
    free(to.file.bytes);
}

static void encoded_clips_and_their_heads_replay_the_same(void **state) {
    skip_without(MP3);
    stage *scene = *state;
    disk to = {0};
    for (uint32_t step = 0; step < 4; step++) {
        if (step == 1)
            record(scene, &to, bell_capture_defaults());
        else if (step == 3)
            record_anew(scene, &to);
        bell_clip clip;
        assert_ok(bell_clip_load(
            scene->engine, step % 2 ? TEST_DATA "/long-audio/vbr.mp3" : TEST_DATA "/long-audio/mono.mp3",
            &CLIP_OPTIONS(.storage = BELL_STORAGE_ENCODED), &clip));
        assert_int_equal(stage_clip(scene, clip).storage, BELL_STORAGE_ENCODED);
        bell_play_options options = bell_play_defaults();
        options.loop = true;
        options.rate = 1 + 9 * (float)step;
        stage_play(scene, clip, &options);
        assert_ok(bell_clip_release(scene->engine, clip));
        stage_run(scene, 14 * TICK);
    }
    assert_ok(bell_capture_stop(scene->engine));
    const replayed out = assert_replays_as(to.file, scene);
    assert_int_equal(out.info.first_frame + out.info.matched_frames, scene->frame_count);

    const uint32_t too_long = 3 * WIRE_WINDOW_FRAMES;
    edit_set(&to.file, "resource.head_frame_count", &too_long, sizeof too_long);
    assert_replay_fails(replay_bytes(to.file), BELL_ERROR_FORMAT, "head is missing or too small");
    free(to.file.bytes);
}

static void await_device(stage *scene, mock_devices *mock, bell_device_state state) {
    await(stage_status(scene).device_state == state, {
        mock_play(mock);
        assert_ok(bell_update(scene->engine, 0.01));
    });
    for (int tick = 0; tick < 20; tick++) {
        mock_play(mock);
        assert_ok(bell_update(scene->engine, 0.01));
    }
}

// The mixer passes from the device to the game's thread and back, and the capture goes with it.
static void a_game_on_a_device_replays_through_an_unplug(void **state) {
    (void)state;
    stage *scene = stage_open_with(bell_engine_defaults());
    mock_devices *mock = mock_devices_open();
    mock_devices_attach(mock, scene->engine);
    mock_plug(mock, BELL_DEVICE_OUTPUT, "speakers", RATE, 2, true);
    disk to = {0};
    record(scene, &to, bell_capture_defaults());
    const bell_voice voice = stage_loop(scene, stage_noise(scene, 1, 1000));
    await_device(scene, mock, BELL_DEVICE_RUNNING);
    float heard[RATE / 10];
    memcpy(heard, mock->heard.samples, sizeof heard);
    mock_unplug(mock, "speakers");
    await_device(scene, mock, BELL_DEVICE_MISSING);
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0.5f, 0.1f));
    mock_plug(mock, BELL_DEVICE_OUTPUT, "headphones", RATE, 2, true);
    await_device(scene, mock, BELL_DEVICE_RUNNING);
    assert_ok(bell_capture_stop(scene->engine));

    const replayed out = replay_bytes(to.file);
    assert_string_equal(out.warning, "");
    assert_int_equal(out.info.matched_frames, out.info.frame_count);
    assert_at_least(out.info.first_frame + out.info.frame_count, bell_get_frame(scene->engine));
    for (size_t frame = 0; frame < RATE / 10; frame++)
        assert_near(out.samples[2 * frame], heard[frame], 0);
    free(out.samples);
    free(to.file.bytes);
    stage_close(scene);
    mock_devices_close(mock);
}

// Many of these calls are refused, which does no harm.
static void play_random_tree(stage *scene, random_source *random, const bell_play_options *options,
                             bell_voice *voice) {
    const bell_clip clip = stage_noise(scene, 1, 500 + bell_random_below(random, 4000));
    random_tree tree = {.random = random, &clip, 1, "age", NULL, "ui", true, true};
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = random_tree_grow(&tree);
    if (bell_cue_declare(scene->engine, "tree", &cue) == BELL_OK)
        bell_cue_play(scene->engine, "tree", options, voice);
    assert_ok(bell_clip_release(scene->engine, clip));
}

static void act_at_random(stage *scene, random_source *random, bell_voice *voice, bell_bus *bus) {
    static const bell_effect_type types[] = {BELL_EFFECT_LOWPASS, BELL_EFFECT_PAN, BELL_EFFECT_DELAY,
                                             BELL_EFFECT_LIMITER, BELL_EFFECT_REVERB};
    bell_engine *engine = scene->engine;
    const uint32_t pick = (uint32_t)bell_random_bits(random);
    const float amount = (float)(pick >> 8 & 255) / 255;
    bell_effect_options effect = bell_effect_defaults(types[(pick >> 24) % 5]);
    effect.time_seconds = effect.max_time_seconds = effect.decay_seconds = 0.01f + amount / 10;
    effect.ceiling_db = -20;
    bell_play_options options = bell_play_defaults();
    options.bus = *bus;
    options.loop = pick >> 20 & 1;
    options.placement = (pick >> 21) % 3;
    const char name[] = {(char)('a' + (pick >> 16) % 20), 0};
    switch (pick % 251 % 20) {
    case 0:
    case 1: {
        const bell_clip clip = stage_noise(scene, pick, 500 + pick % 4000);
        if (bell_play(engine, clip, &options, voice) != BELL_OK)
            *bus = bell_sfx_bus;
        assert_ok(bell_clip_release(engine, clip));
        break;
    }
    case 2:
        bell_bus_stop_voices(engine, *bus, amount / 50);
        break;
    case 3:
        bell_bus_create(engine, name, bell_sfx_bus, bus);
        break;
    case 4:
        bell_bus_remove(engine, *bus);
        break;
    case 5:
        bell_voice_set_bus(engine, *voice, *bus, amount);
        break;
    case 6:
        bell_voice_add_effect(engine, *voice, &effect, NULL);
        break;
    case 7:
        bell_bus_add_effect(engine, *bus, &effect, NULL);
        break;
    case 8:
        bell_bus_duck(engine, bus[pick >> 9 & 1], *bus, 6, NULL);
        break;
    case 9:
        bell_voice_set_sends(engine, *voice,
                             &(bell_send){bell_bus_get_name(engine, bus[1]), amount, pick >> 10 & 1},
                             pick % 5 != 0, amount / 10);
        bell_bus_set_send(engine, *bus, bus[1], amount, pick >> 9 & 1, amount / 10);
        break;
    case 10:
        bell_voice_set_paused(engine, *voice, pick >> 9 & 1, BELL_SMOOTH);
        break;
    case 11:
        bell_voice_set_loop_mode(engine, *voice, (pick >> 9) % 3);
        bell_voice_seek(engine, *voice, amount / 100, amount / 20);
        break;
    case 12:
        bell_voice_set_position(engine, *voice, (bell_vec3){amount * 9 - 4, 1, -amount});
        break;
    case 13:
        bell_voice_set_occlusion(engine, *voice, pick >> 9 & 1 ? amount : 0, BELL_SMOOTH);
        break;
    case 14:
        bell_bus_set_parent(engine, *bus, bus[1], amount / 10);
        break;
    case 15:
        play_random_tree(scene, random, &options, voice);
        break;
    case 16:
        bell_voice_release(engine, *voice);
        bell_voice_set_pan(engine, *voice, amount, amount / 20);
        break;
    case 17:
        bell_bus_set_paused(engine, *bus, (pick >> 9) % 3 == 0, BELL_SMOOTH);
        break;
    case 18:
        bell_bus_set_rate(engine, *bus, 0.5f + amount, amount / 10);
        break;
    default:
        bell_voice_add_tap(engine, *voice, NULL, &(bell_tap){0});
        break;
    }
}

static void a_random_game_replays_through_one_capture_after_another(void **state) {
    stage *scene = *state;
    disk to = {0};
    record(scene, &to, bell_capture_defaults());
    assert_ok(bell_set_voice_budget(scene->engine, 6));
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    random_source random = {7};
    bell_voice voices[8] = {0};
    bell_bus buses[9] = {0};
    for (uint32_t step = 0; step < 6000; step++) {
        act_at_random(scene, &random, &voices[step % 7], &buses[bell_random_bits(&random) % 8]);
        if (step % 5 == 0)
            stage_update(scene);
        if (step % 12 == 0)
            stage_render(scene, 2 * BELL_BLOCK_FRAMES);
        if (step % 131 == 130)
            record_anew(scene, &to);
    }
    assert_ok(bell_capture_stop(scene->engine));
    assert_at_least(scene->ended_count, 100);
    free(to.file.bytes);
}

static void a_voice_whose_start_is_moved_replays_and_is_listed_once(void **state) {
    stage *scene = *state;
    disk to = {0};
    record(scene, &to, bell_capture_defaults());
    bell_play_options options = bell_play_defaults();
    options.start_frame = 3 * TICK;
    const bell_voice voice = stage_play(scene, stage_noise(scene, 1, 1000), &options);
    stage_run(scene, TICK);
    assert_ok(bell_voice_start_at(scene->engine, voice, 5 * TICK + 7));
    stage_run(scene, 8 * TICK);
    assert_ok(bell_capture_stop(scene->engine));
    const replayed out = assert_replays_as(to.file, scene);
    assert_int_equal(out.info.matched_frames, scene->frame_count);
    assert_int_equal(out.play_count, 1);
    assert_int_equal(out.plays[0].play.start_frame, 5 * TICK + 7);
    free(to.file.bytes);
}

static bell_effect add_effect(stage *scene, bell_effect_options options) {
    bell_effect effect;
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &options, &effect));
    return effect;
}

static bool holds_sample(file_content file, float value) {
    for (size_t at = 0; at + sizeof value <= file.byte_count; at++) {
        float found;
        memcpy(&found, file.bytes + at, sizeof found);
        if (found == value)
            return true;
    }
    return false;
}

static void speak(stage *scene, mock_devices *mock, bell_microphone microphone, float value,
                  int piece_count) {
    float piece[RATE / 100];
    for (int count = 0; count < piece_count; count++) {
        for (size_t i = 0; i < RATE / 100; i++)
            piece[i] = value;
        mock_speak(mock, piece, RATE / 100);
        uint32_t frame_count = 0;
        AWAIT(
            (bell_microphone_read(scene->engine, microphone, piece, RATE / 100, &frame_count), frame_count));
        stage_update(scene);
        stage_render(scene, RATE / 100);
    }
}

static bell_microphone open_webcam(stage *scene, mock_devices *mock) {
    mock_devices_attach(mock, scene->engine);
    mock_plug(mock, BELL_DEVICE_INPUT, "webcam", RATE, 1, true);
    bell_microphone_options raw = bell_microphone_defaults();
    raw.cancel_echo = raw.suppress_noise = raw.control_gain = false;
    bell_microphone microphone;
    assert_ok(bell_microphone_open(scene->engine, &raw, &microphone));
    return microphone;
}

static void play_microphone(stage *scene, bell_microphone microphone) {
    bell_microphone_info info = {.size = sizeof info};
    assert_ok(bell_microphone_get_info(scene->engine, microphone, &info));
    stage_play(scene, info.clip, NULL);
}

// Its tap has a voice of its own, so the mixer gets its samples even before the game plays it.
static void the_microphone_is_left_out_unless_asked_for(void **state) {
    (void)state;
    const float unplayed = 0.7654321f, secret = 0.1234567f;
    for (bell_bool is_asked = 0; is_asked < 2; is_asked++) {
        stage *scene = stage_open();
        mock_devices *mock = mock_devices_open();
        disk to = {0};
        bell_capture_options options = bell_capture_defaults();
        options.include_microphone = is_asked;
        record(scene, &to, options);
        const bell_microphone microphone = open_webcam(scene, mock);
        speak(scene, mock, microphone, unplayed, 4);
        speak(scene, mock, microphone, secret, 16);
        play_microphone(scene, microphone);
        speak(scene, mock, microphone, secret, 12);
        assert_ok(bell_capture_stop(scene->engine));
        const uint32_t last = scene->frame_count - 1;
        assert_near(stage_at(scene, last, LEFT), secret, 1e-6);

        const replayed out = replay_bytes(to.file);
        assert_int_equal(holds_sample(to.file, unplayed), is_asked);
        assert_int_equal(holds_sample(to.file, secret), is_asked);
        assert_near(out.samples[2 * last], is_asked ? secret : 0, 1e-6);
        assert_int_equal(out.info.has_silenced_microphone, !is_asked);
        assert_int_equal(out.info.has_differed, !is_asked);
        free(out.samples);
        free(to.file.bytes);
        stage_close(scene);
        mock_devices_close(mock);
    }
}

// One that is only open has been through no effect, so the tails are kept.
static void what_effects_hold_of_a_microphone_is_left_out_unless_asked_for(void **state) {
    (void)state;
    const float secret = 0.1234567f;
    for (int variant = 0; variant < 3; variant++) {
        const bool is_played = variant > 0, is_asked = variant == 2;
        stage *scene = stage_open();
        mock_devices *mock = mock_devices_open();
        const bell_microphone microphone = open_webcam(scene, mock);
        add_effect(scene, bell_effect_defaults(BELL_EFFECT_DELAY));
        if (is_played)
            play_microphone(scene, microphone);
        speak(scene, mock, microphone, secret, 16);
        speak(scene, mock, microphone, 0, 16);
        disk to = {0};
        bell_capture_options options = bell_capture_defaults();
        options.include_microphone = is_asked;
        record(scene, &to, options);
        speak(scene, mock, microphone, 0, 8);
        assert_ok(bell_capture_stop(scene->engine));
        const replayed out = replay_bytes(to.file);
        assert_int_equal(holds_sample(to.file, secret), is_asked);
        assert_int_equal(out.info.lacks_tails, is_played && !is_asked);
        assert_int_equal(out.info.has_differed, is_played && !is_asked);
        free(out.samples);
        free(to.file.bytes);
        stage_close(scene);
        mock_devices_close(mock);
    }
}

static bool halve(const bell_custom_block *block) {
    ++*(uint32_t *)block->user;
    for (uint32_t i = 0; i < block->channel_count * BELL_BLOCK_FRAMES; i++)
        block->samples[i] /= 2;
    return false;
}

static void the_games_own_effect_is_bypassed_and_its_pointers_stay_out(void **state) {
    stage *scene = *state;
    disk to = {0};
    record(scene, &to, bell_capture_defaults());
    uint32_t call_count = 0;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    options.process = halve;
    options.user = &call_count;
    bell_effect effect;
    assert_ok(bell_bus_add_effect(scene->engine, bell_master_bus, &options, &effect));
    assert_ok(bell_effect_set(scene->engine, effect, BELL_PARAMETER_WET, 3, 0));
    stage_loop(scene, stage_constant(scene, 0.5f, 100));
    stage_run(scene, 4 * TICK);
    assert_ok(bell_capture_stop(scene->engine));
    assert_near(stage_at(scene, TICK, LEFT), 0.75, 1e-6);
    call_count = 0;
    const replayed out = replay_bytes(to.file);
    assert_near(out.samples[2 * TICK], 0.5, 0);
    assert_int_equal(call_count, 0);
    assert_int_equal(out.info.bypassed_effect_count, 1);
    assert_true(out.info.has_differed);
    for (size_t at = 0; at + sizeof(void *) <= to.file.byte_count; at += 4) {
        assert_memory_not_equal(to.file.bytes + at, &options.process, sizeof(void *));
        assert_memory_not_equal(to.file.bytes + at, &options.user, sizeof(void *));
    }
    free(out.samples);
    free(to.file.bytes);
}

// Nothing of the noise is left but in the effects, of which one is gone and one has lost its response.
static void tails_from_before_the_start_replay_unless_they_are_over_the_budget(void **state) {
    (void)state;
    for (int has_room = 0; has_room < 2; has_room++) {
        stage *scene = stage_open();
        bell_effect_options room = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
        room.response = stage_noise(scene, 2, RATE);
        add_effect(scene, room);
        assert_ok(bell_clip_release(scene->engine, room.response));
        const bell_effect echo = add_effect(scene, bell_effect_defaults(BELL_EFFECT_DELAY));
        stage_play(scene, stage_noise(scene, 1, 1000), NULL);
        stage_run(scene, 30 * TICK);
        assert_ok(bell_effect_remove(scene->engine, echo, BELL_SMOOTH));
        stage_run(scene, 2 * TICK);
        disk to = {0};
        bell_capture_options options = bell_capture_defaults();
        options.max_tail_bytes = has_room ? options.max_tail_bytes : 1000;
        record(scene, &to, options);
        stage_run(scene, 40 * TICK);
        assert_ok(bell_capture_stop(scene->engine));
        assert_at_least(stage_peak(scene, LEFT, 60 * TICK, 72 * TICK), 0.001);
        const replayed out = has_room ? assert_replays_as(to.file, scene) : replay_bytes(to.file);
        assert_int_equal(out.info.frame_count, 40 * TICK);
        assert_int_equal(out.info.lacks_tails, !has_room);
        for (size_t i = 0; !has_room && i < 2 * 40 * TICK; i++)
            assert_near(out.samples[i], 0, 0);
        free(out.samples);
        free(to.file.bytes);
        stage_close(scene);
    }
}

static void a_stopped_capture_gives_its_memory_back(void **state) {
    stage *scene = *state;
    stage_loop(scene, stage_noise(scene, 1, 1000));
    stage_run(scene, 2 * TICK);
    const size_t before = scene->memory.live_bytes;
    disk to = {0};
    record(scene, &to, bell_capture_defaults());
    for (int round = 0; round < 20; round++) {
        stage_run(scene, TICK);
        record_anew(scene, &to);
    }
    assert_ok(bell_capture_stop(scene->engine));
    stage_run(scene, 3 * TICK);
    assert_at_most(scene->memory.live_bytes, before + (1 << 20));
    free(to.file.bytes);
}

static void closing_finishes_the_file_and_the_clock_need_not_start_at_zero(void **state) {
    const test_path path = path_join(*state, "game.bellcap");
    stage *scene = stage_open_with(live_options());
    stage_render(scene, 5000);
    stage_loop(scene, stage_constant(scene, 0.5f, 100));
    assert_ok(bell_capture_start(scene->engine, path.text, NULL));
    stage_run(scene, TICK);
    stage_close(scene);
    const file_content file = file_read(path.text);
    const replayed out = replay_bytes(file);
    assert_string_equal(out.warning, "");
    assert_int_equal(out.info.first_frame, 5120);
    assert_int_equal(out.info.matched_frames, TICK);
    assert_near(out.samples[0], 0.5, 0);
    free(out.samples);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_session_replays_to_the_same_bits_from_any_tick),
        cmocka_unit_test(streams_that_starve_and_fail_on_other_threads_replay_the_same),
        stage_test(encoded_clips_and_their_heads_replay_the_same),
        cmocka_unit_test(a_game_on_a_device_replays_through_an_unplug),
        stage_test(a_random_game_replays_through_one_capture_after_another),
        stage_test(a_voice_whose_start_is_moved_replays_and_is_listed_once),
        cmocka_unit_test(the_microphone_is_left_out_unless_asked_for),
        cmocka_unit_test(what_effects_hold_of_a_microphone_is_left_out_unless_asked_for),
        stage_test(the_games_own_effect_is_bypassed_and_its_pointers_stay_out),
        cmocka_unit_test(tails_from_before_the_start_replay_unless_they_are_over_the_budget),
        stage_test(a_stopped_capture_gives_its_memory_back),
        temp_folder_test(closing_finishes_the_file_and_the_clock_need_not_start_at_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
