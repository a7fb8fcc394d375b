// The scene. It uses no maths library, whose results could differ between targets.
#include "scene.h"

#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                                                    \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return -__LINE__;                                                                                \
    } while (0)
#define TRY(call) EXPECT((call) == BELL_OK)

enum {
    TICK_FRAMES = 800,
    TICK_COUNT = 120,
    CLIP_FRAMES = 12000,
    SWARM_SIZE = 24,
    BUDGET = 12
};

struct scene {
    bell_engine *engine;
    int tick, finished_count;
    bell_clip buzz, hiss, surround, blip;
    bell_bus cave;
    bell_effect filter;
    bell_voice music, drone, swarm[SWARM_SIZE];
    float samples[6 * CLIP_FRAMES];
};

// A sawtooth of `period` frames under some noise, with another period in each channel.
static bell_result make_clip(scene *self, uint32_t channel_count, uint32_t rate, uint32_t period, float noise,
                             bell_clip *clip) {
    uint32_t seed = period;
    for (uint32_t i = 0; i < channel_count * CLIP_FRAMES; i++) {
        const uint32_t length = period + 7 * (i % channel_count);
        seed = seed * 1664525U + 1013904223U;
        self->samples[i] = (float)(i / channel_count % length) / (float)length - 0.5f +
                           noise * ((float)(seed >> 8) * 0x1p-24f - 0.5f);
    }
    return bell_clip_load_pcm(self->engine, self->samples, CLIP_FRAMES, channel_count, rate, NULL, clip);
}

// An 8-bit WAV file of 1024 frames at 8 kHz.
static bell_result decode_blip(scene *self) {
    static const char header[] =
        "RIFF\x24\x04\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1F\0\0\x40\x1F\0\0\1\0\x08\0"
        "data\0\x04\0\0";
    uint8_t file[sizeof header - 1 + 1024];
    memcpy(file, header, sizeof header - 1);
    for (size_t i = sizeof header - 1; i < sizeof file; i++)
        file[i] = (uint8_t)(i * i / 16);
    return bell_clip_load_bytes(self->engine, file, sizeof file, NULL, &self->blip);
}

static void count_finished(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    ((scene *)user)->finished_count += event->reason == BELL_END_FINISHED;
}

static int load(scene *self) {
    TRY(make_clip(self, 1, 44100, 100, 0.2f, &self->buzz));
    TRY(make_clip(self, 2, 48000, 37, 1, &self->hiss));
    TRY(make_clip(self, 6, 22050, 61, 0.1f, &self->surround));
    TRY(decode_blip(self));
    TRY(bell_subscribe(self->engine, BELL_EVENT_VOICE_ENDED, count_finished, self));
    TRY(bell_set_voice_budget(self->engine, BUDGET));
    return 0;
}

static int build_buses(scene *self) {
    bell_engine *engine = self->engine;
    TRY(bell_bus_create(engine, "cave", bell_sfx_bus, &self->cave));
    bell_effect_options effect = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    TRY(bell_bus_add_effect(engine, self->cave, &effect, &self->filter));
    effect = bell_effect_defaults(BELL_EFFECT_REVERB);
    effect.decay_seconds = 0.4f;
    TRY(bell_bus_add_effect(engine, self->cave, &effect, NULL));
    effect = bell_effect_defaults(BELL_EFFECT_DELAY);
    effect.time_seconds = 0.07f;
    TRY(bell_bus_add_effect(engine, bell_ui_bus, &effect, NULL));
    TRY(bell_bus_duck(engine, bell_music_bus, bell_ui_bus, 9, NULL));
    effect = bell_effect_defaults(BELL_EFFECT_LIMITER);
    effect.ceiling_db = -6;
    TRY(bell_bus_add_effect(engine, bell_master_bus, &effect, NULL));
    return 0;
}

static int start_beds(scene *self) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.priority = 1;
    options.gain = 0.2f;
    options.bus = bell_music_bus;
    options.key = "music";
    TRY(bell_play(self->engine, self->hiss, &options, &self->music));
    options.bus = self->cave;
    options.key = NULL;
    options.placement = BELL_PLACEMENT_PANNED;
    options.fade_in_seconds = 0.2f;
    TRY(bell_play(self->engine, self->buzz, &options, &self->drone));
    bell_effect_options effect = bell_effect_defaults(BELL_EFFECT_DISTORTION);
    effect.oversampling = 2;
    TRY(bell_voice_add_effect(self->engine, self->drone, &effect, NULL));
    return 0;
}

