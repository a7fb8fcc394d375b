// Encoded clips, and the heads that let them and streams start on their frame.
// Needs: VORBIS OPUS FLAC MP3
#include "support/mocks/mock_files.h"
#include "support/temp_folder.h"

#include "base/random.h"
#include "host/host.h"

#define LONG TEST_DATA "/long-audio/"
#define VORBIS LONG "vorbis.ogg"

enum {
    HEAD_FRAMES = 2 * WIRE_WINDOW_FRAMES // A third of a second, rounded up.
};

static bell_clip_options held(bell_storage storage) {
    bell_clip_options options = bell_clip_defaults();
    options.storage = storage;
    return options;
}

static bell_clip load(stage *scene, const char *path, bell_clip_options options) {
    bell_clip clip;
    assert_ok(bell_clip_load(scene->engine, path, &options, &clip));
    return clip;
}

static bell_engine_options live(void) {
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    return options;
}

static bell_stream_totals totals_of(stage *scene) {
    bell_stream_totals totals = {.size = sizeof totals};
    assert_ok(bell_get_stream_totals(scene->engine, &totals));
    return totals;
}

static void assert_same_sound(const stage *scene, const stage *reference) {
    assert_int_equal(scene->frame_count, reference->frame_count);
    assert_at_least(stage_peak(reference, LEFT, 0, reference->frame_count), 0.01);
    for (uint32_t i = 0; i < 2 * reference->frame_count; i++)
        if (scene->samples[i] != reference->samples[i])
            fail_msg("frame %u is %g, not %g", i / 2, scene->samples[i], reference->samples[i]);
}

// A loop from within the head to beyond it, and seeks into and out of the head.
static void cross_the_head(stage *scene, bell_clip clip, float rate) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.loop_start_seconds = 0.3;
    options.loop_end_seconds = 1.9;
    options.loop_mode = rate > 2 ? BELL_LOOP_PINGPONG : BELL_LOOP_FORWARD;
    options.rate = rate;
    const bell_voice voice = stage_play(scene, clip, &options);
    stage_run(scene, 2 * RATE);
    for (int i = 0; i < 4; i++) {
        assert_ok(bell_voice_seek(scene->engine, voice, i % 2 ? 0.1 * i : 1.5, BELL_SMOOTH));
        stage_run(scene, 3 * TICK);
    }
}

static void every_format_sounds_as_it_does_decoded(void **state) {
    (void)state;
    const char *const paths[] = {VORBIS, LONG "speech.opus", LONG "vbr.mp3", LONG "bare.flac",
                                 LONG "flac.oga"};
    for (size_t i = 0; i < 2 * BELL_COUNT_OF(paths); i++) {
        stage *scenes[2] = {stage_open(), stage_open()};
        for (int is_encoded = 0; is_encoded < 2; is_encoded++) {
            stage *scene = scenes[is_encoded];
            const bell_storage storage = is_encoded ? BELL_STORAGE_ENCODED : BELL_STORAGE_INT16;
            const bell_clip clip = load(scene, paths[i / 2], held(storage));
            assert_int_equal(stage_clip(scene, clip).storage, storage);
            cross_the_head(scene, clip, i % 2 ? 3.7f : 1);
        }
        assert_same_sound(scenes[1], scenes[0]);
        stage_close(scenes[0]);
        stage_close(scenes[1]);
    }
}

