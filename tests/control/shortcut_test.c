// The mixer's fast path gives the bits of the full one, which a tap makes a voice take.
#include "support/mocks/mock_files.h"

#include "base/memory.h"
#include "base/random.h"

enum {
    CLIP_FRAMES = 20000,
    CLIP_COUNT = 8,
    BUS_COUNT = 3,
    VOICE_COUNT = 100,
};

static const char *const bus_names[BUS_COUNT] = {"a", "b", "c"};

typedef struct game {
    stage *scene;
    random_source random;
    bell_clip clips[CLIP_COUNT];
    bell_bus buses[BUS_COUNT];
    bell_voice voices[VOICE_COUNT];
    bool is_tapped;
    uint32_t muffled_tenths; ///< Of the voices in the world.
} game;

static uint32_t below(game *self, uint32_t limit) {
    return bell_random_below(&self->random, limit);
}

static float between(game *self, float low, float high) {
    return bell_random_between(&self->random, low, high);
}

// The level changes along it, and with it the scale of one in 16 bits.
static bell_clip load_noise(game *self, uint32_t channel_count, bell_storage storage) {
    static float samples[CLIP_FRAMES * 6];
    for (uint32_t i = 0; i < CLIP_FRAMES * channel_count; i++)
        samples[i] = between(self, -1, 1) * (i / channel_count < 8192 ? 1 : 0.2f);
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(self->scene->engine, samples, CLIP_FRAMES, channel_count, RATE,
                                 &CLIP_OPTIONS(.storage = storage), &clip));
    return clip;
}

static bell_vec3 somewhere(game *self) {
    const float x = between(self, -3, 3);
    return (bell_vec3){x, 0, between(self, -3, 3)};
}

static float some_occlusion(game *self) {
    return below(self, 10) < self->muffled_tenths ? between(self, 0.1f, 1) : 0;
}

static bell_voice play(game *self) {
    static const float rates[] = {1, 1, 0.6f, 1.1f, 2.5f};
    bell_play_options options = bell_play_defaults();
    options.loop = below(self, 8) > 0;
    options.gain = between(self, 0.005f, 0.01f);
    options.rate = rates[below(self, BELL_COUNT_OF(rates))];
    options.offset_seconds = below(self, CLIP_FRAMES) / (double)RATE;
    options.resampler = below(self, 2) ? BELL_RESAMPLER_CUBIC : BELL_RESAMPLER_SINC;
    options.bus = self->buses[below(self, BUS_COUNT)];
    options.placement = below(self, 6) ? BELL_PLACEMENT_WORLD : (bell_placement)below(self, 2);
    if (options.placement == BELL_PLACEMENT_WORLD) {
        options.source.position = somewhere(self);
        options.source.occlusion = some_occlusion(self);
    }
    const bell_voice voice = stage_play(self->scene, self->clips[below(self, CLIP_COUNT)], &options);
    if (self->is_tapped)
        assert_ok(bell_voice_add_tap(self->scene->engine, voice, NULL, &(bell_tap){0}));
    return voice;
}

// A voice that has ended, or is not in the world, refuses some of these.
static void change_something(game *self) {
    bell_engine *engine = self->scene->engine;
    bell_voice *voice = &self->voices[below(self, VOICE_COUNT)];
    switch (below(self, 8)) {
    case 0:
        (void)bell_voice_stop(engine, *voice, BELL_SMOOTH);
        *voice = play(self);
        break;
    case 1:
        (void)bell_voice_set_occlusion(engine, *voice, some_occlusion(self), 0.03f);
        break;
    case 2:
        (void)bell_voice_set_sends(engine, *voice,
                                   &(bell_send){.to = bus_names[below(self, BUS_COUNT)], .gain = 0.5f}, 1, 0);
        break;
    default:
        (void)bell_voice_set_position(engine, *voice, somewhere(self));
    }
}

static stage *run(uint64_t seed, uint32_t channel_count, bell_panning panning, uint32_t muffled_tenths,
                  bool is_tapped) {
    bell_engine_options options = stage_defaults();
    options.channel_count = channel_count;
    game self = {.scene = stage_open_with(options),
                 .random = {seed},
                 .is_tapped = is_tapped,
                 .muffled_tenths = muffled_tenths};
    assert_ok(bell_set_panning(self.scene->engine, panning));
    // A game with no muffling has only mono clips, so that long runs of voices wait for their buses.
    static const uint32_t channel_counts[CLIP_COUNT] = {1, 1, 1, 1, 2, 2, 6, 1};
    for (size_t i = 0; i < CLIP_COUNT; i++)
        self.clips[i] = load_noise(&self, muffled_tenths ? channel_counts[i] : 1,
                                   i % 2 ? BELL_STORAGE_FLOAT : BELL_STORAGE_INT16);
    for (size_t i = 0; i < BUS_COUNT; i++)
        assert_ok(bell_bus_create(self.scene->engine, bus_names[i], bell_sfx_bus, &self.buses[i]));
    for (size_t i = 0; i < VOICE_COUNT; i++)
        self.voices[i] = play(&self);
    for (int tick = 0; tick < 25; tick++) {
        stage_run(self.scene, TICK);
        for (int i = 0; i < 8; i++)
            change_something(&self);
    }
    return self.scene;
}

static void compare(uint32_t channel_count, bell_panning panning) {
    for (uint32_t muffled_tenths = 0; muffled_tenths <= 8; muffled_tenths += 4) {
        const uint64_t seed = 10 * channel_count + muffled_tenths;
        stage *fast = run(seed, channel_count, panning, muffled_tenths, false);
        stage *full = run(seed, channel_count, panning, muffled_tenths, true);
        assert_at_least(stage_rms(full, 0, 0, full->frame_count), 0.001);
        for (uint32_t i = 0; i < channel_count * full->frame_count; i++)
            if (fast->samples[i] != full->samples[i])
                fail_msg("with %u tenths muffled, frame %u is %a, and not %a", muffled_tenths,
                         i / channel_count, fast->samples[i], full->samples[i]);
        stage_close(fast);
        stage_close(full);
    }
}

static void on_any_speakers(void **state) {
    (void)state;
    compare(1, BELL_PANNING_EQUAL_POWER);
    compare(2, BELL_PANNING_EQUAL_POWER);
    compare(6, BELL_PANNING_EQUAL_POWER);
}

static void with_hrtf_on_several_buses(void **state) {
    (void)state;
    compare(2, BELL_PANNING_HRTF);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_any_speakers),
        cmocka_unit_test(with_hrtf_on_several_buses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