// A row of voices, more than the budget, so that they trade places as the listener goes by.
static int start_swarm(scene *self) {
    bell_profile profile = bell_profile_defaults();
    profile.curve = BELL_CURVE_EXPONENTIAL;
    profile.muffle_distance = 10;
    profile.doppler_factor = 1;
    for (int i = 0; i < SWARM_SIZE; i++) {
        bell_play_options options = bell_play_defaults();
        options.loop = true;
        options.gain = 0.3f;
        options.rate = 0.5f + 0.09f * (float)i;
        options.placement = BELL_PLACEMENT_WORLD;
        options.source.position = (bell_vec3){(float)i, (float)(i % 3 - 1), i % 2 ? 1.5f : -2};
        options.resampler = i % 2 ? BELL_RESAMPLER_CUBIC : BELL_RESAMPLER_SINC;
        options.panning = i % 3 ? BELL_PANNING_HRTF : BELL_PANNING_EQUAL_POWER;
        options.profile = i % 4 ? NULL : &profile;
        options.bus = i % 5 ? bell_sfx_bus : self->cave;
        TRY(bell_play(self->engine, self->buzz, &options, &self->swarm[i]));
    }
    return 0;
}

static int steer(scene *self) {
    TRY(bell_voice_seek(self->engine, self->music, 0.1, BELL_SMOOTH));
    TRY(bell_voice_set_rate(self->engine, self->drone, 1.7f, 0.3f));
    TRY(bell_voice_set_pan(self->engine, self->drone, -0.8f, 0.2f));
    TRY(bell_effect_set(self->engine, self->filter, BELL_PARAMETER_FREQUENCY, 4000, 0.5f));
    TRY(bell_bus_set_volume(self->engine, bell_sfx_bus, 0.6f, 0.25f));
    return 0;
}

// The clip is released at once, so its resource is unbound when the voice ends.
static int play_blip(scene *self) {
    bell_play_options options = bell_play_defaults();
    options.bus = bell_ui_bus;
    options.priority = 1;
    options.gain = 0.3f;
    options.start_frame = bell_get_frame(self->engine) + 1001;
    TRY(bell_play(self->engine, self->blip, &options, NULL));
    TRY(bell_clip_release(self->engine, self->blip));
    return 0;
}

static int change_music(scene *self) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.priority = 1;
    options.gain = 0.1f;
    options.bus = bell_music_bus;
    options.key = "music";
    options.crossfade_seconds = 0.3f;
    TRY(bell_play(self->engine, self->surround, &options, &self->music));
    TRY(bell_voice_set_bus(self->engine, self->drone, bell_ui_bus, 0.1f));
    return 0;
}

// The new clip takes the place of the resources that have gone.
static int reload_blip(scene *self) {
    TRY(bell_effect_remove(self->engine, self->filter, 0.05f));
    TRY(bell_voice_stop(self->engine, self->drone, 0.1f));
    TRY(decode_blip(self));
    return play_blip(self);
}

// Control knows these things only from the reports.
static int check_reports(scene *self) {
    bell_status status = {.size = sizeof status};
    TRY(bell_get_status(self->engine, &status));
    EXPECT(status.real_count == BUDGET && status.virtual_count == SWARM_SIZE + 1 - BUDGET);
    EXPECT(status.fault_count == 0 && self->finished_count == 2);
    EXPECT(bell_get_frame(self->engine) >= (uint64_t)(self->tick - 1) * TICK_FRAMES);
    return 0;
}

static const struct {
    int tick;
    int (*act)(scene *self);
} timeline[] = {{0, load},          {0, build_buses},  {0, start_beds},
                {5, start_swarm},   {20, steer},       {30, play_blip},
                {50, change_music}, {80, reload_blip}, {TICK_COUNT - 1, check_reports}};

static int move(scene *self) {
    bell_listener listener = bell_listener_defaults();
    listener.position.x = 0.2f * (float)self->tick;
    listener.velocity.x = 12;
    listener.forward.x = 0.02f * (float)self->tick;
    TRY(bell_set_listener(self->engine, &listener));
    if (bell_voice_is_alive(self->engine, self->swarm[1]))
        TRY(bell_voice_set_position(self->engine, self->swarm[1],
                                    (bell_vec3){20 - 0.15f * (float)self->tick, 0.5f, 0.3f}));
    return 0;
}

scene *scene_open(bell_output output, bell_isa isa) {
    scene *self = calloc(1, sizeof *self);
    bell_engine_options options = bell_engine_defaults();
    options.output = output;
    options.isa = isa;
    if (self && bell_open(&options, &self->engine, NULL) == BELL_OK)
        return self;
    free(self);
    return NULL;
}

bell_engine *scene_engine(const scene *self) {
    return self->engine;
}

int scene_tick(scene *self) {
    if (self->tick == TICK_COUNT)
        return 0;
    int fault = move(self);
    for (size_t i = 0; !fault && i < sizeof timeline / sizeof *timeline; i++)
        if (timeline[i].tick == self->tick)
            fault = timeline[i].act(self);
    if (fault)
        return fault;
    TRY(bell_update(self->engine, 1.0 / 60));
    self->tick++;
    return TICK_FRAMES;
}

void scene_close(scene *self) {
    bell_close(self->engine);
    free(self);
}
