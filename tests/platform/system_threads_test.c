// The contract of host/thread.h, and an engine whose four kinds of thread all run at once.
#include "sounds.h"

#include "host/os/stopwatch.h"

#include <stdatomic.h>

enum {
    THREAD_COUNT = 4,
    TURN_COUNT = 100,
    STREAM_FRAMES = 150000,
    MAX_MIXED_FRAMES = 4000000,
    CALLBACK_FRAMES = 2 * BELL_BLOCK_FRAMES,
};

typedef struct relay {
    thread_monitor monitor;
    uint32_t started_count, turn, finished_count;
} relay;

// Each waits for its own turns, so one lost wake or one gap in the lock stops them all.
static void *take_turns(void *user) {
    relay *race = user;
    bell_monitor_enter(&race->monitor);
    const uint32_t number = race->started_count++;
    for (int i = 0; i < TURN_COUNT; i++) {
        while (race->turn % THREAD_COUNT != number)
            bell_monitor_wait(&race->monitor, 0, 0);
        race->turn++;
        bell_monitor_signal(&race->monitor, 0, true);
    }
    race->finished_count++;
    bell_monitor_signal(&race->monitor, 1, false);
    bell_monitor_leave(&race->monitor);
    return NULL;
}

static void threads_take_turns_under_a_monitor(void **state) {
    (void)state;
    static relay race;
    assert_true(bell_monitor_init(&race.monitor));
    thread_handle threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_true(bell_thread_start(&threads[i], take_turns, &race));
    stopwatch waited = bell_stopwatch_start();
    bell_monitor_enter(&race.monitor);
    while (race.finished_count < THREAD_COUNT)
        assert_true(bell_monitor_wait_until(&race.monitor, 1, &waited, 120));
    bell_monitor_leave(&race.monitor);
    for (int i = 0; i < THREAD_COUNT; i++)
        bell_thread_join(threads[i]);
    assert_int_equal(race.turn, THREAD_COUNT * TURN_COUNT);
    bell_monitor_destroy(&race.monitor);
}

// A busy machine can only make waits longer, so there is no upper bound.
static void waits_take_time_and_end_by_themselves(void **state) {
    (void)state;
    const double start = bell_monotonic_seconds();
    bell_thread_sleep(0.05);
    assert_at_least(bell_monotonic_seconds() - start, 0.03);
    thread_monitor monitor;
    assert_true(bell_monitor_init(&monitor));
    bell_monitor_enter(&monitor);
    stopwatch waited = bell_stopwatch_start();
    int wait_count = 0;
    while (bell_monitor_wait_until(&monitor, 0, &waited, 0.05))
        wait_count++;
    bell_monitor_leave(&monitor);
    bell_monitor_destroy(&monitor);
    assert_at_most(wait_count, 10);
}

typedef struct audio_thread {
    bell_engine *engine;
    atomic_bool must_stop, has_stopped;
    uint32_t frame_count;
    float *samples;
} audio_thread;

static void *mix(void *user) {
    audio_thread *audio = user;
    for (; !audio->must_stop && audio->frame_count < MAX_MIXED_FRAMES;
         audio->frame_count += CALLBACK_FRAMES) {
        if (bell_render(audio->engine, audio->samples + 2 * audio->frame_count, CALLBACK_FRAMES) != BELL_OK)
            break;
        bell_thread_sleep(0.001);
    }
    audio->has_stopped = true;
    return NULL;
}

// However the threads fall, the capture must give what the callback got.
static void a_capture_replays_what_was_mixed_while_files_loaded_and_streamed(void **state) {
    const test_path sounds[] = {sound_write(*state, FOREIGN " 1.wav", 1, STREAM_FRAMES),
                                sound_write(*state, FOREIGN " 2.wav", 2, STREAM_FRAMES)};
    const test_path capture = path_join(*state, FOREIGN ".bellcap");
    audio_thread audio = {.samples = calloc(2 * MAX_MIXED_FRAMES, sizeof(float))};
    bell_engine_options engine_options = bell_engine_defaults();
    engine_options.output = BELL_OUTPUT_CALLBACK;
    engine_options.limiter = BELL_LIMITER_OFF;
    assert_ok(bell_open(&engine_options, &audio.engine, NULL));
    assert_ok(bell_capture_start(audio.engine, capture.text, NULL));
    bell_clip clips[2];
    for (int i = 0; i < 2; i++) {
        bell_clip_options options = bell_clip_defaults();
        options.background = true;
        options.stream = i == 1;
        assert_ok(bell_clip_load(audio.engine, sounds[i].text, &options, &clips[i]));
    }
    assert_ok(bell_update(audio.engine, 0));
    thread_handle thread;
    assert_true(bell_thread_start(&thread, mix, &audio));
    bell_voice voices[2] = {{0}};
    bool is_well = bell_clips_wait(audio.engine, clips, 2) == BELL_OK;
    for (int i = 0; i < 2; i++)
        is_well &= bell_play(audio.engine, clips[i], NULL, &voices[i]) == BELL_OK;
    while (is_well &&
           (bell_voice_is_alive(audio.engine, voices[0]) || bell_voice_is_alive(audio.engine, voices[1]))) {
        is_well = bell_update(audio.engine, 0) == BELL_OK && !audio.has_stopped;
        bell_thread_sleep(0.002);
    }
    audio.must_stop = true;
    bell_thread_join(thread);
    assert_true(is_well);
    assert_ok(bell_capture_stop(audio.engine));
    bell_close(audio.engine);

    uint64_t frame_count;
    float *replayed = replay_whole(capture.text, BELL_ISA_BEST, &frame_count);
    assert_int_equal(frame_count, audio.frame_count);
    assert_memory_equal(replayed, audio.samples, sizeof(float) * 2 * frame_count);
    // Each sound averages 15005 / 32768, and a starved stream loses little to its fades.
    double sum = 0;
    for (uint64_t frame = 0; frame < frame_count; frame++)
        sum += replayed[2 * frame];
    assert_between(sum / (STREAM_FRAMES * 15005.0 / 32768), 1.8, 2.1);
    free(replayed);
    free(audio.samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_take_turns_under_a_monitor),
        cmocka_unit_test(waits_take_time_and_end_by_themselves),
        temp_folder_test(a_capture_replays_what_was_mixed_while_files_loaded_and_streamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
