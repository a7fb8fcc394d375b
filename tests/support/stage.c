// An offline engine to play things on, and measures of what comes out.
#include "support/stage.h"

#include "base/random.h"

static void note_ended(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    stage *scene = user;
    scene->ended_count++;
    scene->last_ended = *event;
    scene->last_ended.name = NULL;
    scene->last_ended.error = NULL;
}

bell_engine_options stage_defaults(void) {
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    return options;
}

stage *stage_open_with(bell_engine_options options) {
    stage *scene = calloc(1, sizeof *scene);
    counting_allocator_init(&scene->memory);
    options.allocator = &scene->memory.allocator;
    scene->rate = options.sample_rate;
    scene->channel_count = options.channel_count;
    assert_ok(bell_open(&options, &scene->engine, NULL));
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_VOICE_ENDED, note_ended, scene));
    return scene;
}

stage *stage_open(void) {
    return stage_open_with(stage_defaults());
}

void stage_close(stage *scene) {
    bell_close(scene->engine);
    const size_t leaked_bytes = scene->memory.live_bytes;
    free(scene->samples);
    free(scene);
    assert_int_equal(leaked_bytes, 0);
}

int stage_setup(void **state) {
    *state = stage_open();
    return 0;
}

int stage_teardown(void **state) {
    stage_close(*state);
    return 0;
}

void stage_render(stage *scene, uint32_t frame_count) {
    if (scene->frame_count + frame_count >= scene->capacity) {
        scene->capacity = 2 * (scene->frame_count + frame_count) + 1;
        float *grown = realloc(scene->samples, sizeof(float) * scene->capacity * scene->channel_count);
        assert_non_null(grown);
        scene->samples = grown;
    }
    assert_ok(bell_render(scene->engine, scene->samples + (size_t)scene->frame_count * scene->channel_count,
                          frame_count));
    scene->frame_count += frame_count;
    scene->unreported_seconds += (double)frame_count / scene->rate;
}

void stage_update(stage *scene) {
    assert_ok(bell_update(scene->engine, scene->unreported_seconds));
    scene->unreported_seconds = 0;
}

void stage_game_frame(stage *scene) {
    stage_update(scene);
    stage_render(scene, TICK);
}

uint32_t stage_run(stage *scene, uint32_t frame_count) {
    const uint32_t first = scene->frame_count;
    stage_update(scene);
    for (uint32_t done = 0; done < frame_count; done += TICK) {
        stage_render(scene, frame_count - done < TICK ? frame_count - done : TICK);
        stage_update(scene);
    }
    return first;
}

float stage_settled(stage *scene, uint32_t channel) {
    stage_run(scene, 4 * TICK);
    return stage_at(scene, scene->frame_count - 1, channel);
}

static bell_clip clip_of(stage *scene, float *samples, uint32_t frame_count) {
    bell_clip clip;
    const bell_result result = bell_clip_load_pcm(scene->engine, samples, frame_count, 1, RATE, NULL, &clip);
    free(samples);
    assert_ok(result);
    return clip;
}

bell_clip stage_constant(stage *scene, float value, uint32_t frame_count) {
    float *samples = calloc(frame_count + 1, sizeof *samples);
    for (uint32_t i = 0; i < frame_count; i++)
        samples[i] = value;
    return clip_of(scene, samples, frame_count);
}

bell_clip stage_sine(stage *scene, double hz, float amplitude, uint32_t frame_count) {
    float *samples = calloc(frame_count + 1, sizeof *samples);
    for (uint32_t i = 0; i < frame_count; i++)
        samples[i] = (float)(amplitude * sin(2 * PI * hz * i / RATE));
    return clip_of(scene, samples, frame_count);
}

bell_clip stage_noise(stage *scene, uint64_t seed, uint32_t frame_count) {
    random_source random = {seed};
    float *samples = calloc(frame_count + 1, sizeof *samples);
    for (uint32_t i = 0; i < frame_count; i++)
        samples[i] = bell_random_between(&random, -0.5f, 0.5f);
    return clip_of(scene, samples, frame_count);
}

bell_clip stage_stairs(stage *scene, uint32_t frame_count) {
    float *samples = calloc(frame_count + 1, sizeof *samples);
    for (uint32_t i = 0; i < frame_count; i++)
        samples[i] = (float)STAIR(i);
    return clip_of(scene, samples, frame_count);
}

bell_voice stage_play(stage *scene, bell_clip clip, const bell_play_options *options) {
    bell_voice voice;
    if (bell_play(scene->engine, clip, options, &voice) != BELL_OK)
        fail_msg("%s", bell_last_error(scene->engine)->message);
    return voice;
}

bell_voice stage_loop(stage *scene, bell_clip clip) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    return stage_play(scene, clip, &options);
}

bell_voice_info stage_voice(stage *scene, bell_voice voice) {
    bell_voice_info info = {.size = sizeof info};
    assert_ok(bell_voice_get_info(scene->engine, voice, &info));
    return info;
}

bell_status stage_status(stage *scene) {
    bell_status status = {.size = sizeof status};
    assert_ok(bell_get_status(scene->engine, &status));
    return status;
}

float stage_at(const stage *scene, uint32_t frame, uint32_t channel) {
    assert_true(frame < scene->frame_count && channel < scene->channel_count);
    return scene->samples[(size_t)frame * scene->channel_count + channel];
}

static double larger(double so_far, double value) {
    return isnan(so_far) || so_far > fabs(value) ? so_far : fabs(value);
}

double stage_peak(const stage *scene, uint32_t channel, uint32_t from, uint32_t to) {
    assert_true(from < to);
    double peak = 0;
    for (uint32_t i = from; i < to; i++)
        peak = larger(peak, stage_at(scene, i, channel));
    return peak;
}

double stage_rms(const stage *scene, uint32_t channel, uint32_t from, uint32_t to) {
    double sum = 0;
    for (uint32_t i = from; i < to; i++)
        sum += pow(stage_at(scene, i, channel), 2);
    return sqrt(sum / (to - from));
}

double stage_step(const stage *scene, uint32_t channel, uint32_t from, uint32_t to) {
    assert_true(from + 1 < to);
    double step = 0;
    for (uint32_t i = from + 1; i < to; i++)
        step = larger(step, (double)stage_at(scene, i, channel) - stage_at(scene, i - 1, channel));
    return step;
}

double stage_tone(const stage *scene, uint32_t channel, uint32_t from, uint32_t to, double hz) {
    double real = 0, imaginary = 0;
    for (uint32_t i = from; i < to; i++) {
        const double sample = stage_at(scene, i, channel) * (1 - cos(2 * PI * (i - from) / (to - from)));
        real += sample * cos(2 * PI * hz * i / scene->rate);
        imaginary += sample * sin(2 * PI * hz * i / scene->rate);
    }
    return 2 * hypot(real, imaginary) / (to - from);
}

double stage_frequency(const stage *scene, uint32_t channel, uint32_t from, uint32_t to) {
    double first = 0, last = 0;
    uint32_t count = 0;
    for (uint32_t i = from + 1; i < to; i++) {
        const double before = stage_at(scene, i - 1, channel), after = stage_at(scene, i, channel);
        if (before < 0 && after >= 0) {
            last = i + before / (before - after);
            first = count++ ? first : last;
        }
    }
    return count > 1 ? (count - 1) * (double)scene->rate / (last - first) : NAN;
}