static void the_file_and_the_head_are_all_that_is_held(void **state) {
    const file_content file = file_read(VORBIS);
    const test_path path = path_join(*state, "a.ogg");
    stage *reference = stage_open();
    cross_the_head(reference, load(reference, VORBIS, held(BELL_STORAGE_AUTO)), 1);
    for (int way = 0; way < 8; way++) {
        stage *scene = stage_open();
        bell_clip_options options = held(BELL_STORAGE_ENCODED);
        options.background = way & 1;
        options.on_demand = (way & 2) != 0;
        bell_clip clip;
        file_content given = file_read(VORBIS);
        file_write(path.text, file.bytes, file.byte_count);
        assert_ok(way & 4
                      ? bell_clip_load_bytes(scene->engine, given.bytes, given.byte_count, &options, &clip)
                      : bell_clip_load(scene->engine, path.text, &options, &clip));
        free(memset(given.bytes, 0, given.byte_count));
        assert_ok(bell_clips_wait(scene->engine, &clip, 1));
        assert_int_equal(remove(path.text), 0);

        const bell_clip_info info = stage_clip(scene, clip);
        assert_true(info.kind == BELL_CLIP_STREAMED && info.storage == BELL_STORAGE_ENCODED);
        assert_between(info.byte_count - file.byte_count, 2 * HEAD_FRAMES, 2 * HEAD_FRAMES + 64);
        assert_int_equal(stage_status(scene).clip_bytes, info.byte_count);
        cross_the_head(scene, clip, 1);
        assert_same_sound(scene, reference);
        assert_ok(bell_clip_release(scene->engine, clip));
        assert_ok(bell_bus_stop_voices(scene->engine, bell_master_bus, 0));
        stage_run(scene, 4 * TICK);
        assert_int_equal(stage_status(scene).clip_bytes, 0);
        stage_close(scene);
    }
    stage_close(reference);
    free(file.bytes);
}

static void leave_alone(bell_clip_draft *draft, void *user) {
    (void)draft, (void)user;
}

static void what_would_gain_nothing_is_held_decoded(void **state) {
    stage *scene = *state;
    bell_clip_options options = held(BELL_STORAGE_ENCODED);
    bell_clip clips[4] = {load(scene, LONG "stereo.mp3", options),
                          load(scene, TEST_DATA "/audio-files/gapless/loop.wav", options)};
    assert_ok(bell_clip_load_pcm_int16(scene->engine, (int16_t[100]){0}, 100, 1, RATE, &options, &clips[2]));
    options.edit = leave_alone;
    clips[3] = load(scene, LONG "mono.mp3", options);
    for (size_t i = 0; i < BELL_COUNT_OF(clips); i++) {
        const bell_clip_info info = stage_clip(scene, clips[i]);
        assert_true(info.kind == BELL_CLIP_IN_MEMORY && info.storage == BELL_STORAGE_INT16);
        assert_at_most(info.byte_count, 2.0 * info.frame_count * info.channel_count + 64);
    }
}

static void a_load_that_is_refused_keeps_nothing(void **state) {
    (void)state;
    bell_engine_options small = stage_defaults();
    small.max_clip_bytes = 300000;
    stage *scene = stage_open_with(small);
    const bell_clip_options options = held(BELL_STORAGE_ENCODED);
    bell_clip clip;
    assert_result(bell_clip_load(scene->engine, VORBIS, &options, &clip), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(scene->engine)->message,
                    "vorbis.ogg: a copy of the file would take 277320");
    bell_result result;
    for (size_t count = 1;; count++) {
        assert_int_equal(stage_status(scene).clip_bytes, 0);
        scene->memory.refuse_number = scene->memory.allocation_count + count;
        if ((result = bell_clip_load(scene->engine, LONG "speech.opus", &options, &clip)) !=
            BELL_ERROR_MEMORY)
            break;
    }
    scene->memory.refuse_number = 0;
    assert_ok(result);
    stage_close(scene);
}

static void a_reload_takes_in_the_new_file_while_old_voices_finish(void **state) {
    stage *scene = stage_open(), *reference = stage_open();
    const test_path path = path_join(*state, "sound");
    const char *const sources[] = {LONG "mono.mp3", LONG "stereo.mp3", LONG "speech.opus"};
    bell_clip clip = {0};
    for (size_t i = 0; i < BELL_COUNT_OF(sources); i++) {
        const file_content file = file_read(sources[i]);
        file_write(path.text, file.bytes, file.byte_count);
        free(file.bytes);
        if (i)
            assert_ok(bell_clip_reload(scene->engine, clip, false));
        else
            clip = load(scene, path.text, held(BELL_STORAGE_ENCODED));
        assert_int_equal(stage_clip(scene, clip).storage, i == 1 ? BELL_STORAGE_INT16 : BELL_STORAGE_ENCODED);
        stage_play(scene, clip, NULL);
        stage_play(reference, load(reference, sources[i], held(BELL_STORAGE_AUTO)), NULL);
        stage_run(scene, RATE);
        stage_run(reference, RATE);
    }
    assert_same_sound(scene, reference);
    stage_close(scene);
    stage_close(reference);
}

