// Bellcote as a player.
#include "player.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SEND_GAIN 0.3f
#define MAX_STREAM_WAIT_NS 20e9

typedef struct bellcote_player {
    player face;
    player_setup setup;
    bell_engine *engine;
    _Atomic size_t byte_count;
    bell_clip clips[CLIP_COUNT], music;
    uint32_t stream_count;
    bell_voice streams[STREAM_COUNT];
    bell_bus *buses;
    bell_voice voices[];
} bellcote_player;

/// Sits just before each allocation.
typedef struct receipt {
    void *start;
    size_t byte_count;
} receipt;

static bellcote_player *whole(player *face) {
    return (bellcote_player *)face;
}

static void *allocate_counted(void *user, size_t byte_count, size_t alignment) {
    const size_t lead_bytes = alignment > sizeof(receipt) ? alignment : sizeof(receipt);
    void *start;
    if (posix_memalign(&start, lead_bytes, lead_bytes + byte_count) != 0)
        return NULL;
    receipt *memory = (receipt *)((char *)start + lead_bytes);
    memory[-1] = (receipt){start, byte_count};
    *(_Atomic size_t *)user += byte_count;
    return memory;
}

static void release_counted(void *user, void *memory) {
    const receipt *kept = (receipt *)memory - 1;
    *(_Atomic size_t *)user -= kept->byte_count;
    free(kept->start);
}

static void begin_tick(player *face) {
    (void)face;
}

// It is scheduled for after the first wait for its file, so that it starts on the same frame in every run.
static void start_stream(bellcote_player *self, bell_play_options *options, bell_voice *voice) {
    options->bus = bell_music_bus;
    options->start_frame = 2 * TICK_FRAMES;
    require(self->engine, bell_play(self->engine, self->music, options, voice));
    self->streams[self->stream_count++] = *voice;
}

static void start(player *face, uint32_t index, const voice_setup *voice) {
    bellcote_player *self = whole(face);
    bell_play_options options = bell_play_defaults();
    options.loop = voice->loops;
    options.gain = voice->gain;
    options.offset_seconds = (double)voice->offset_frames / self->setup.clip_rate;
    options.resampler = self->setup.resampler;
    if (voice->is_stream) {
        start_stream(self, &options, &self->voices[index]);
        return;
    }
    if (self->setup.bus_count)
        options.bus = self->buses[voice->bus];
    if (self->setup.is_positioned) {
        options.placement = BELL_PLACEMENT_WORLD;
        options.source.position = voice->position;
        options.source.occlusion = self->setup.has_lowpass;
        options.rate = voice->rate;
    } else if (!self->setup.is_stereo) {
        options.placement = BELL_PLACEMENT_PANNED;
        options.pan = voice->pan;
    }
    require(self->engine, bell_play(self->engine, self->clips[voice->clip], &options, &self->voices[index]));
}

static void move(player *face, const bell_vec3 *positions, uint32_t count) {
    bellcote_player *self = whole(face);
    require(self->engine, bell_voices_set_positions(self->engine, self->voices, positions, count, NULL));
}

static void move_listener(player *face, bell_vec3 position) {
    bell_engine *engine = whole(face)->engine;
    bell_listener listener = bell_listener_defaults();
    listener.position = position;
    require(engine, bell_set_listener(engine, &listener));
}

static void stop_all(player *face) {
    bell_engine *engine = whole(face)->engine;
    require(engine, bell_bus_stop_voices(engine, bell_master_bus, 0));
}

// The mixer runs many times faster than real time here, so it sleeps whenever the threads that read the file
// are less than a second ahead. They start when the first block asks them to.
static void wait_for_stream(const bellcote_player *self, bell_voice stream) {
    bell_engine *engine = self->engine;
    const uint64_t needed_frames = (bell_get_frame(engine) + RATE) * self->setup.clip_rate / RATE;
    const double deadline = wall_ns() + MAX_STREAM_WAIT_NS;
    while (bell_get_frame(engine)) {
        bell_stream_info info = {.size = sizeof info};
        require(engine, bell_voice_get_stream_info(engine, stream, &info));
        if (info.underrun_count || wall_ns() > deadline)
            fail("Bellcote's stream starved");
        if (info.byte_count >= needed_frames * WAV_FRAME_BYTES)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
        require(engine, bell_update(engine, 0));
    }
}

