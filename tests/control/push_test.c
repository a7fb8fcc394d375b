// Clips that the game writes while they play.
#include "support/stage.h"

#include "control/engine.h"

enum {
    PACKET = RATE / 50
};

static bell_push_info push_of(stage *scene, bell_clip clip) {
    bell_push_info info = {.size = sizeof info};
    assert_ok(bell_push_get_info(scene->engine, clip, &info));
    return info;
}

static bell_clip open_with(stage *scene, const bell_push_options *options) {
    bell_clip clip;
    assert_ok(bell_push_create(scene->engine, options, &clip));
    return clip;
}

// Writes the next packet of a staircase.
static void write_packet(stage *scene, bell_clip clip, uint32_t *written) {
    float samples[PACKET];
    for (uint32_t i = 0; i < PACKET; i++)
        samples[i] = (float)STAIR((*written)++);
    assert_ok(bell_push_write(scene->engine, clip, samples, PACKET));
}

// The left channel is the staircase and the right is 1, so their ratio names a frame whatever its fade.
static void every_frame_plays_once_in_order_and_starved_is_not_ended(void **state) {
    stage *scene = *state;
    bell_push_options options = bell_push_defaults();
    options.channel_count = 2;
    options.capacity_seconds = 0.2f;
    const bell_clip clip = open_with(scene, &options);
    const bell_voice voice = stage_play(scene, clip, NULL);
    stage_run(scene, TICK);
    assert_int_equal(push_of(scene, clip).state, BELL_PUSH_IDLE);
    uint32_t written = 0;
    for (int step = 0; step < 60; step++) {
        float samples[PACKET][2];
        const bool is_gap = step >= 20 && step < 30;
        for (uint32_t i = 0; i < PACKET && !is_gap; i++) {
            samples[i][LEFT] = (float)STAIR(written++);
            samples[i][RIGHT] = 1;
        }
        assert_ok(bell_push_write(scene->engine, clip, samples[0], is_gap ? 0 : PACKET));
        stage_run(scene, PACKET);
        const bell_push_info info = push_of(scene, clip);
        assert_int_equal(info.played_frames + info.queued_frames, written);
        assert_int_equal(info.queued_frames + info.free_frames, RATE / 5);
        if (step % 10 == 9)
            assert_int_equal(info.state, is_gap ? BELL_PUSH_STARVED : BELL_PUSH_PLAYING);
    }
    assert_ok(bell_push_end(scene->engine, clip));
    assert_int_equal(push_of(scene, clip).state, BELL_PUSH_PLAYING);
    const uint32_t marked = stage_run(scene, RATE / 10);
    const bell_push_info info = push_of(scene, clip);
    assert_int_equal(info.state, BELL_PUSH_ENDED);
    assert_int_equal(info.underrun_count, 1);
    assert_int_equal(info.played_frames, written);
    assert_false(bell_voice_is_alive(scene->engine, voice));
    assert_int_equal(scene->last_ended.reason, BELL_END_FINISHED);

    uint32_t next = 0, unheard_count = 0;
    for (uint32_t i = 0; i < scene->frame_count; i++) {
        if (stage_at(scene, i, RIGHT) == 0)
            continue;
        const uint32_t frame =
            (uint32_t)lround((double)stage_at(scene, i, LEFT) / stage_at(scene, i, RIGHT) * (1 << 20)) - 1;
        assert_between(frame, next, next + 1);
        unheard_count += frame - next;
        next = frame + 1;
    }
    assert_int_equal(next, written);
    // The fade back in starts from exactly 0.
    assert_at_most(unheard_count, 1);
    assert_at_most(stage_step(scene, RIGHT, 5 * PACKET, marked), 0.0025);
}

static void a_pushed_clip_at_another_rate_is_the_same_as_in_memory(void **state) {
    (void)state;
    enum {
        CLIP_RATE = 16000,
        FRAMES = 20 * 320
    };
    static float tone[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        tone[i] = (float)sin(2 * PI * 440 * i / CLIP_RATE);
    stage *loaded = stage_open(), *pushed = stage_open();
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(loaded->engine, tone, FRAMES, 1, CLIP_RATE, NULL, &clip));
    stage_play(loaded, clip, NULL);
    stage_run(loaded, RATE / 2);

    bell_push_options options = bell_push_defaults();
    options.sample_rate = CLIP_RATE;
    options.capacity_seconds = 0.1f;
    clip = open_with(pushed, &options);
    stage_play(pushed, clip, NULL);
    for (uint32_t written = 0; pushed->frame_count < RATE / 2; stage_run(pushed, PACKET)) {
        for (; written < FRAMES && push_of(pushed, clip).free_frames >= 320; written += 320)
            assert_ok(bell_push_write(pushed->engine, clip, tone + written, 320));
        if (written == FRAMES)
            assert_ok(bell_push_end(pushed->engine, clip));
    }
    assert_memory_equal(pushed->samples, loaded->samples, sizeof(float) * RATE);
    assert_int_equal(pushed->ended_count, 1);
    stage_close(loaded);
    stage_close(pushed);
}