static void damage_is_told_at_the_load_as_it_is_for_a_decoded_clip(void **state) {
    (void)state;
    const char *const paths[] = {LONG "remuxed.ogg", LONG "speech.opus", LONG "mono.mp3", LONG "bare.flac"};
    random_source dice = {15};
    uint32_t warning_count = 0, failure_count = 0;
    for (size_t i = 0; i < 6 * BELL_COUNT_OF(paths); i++) {
        file_content file = file_read(paths[i / 6]);
        const size_t start = i % 6 ? bell_random_below(&dice, (uint32_t)file.byte_count - 600) : 20;
        for (size_t at = start; at < start + 600; at++)
            file.bytes[at] = (uint8_t)bell_random_below(&dice, 256);
        file.byte_count = i % 6 == 1 ? start : file.byte_count;

        stage *scenes[2] = {stage_open(), stage_open()};
        bell_clip clips[2];
        const bell_clip_options options = held(BELL_STORAGE_ENCODED);
        const bell_result result =
            bell_clip_load_bytes(scenes[0]->engine, file.bytes, file.byte_count, NULL, &clips[0]);
        assert_result(
            bell_clip_load_bytes(scenes[1]->engine, file.bytes, file.byte_count, &options, &clips[1]),
            result);
        if (result == BELL_OK) {
            const bell_clip_info info = stage_clip(scenes[0], clips[0]);
            assert_string_equal(stage_clip(scenes[1], clips[1]).warning, info.warning);
            warning_count += *info.warning != 0;
            bell_play_options fast = bell_play_defaults();
            fast.rate = 32;
            for (int j = 0; j < 2; j++) {
                stage_play(scenes[j], clips[j], &fast);
                stage_run(scenes[j], RATE / 2);
            }
            assert_same_sound(scenes[1], scenes[0]);
            assert_int_equal(scenes[1]->ended_count, 1);
        } else {
            assert_string_equal(bell_last_error(scenes[1]->engine)->message,
                                bell_last_error(scenes[0]->engine)->message);
            failure_count++;
        }
        stage_close(scenes[0]);
        stage_close(scenes[1]);
        free(file.bytes);
    }
    assert_at_least(warning_count, 12);
    assert_at_least(failure_count, 2);
}

// At once, on a later frame, pitched up, from an offset within the head, and as a part of a tree.
static void start_in_every_way(stage *scene, bell_clip clip) {
    bell_play_options options = bell_play_defaults();
    options.gain = 0.1f;
    stage_play(scene, clip, &options);
    options.start_frame = 777;
    options.rate = 3;
    stage_play(scene, clip, &options);
    options.offset_seconds = 0.1;
    options.rate = 1;
    options.loop = true;
    stage_play(scene, clip, &options);
    bell_node_options layers[2] = {bell_node_defaults(BELL_NODE_CLIP), bell_node_defaults(BELL_NODE_CLIP)};
    layers[0].clip = layers[1].clip = clip;
    layers[1].delay_seconds = 0.02f;
    bell_node_options root = bell_node_defaults(BELL_NODE_LAYERS);
    root.nodes = layers;
    root.node_count = 2;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &root;
    assert_ok(bell_cue_declare(scene->engine, "tree", &cue));
    assert_ok(bell_cue_play(scene->engine, "tree", NULL, NULL));
    stage_update(scene);
}