static void end_tick(player *face) {
    const bellcote_player *self = whole(face);
    require(self->engine, bell_update(self->engine, 1.0 / TICKS_PER_SECOND));
    for (uint32_t i = 0; i < self->stream_count; i++)
        wait_for_stream(self, self->streams[i]);
}

static void render(player *face, float *samples) {
    render_block(whole(face)->engine, samples);
}

static uint32_t count_mixed(player *face) {
    return status_of(whole(face)->engine).real_count;
}

static void close_player(player *face) {
    bell_close(whole(face)->engine);
    free(whole(face)->buses);
    free(face);
}

static bell_bus add_bus(bell_engine *engine, const char *kind, uint32_t number) {
    char name[32];
    snprintf(name, sizeof name, "%s %u", kind, number);
    bell_bus bus;
    require(engine, bell_bus_create(engine, name, bell_sfx_bus, &bus));
    return bus;
}

static void add_effects(const bellcote_player *self) {
    bell_engine *engine = self->engine;
    for (uint32_t number = 0; number < REVERB_COUNT; number++) {
        const bell_bus room = add_bus(engine, "room", number);
        bell_effect_options reverb = bell_effect_defaults(BELL_EFFECT_REVERB);
        reverb.decay_seconds = reverb_decay_seconds[number];
        reverb.wet = 1;
        reverb.dry = 0;
        require(engine, bell_bus_add_effect(engine, room, &reverb, NULL));
        for (uint32_t i = number; i < self->setup.bus_count; i += REVERB_COUNT)
            require(engine, bell_bus_set_send(engine, self->buses[i], room, SEND_GAIN, false, 0));
    }
    const bell_effect_options limiter = bell_effect_defaults(BELL_EFFECT_LIMITER);
    require(engine, bell_bus_add_effect(engine, bell_master_bus, &limiter, NULL));
}

player *open_bellcote(const player_setup *setup) {
    bellcote_player *self = allocate(1, sizeof *self + setup->voice_count * sizeof *self->voices);
    self->face = (player){"Bellcote", begin_tick, start,  move,        move_listener,
                          stop_all,   end_tick,   render, count_mixed, close_player};
    self->setup = *setup;
    const bell_allocator allocator = {allocate_counted, release_counted, &self->byte_count};
    bell_engine *engine = self->engine = open_pulled_engine(setup->isa, &allocator);
    require(engine, bell_set_voice_budget(engine, setup->real_count));
    require(engine,
            bell_set_panning(engine, setup->is_binaural ? BELL_PANNING_HRTF : BELL_PANNING_EQUAL_POWER));
    move_listener(&self->face, (bell_vec3){0, 0, 0});

    for (size_t i = 0; i < CLIP_COUNT; i++)
        self->clips[i] = load_sound(engine, clip_of(setup, i));
    self->buses = allocate(setup->bus_count + 1, sizeof *self->buses);
    for (uint32_t i = 0; i < setup->bus_count; i++)
        self->buses[i] = add_bus(engine, "bus", i);
    if (setup->has_effects)
        add_effects(self);
    if (setup->music_path) {
        bell_clip_options options = bell_clip_defaults();
        options.stream = true;
        require(engine, bell_clip_load(engine, setup->music_path, &options, &self->music));
    }
    return &self->face;
}

bell_engine *bellcote_engine(player *self) {
    return whole(self)->engine;
}

bell_voice bellcote_voice(player *self, uint32_t index) {
    return whole(self)->voices[index];
}

size_t bellcote_bytes(player *self) {
    return whole(self)->byte_count;
}