static void the_counts_pass_two_to_the_thirty_second_frames(void **state) {
    stage *scene = *state;
    const bell_clip clip = open_with(scene, NULL);
    clip_record *record;
    assert_ok(bell_clip_resolve(scene->engine, clip, &record));
    push_queue *queue = record->content->queue;
    const uint32_t start = UINT32_MAX - 3 * PACKET;
    queue->written_frames = start;
    queue->ring->written = start;
    queue->ring->played = start;
    uint32_t written = 0;
    for (int i = 0; i < 10; i++)
        write_packet(scene, clip, &written);
    stage_play(scene, clip, NULL);
    stage_run(scene, 8 * TICK);
    assert_ok(bell_push_end(scene->engine, clip));
    stage_run(scene, 8 * TICK);
    for (uint32_t i = 0; i < written; i++)
        assert_near(stage_at(scene, i, LEFT), STAIR(i), 0);
    assert_int_equal(push_of(scene, clip).played_frames, (uint64_t)start + written);
    assert_int_equal(scene->ended_count, 1);
}

static void one_voice_at_a_time_plays_it_and_the_next_goes_on_from_there(void **state) {
    stage *scene = *state;
    const bell_clip clip = open_with(scene, NULL);
    uint32_t written = 0;
    for (int i = 0; i < 10; i++)
        write_packet(scene, clip, &written);
    bell_play_options options = bell_play_defaults();
    options.paused = true;
    const bell_voice voice = stage_play(scene, clip, &options);
    assert_result(bell_play(scene->engine, clip, NULL, NULL), BELL_ERROR_IN_USE);
    assert_result(bell_voice_seek(scene->engine, voice, 0, 0), BELL_ERROR_STATE);
    stage_run(scene, 2 * TICK);
    assert_int_equal(push_of(scene, clip).played_frames, 0);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0));
    // Silence does not make it virtual, so the queue still drains.
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0, 0));
    stage_run(scene, 2 * TICK);
    assert_int_equal(push_of(scene, clip).played_frames, 2 * TICK);
    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    stage_run(scene, TICK);
    assert_int_equal(push_of(scene, clip).state, BELL_PUSH_IDLE);
    stage_play(scene, clip, NULL);
    assert_near(stage_at(scene, stage_run(scene, TICK), LEFT), STAIR(2 * TICK), 0);
}

static void a_voice_that_waits_for_the_unlock_is_its_one_voice(void **state) {
    stage *scene = *state;
    const bell_clip clip = open_with(scene, NULL);
    uint32_t written = 0;
    for (int i = 0; i < 10; i++)
        write_packet(scene, clip, &written);
    assert_ok(bell_set_locked(scene->engine, true));
    stage_play(scene, clip, NULL);
    assert_result(bell_play(scene->engine, clip, NULL, NULL), BELL_ERROR_IN_USE);
    assert_ok(bell_set_locked(scene->engine, false));
    stage_run(scene, 2 * TICK);
    assert_near(stage_at(scene, TICK, LEFT), STAIR(TICK), 0);
}

static void releasing_it_plays_out_what_is_queued(void **state) {
    stage *scene = *state;
    const bell_clip clip = open_with(scene, NULL);
    uint32_t written = 0;
    write_packet(scene, clip, &written);
    stage_play(scene, clip, NULL);
    assert_ok(bell_clip_release(scene->engine, clip));
    stage_run(scene, 4 * TICK);
    assert_near(stage_at(scene, PACKET - 1, LEFT), STAIR(PACKET - 1), 0);
    assert_int_equal(scene->ended_count, 1);
    assert_int_equal(stage_status(scene).clip_bytes, 0);
}

static void a_write_that_is_too_long_not_finite_or_too_late_takes_nothing(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    static float samples[RATE + 1];
    const bell_clip clip = open_with(scene, NULL);
    assert_result(bell_push_write(engine, clip, samples, RATE + 1), BELL_ERROR_LIMIT);
    assert_result(bell_push_write(engine, clip, (float[]){0, INFINITY}, 2), BELL_ERROR_ARGUMENT);
    assert_int_equal(push_of(scene, clip).queued_frames, 0);
    assert_ok(bell_push_write(engine, clip, samples, RATE));
    assert_ok(bell_push_end(engine, clip));
    assert_result(bell_push_write(engine, clip, samples, 0), BELL_ERROR_STATE);
    assert_result(bell_push_write(engine, stage_constant(scene, 0, 1), samples, 1), BELL_ERROR_STATE);

    bell_clip refused;
    bell_push_options options = bell_push_defaults();
    options.start_seconds = NAN;
    assert_result(bell_push_create(engine, &options, &refused), BELL_ERROR_ARGUMENT);
    options = bell_push_defaults();
    options.channel_count = 8;
    options.capacity_seconds = 600;
    assert_result(bell_push_create(engine, &options, &refused), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(engine)->message, "max_clip_bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(every_frame_plays_once_in_order_and_starved_is_not_ended),
        cmocka_unit_test(a_pushed_clip_at_another_rate_is_the_same_as_in_memory),
        stage_test(the_counts_pass_two_to_the_thirty_second_frames),
        stage_test(one_voice_at_a_time_plays_it_and_the_next_goes_on_from_there),
        stage_test(a_voice_that_waits_for_the_unlock_is_its_one_voice),
        stage_test(releasing_it_plays_out_what_is_queued),
        stage_test(a_write_that_is_too_long_not_finite_or_too_late_takes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