static void a_live_voice_starts_on_its_frame_with_no_help_from_a_loading_thread(void **state) {
    (void)state;
    stage *reference = stage_open_with(live());
    start_in_every_way(reference, load(reference, VORBIS, held(BELL_STORAGE_AUTO)));
    stage_render(reference, RATE / 10);
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        stage *scene = stage_open_with(live());
        bell_clip_options options = held(is_stream ? BELL_STORAGE_AUTO : BELL_STORAGE_ENCODED);
        options.stream = is_stream;
        start_in_every_way(scene, load(scene, VORBIS, options));
        bell_monitor_enter(&scene->engine->host->workers.monitor);
        stage_render(scene, RATE / 10);
        bell_monitor_leave(&scene->engine->host->workers.monitor);
        assert_same_sound(scene, reference);
        stage_close(scene);
    }
    stage_close(reference);
}

static bool is_fed(stage *scene, const clip_origin *except) {
    const stream_store *streams = &scene->engine->streams;
    for (uint32_t i = 0; i < streams->seats.count; i++)
        if (streams->seats.items[i]->origin != except &&
            bell_reader_next(&streams->seats.items[i]->reader).ticket)
            return false;
    return true;
}

// The loading threads get their turn only so often, which shows how far ahead they must have been.
static void run_live(stage *scene, uint32_t frame_count, uint32_t frames_between, const clip_origin *except) {
    for (uint32_t done = 0; done < frame_count; done += frames_between) {
        stage_update(scene);
        bell_monitor_enter(&scene->engine->host->workers.monitor);
        stage_render(scene, frames_between);
        bell_monitor_leave(&scene->engine->host->workers.monitor);
        AWAIT(is_fed(scene, except));
    }
    stage_update(scene);
}

static void sixty_four_play_at_once_with_no_gap_in_little_memory(void **state) {
    (void)state;
    const struct {
        bell_storage storage;
        bool stream;
        double most_bytes;
    } ways[] = {{BELL_STORAGE_AUTO, false, 0},
                {BELL_STORAGE_ENCODED, false, 240000},
                {BELL_STORAGE_AUTO, true, 340000}};
    stage *scenes[BELL_COUNT_OF(ways)];
    for (size_t way = 0; way < BELL_COUNT_OF(ways); way++) {
        stage *scene = scenes[way] = stage_open_with(live());
        bell_clip_options options = held(ways[way].storage);
        options.stream = ways[way].stream;
        const bell_clip clip = load(scene, LONG "vbr.mp3", options);
        bell_play_options play = bell_play_defaults();
        play.gain = 1.0f / 64;
        for (int i = 0; i < 64; i++) {
            play.start_frame = 50 * (uint64_t)i;
            stage_play(scene, clip, &play);
        }
        const size_t before = scene->memory.live_bytes;
        run_live(scene, 2 * RATE, RATE / 5, NULL);
        if (!way)
            continue;
        assert_same_sound(scene, scenes[0]);
        assert_int_equal(totals_of(scene).stream_count, 64);
        assert_int_equal(totals_of(scene).underrun_count, 0);
        assert_at_most(scene->memory.live_bytes - before, 64 * ways[way].most_bytes);
        assert_at_least(totals_of(scene).buffer_bytes, scene->memory.live_bytes - before);
    }
    for (size_t way = 0; way < BELL_COUNT_OF(ways); way++)
        stage_close(scenes[way]);
}

static void files_that_hang_keep_no_encoded_clip_waiting(void **state) {
    (void)state;
    mock_stage *mock = mock_open(live());
    stage *scene = mock->scene;
    mock_file *file = mock_add(mock, "hung", RATE, 0.5f);
    const bell_clip stream = mock_load(mock, "hung", CLIP_OPTIONS(.stream = true));
    file->is_stalled = true;
    for (int i = 0; i < 2 * TURNS_MAX_READS; i++)
        stage_play(scene, stream, NULL);
    stage_run(scene, TICK);
    AWAIT(file->waiting_count == TURNS_MAX_READS);
    const clip_origin *hung = mock->engine->streams.seats.items[0]->origin;

    const file_content bytes = file_read(VORBIS);
    const bell_clip_options options = held(BELL_STORAGE_ENCODED);
    bell_clip clip;
    assert_ok(bell_clip_load_bytes(mock->engine, bytes.bytes, bytes.byte_count, &options, &clip));
    free(bytes.bytes);
    const bell_voice voice = stage_play(scene, clip, NULL);
    run_live(scene, 2 * RATE, RATE / 5, hung);
    assert_near(stage_voice(scene, voice).position_seconds, 2, 0.01);
    assert_int_equal(totals_of(scene).underrun_count, 0);
    mock_close(mock);
}

// Otherwise a head that is longer than the read-ahead would give a slow server no more time.
static void what_follows_a_long_head_is_read_as_the_voice_starts(void **state) {
    (void)state;
    mock_stage *mock = mock_open(live());
    stage *scene = mock->scene;
    mock_file *file = mock_add(mock, "a", 20 * RATE, 0);
    stage_play(scene, mock_load(mock, "a", CLIP_OPTIONS(.stream = true, .head_seconds = 3)), NULL);
    run_live(scene, TICK, TICK, NULL);
    file->is_stalled = true;
    stage_run(scene, 200 * TICK); // The head is 192 of them.
    assert_int_equal(totals_of(scene).underrun_count, 0);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), STAIR(scene->frame_count - 1), 1e-9);
    mock_close(mock);
}

static void an_encoded_one_shot_is_dropped_rather_than_played_late(void **state) {
    stage *scene = *state;
    const bell_clip clip = load(scene, LONG "speech.opus", held(BELL_STORAGE_ENCODED));
    assert_ok(bell_set_locked(scene->engine, true));
    bell_voice voice;
    assert_ok(bell_play(scene->engine, clip, NULL, &voice));
    assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_LOCKED);
}

static void only_so_many_streams_get_a_head_unasked(void **state) {
    mock_stage *mock = *state;
    const size_t head_bytes = sizeof(float) * HEAD_FRAMES;
    static char paths[70][8];
    bell_clip clips[70];
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    for (size_t i = 0; i < BELL_COUNT_OF(clips); i++) {
        snprintf(paths[i], sizeof paths[i], "%zu", i);
        mock->file_count = 0;
        mock_add(mock, paths[i], 10 * RATE, 0.5f);
        options.on_demand = i == 0;
        options.head_seconds = i == 66 ? 1 : i == 67 ? 0.001f : i == 1 ? 0 : BELL_INHERIT;
        if (i == 69)
            assert_ok(bell_clip_release(mock->engine, clips[2]));
        clips[i] = mock_load(mock, paths[i], options);
        assert_ok(bell_clips_wait(mock->engine, &clips[i], 1));
        assert_int_equal(stage_clip(mock->scene, clips[i]).byte_count, i < 2 || i == 68 ? 0
                                                                       : i == 66        ? 3 * head_bytes
                                                                                        : head_bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_sounds_as_it_does_decoded),
        temp_folder_test(the_file_and_the_head_are_all_that_is_held),
        stage_test(what_would_gain_nothing_is_held_decoded),
        cmocka_unit_test(a_load_that_is_refused_keeps_nothing),
        temp_folder_test(a_reload_takes_in_the_new_file_while_old_voices_finish),
        cmocka_unit_test(damage_is_told_at_the_load_as_it_is_for_a_decoded_clip),
        cmocka_unit_test(a_live_voice_starts_on_its_frame_with_no_help_from_a_loading_thread),
        cmocka_unit_test(sixty_four_play_at_once_with_no_gap_in_little_memory),
        cmocka_unit_test(files_that_hang_keep_no_encoded_clip_waiting),
        cmocka_unit_test(what_follows_a_long_head_is_read_as_the_voice_starts),
        stage_test(an_encoded_one_shot_is_dropped_rather_than_played_late),
        mock_test(only_so_many_streams_get_a_head_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
