// Random calls must leave an engine in the same state whether its packets arrive at once or are delayed and
// stalled. Render works on copies of the resources, as in a browser, so it can share nothing but bytes.
#include "support/aligned.h"
#include "support/stage.h"

#include "base/random.h"
#include "control/engine.h"
#include "render/mixer.h"

enum {
    QUEUE = 4,
    CLIPS = 6,
    BUSES = 8,
    VOICES = 400,
    TICKS = 150,
    REPORT_BYTES = 1 << 16
};

typedef struct message {
    wire_packet *packet;
    void **copies;
} message;

typedef struct run {
    bell_engine *engine;
    counting_allocator memory;
    mixer *mix;
    void **copies; ///< By resource id.
    outgoing_packet outgoing;
    message queue[QUEUE];
    uint32_t sent_count, applied_count, full_count;
    wire_report *report;
    float samples[2 * TICK];

    bell_clip clips[CLIPS];
    bell_bus buses[BUSES];
    bell_voice voices[VOICES];
    bool loops[VOICES], is_stopped[VOICES];
    uint32_t voice_count, ended_counts[VOICES];
} run;

static void *copy_of(const void *bytes, size_t byte_count) {
    void *copy = aligned_take(BELL_ALIGNMENT, bell_align(byte_count + 1));
    if (!copy)
        abort();
    return bytes ? memcpy(copy, bytes, byte_count) : copy;
}

static void send(run *self) {
    if (self->sent_count - self->applied_count == QUEUE) {
        self->full_count++;
        return;
    }
    assert_ok(bell_control_compose(self->engine, &self->outgoing));
    assert_true(self->outgoing.report_bytes <= REPORT_BYTES);
    const wire_packet *packet = (const wire_packet *)self->outgoing.words.items;
    message *next = &self->queue[self->sent_count++ % QUEUE];
    *next = (message){copy_of(packet, packet->byte_count), copy_of(NULL, packet->byte_count)};
    size_t count = 0;
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family == WIRE_RESOURCES && command->operation == WIRE_BIND) {
            next->copies[count] =
                copy_of(self->outgoing.memories.items[count], ((const wire_bind *)command)->byte_count);
            count++;
        }
    }
}

static void deliver(run *self) {
    const message next = self->queue[self->applied_count++ % QUEUE];
    bell_mixer_apply(self->mix, next.packet, next.copies);
    size_t count = 0;
    for (const wire_command *command = NULL; (command = bell_packet_next(next.packet, command));) {
        if (command->family == WIRE_RESOURCES) {
            aligned_give_back(self->copies[command->target]);
            self->copies[command->target] = command->operation == WIRE_BIND ? next.copies[count++] : NULL;
        }
    }
    aligned_give_back(next.packet);
    aligned_give_back(next.copies);
}

// With no `weather`, everything arrives at once.
static void tick(run *self, random_source *weather) {
    assert_ok(bell_control_begin(self->engine, (double)TICK / RATE));
    bell_control_receive(self->engine, self->report);
    bell_control_advance(self->engine);
    send(self);
    bell_control_end(self->engine);

    const bool is_stalled =
        weather && bell_get_frame(self->engine) / TICK % 7 == 3 && bell_random_below(weather, 8);
    while (!is_stalled && self->applied_count < self->sent_count &&
           (!weather || bell_random_below(weather, 3)))
        deliver(self);
    const uint32_t frame_count = weather ? bell_random_below(weather, TICK) : TICK;
    bell_mixer_render(self->mix, self->samples, frame_count);
    for (uint32_t i = 0; i < 2 * frame_count; i++)
        assert_between(self->samples[i], -VOICES, VOICES);
    if (!is_stalled && (!weather || bell_random_below(weather, 2)))
        bell_mixer_report(self->mix, self->report);
}

static void count_ended(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    ((run *)user)->ended_counts[event->user_data]++;
}

// Clips are constant, so that a settled mix shows every gain and route but not how long packets took.
static void load_clip(run *self, uint32_t index, random_source *random) {
    static float samples[2 * 3000];
    const uint32_t channel_count = 1 + index % 2, frame_count = 1 + bell_random_below(random, 3000);
    const float values[2] = {bell_random_between(random, 0.01f, 0.1f),
                             bell_random_between(random, -0.1f, 0.1f)};
    for (uint32_t i = 0; i < frame_count * channel_count; i++)
        samples[i] = values[i % channel_count];
    assert_ok(bell_clip_load_pcm(self->engine, samples, frame_count, channel_count, index < 3 ? RATE : 44100,
                                 NULL, &self->clips[index]));
}

static bell_vec3 random_point(random_source *random) {
    return (bell_vec3){bell_random_between(random, -5, 5), bell_random_between(random, -5, 5),
                       bell_random_between(random, -5, 5)};
}

static void play(run *self, random_source *random) {
    const uint32_t index = self->voice_count++;
    bell_play_options options = bell_play_defaults();
    options.user_data = index;
    options.loop = self->loops[index] = bell_random_below(random, 3);
    options.bus = self->buses[bell_random_below(random, BUSES)];
    options.start_frame = bell_random_below(random, 4) ? 0 : bell_random_below(random, TICKS * TICK / 2);
    options.fade_in_seconds = 0.02f * (float)bell_random_below(random, 3);
    options.resampler = bell_random_below(random, 2);
    options.restart = true;
    options.crossfade_seconds = 0.05f;
    options.key = (const char *[]){"a", "b", NULL, NULL, NULL, NULL}[bell_random_below(random, 6)];
    assert_ok(bell_play(self->engine, self->clips[bell_random_below(random, CLIPS)], &options,
                        &self->voices[index]));
}

// Whether a one-shot is still there to pause depends on timing, so only loops are paused.
static bell_result steer(run *self, random_source *random) {
    bell_engine *engine = self->engine;
    const uint32_t index =
        self->voice_count - 1 - bell_random_below(random, self->voice_count < 40 ? self->voice_count : 40);
    const bell_voice voice = self->voices[index];
    const bell_bus bus = self->buses[bell_random_below(random, BUSES)];
    const float seconds = 0.01f * (float)bell_random_below(random, 8),
                value = bell_random_between(random, 0, 1);
    const bell_profile planar = bell_profile_planar(6);
    switch (bell_random_below(random, 14)) {
    case 0:
        return bell_voice_set_gain(engine, voice, value < 0.3f ? 0 : value, seconds);
    case 1:
        return bell_voice_set_rate(engine, voice, 0.5f + 2 * value, seconds);
    case 2:
        return bell_voice_set_detune(engine, voice, 600 * value, seconds);
    case 3:
        return bell_voice_set_pan(engine, voice, 2 * value - 1, seconds);
    case 4:
        return bell_voice_set_position(engine, voice, random_point(random));
    case 5:
        return bell_voice_set_panning(engine, voice, (bell_panning)(value * 4));
    case 6:
        return bell_voice_set_occlusion(engine, voice, value < 0.5f ? 0 : value, seconds);
    case 7:
        return bell_voice_set_profile(engine, voice, value < 0.5f ? NULL : &planar);
    case 8:
        return bell_voice_set_bus(engine, voice, bus, seconds);
    case 9:
        return bell_voice_set_routes(engine, voice, &(bell_route){bus, value}, value > 0.2f, seconds);
    case 10:
        return bell_voice_seek(engine, voice, 0.1 * value, seconds);
    case 11:
        return bell_voice_set_paused(engine, voice, self->loops[index] && value < 0.5f, seconds);
    case 12:
        return bell_voice_set_priority(engine, voice, (int32_t)(value * 3));
    default:
        self->is_stopped[index] = true;
        return bell_voice_stop_at(engine, voice, value < 0.7f ? 0 : (uint64_t)(value * TICKS * TICK / 2),
                                  seconds);
    }
}

static void act(run *self, random_source *random) {
    const uint32_t kind = bell_random_below(random, 40), clip = bell_random_below(random, CLIPS);
    const bell_bus bus = self->buses[1 + bell_random_below(random, BUSES - 1)];
    const float value = bell_random_between(random, 0, 1);
    bell_listener listener = bell_listener_defaults();
    if (self->voice_count < VOICES && (kind < 5 || !self->voice_count)) {
        play(self, random);
    } else if (kind == 5) {
        assert_ok(bell_clip_release(self->engine, self->clips[clip]));
        load_clip(self, clip, random);
    } else if (kind == 6) {
        assert_ok(bell_bus_set_volume(self->engine, bus, 0.2f + value, 0.05f * value));
    } else if (kind == 7) {
        assert_ok(bell_bus_set_muted(self->engine, bus, value < 0.2f, BELL_SMOOTH));
    } else if (kind == 8) {
        listener.position = random_point(random);
        assert_ok(bell_set_listener(self->engine, &listener));
    } else if (kind == 9) {
        assert_ok(bell_set_voice_budget(self->engine, (uint32_t)(value * 30)));
    } else {
        const bell_result result = steer(self, random);
        assert_ok(result == BELL_ERROR_STALE ? BELL_OK : result);
    }
}

static run *perform(uint64_t seed, random_source *weather) {
    run *self = calloc(1, sizeof *self);
    random_source random = {seed};
    counting_allocator_init(&self->memory);
    bell_engine_options options = stage_defaults();
    options.allocator = &self->memory.allocator;
    assert_ok(bell_control_create(&options, &self->engine, NULL));
    const wire_config *config = &self->engine->config;
    self->mix = bell_mixer_init(copy_of(NULL, bell_mixer_bytes()), config, BELL_ISA_BEST);
    self->copies = calloc(config->resource_capacity, sizeof *self->copies);
    self->report = calloc(1, REPORT_BYTES);
    assert_ok(bell_subscribe(self->engine, BELL_EVENT_VOICE_ENDED, count_ended, self));
    self->buses[0] = bell_master_bus;
    for (uint32_t i = 1; i < BUSES; i++)
        assert_ok(
            bell_bus_create(self->engine, (char[]){(char)('a' + i), 0}, self->buses[i / 2], &self->buses[i]));
    for (uint32_t i = 0; i < CLIPS; i++)
        load_clip(self, i, &random);

    for (int i = 0; i < TICKS; i++) {
        for (uint32_t count = bell_random_below(&random, 20); count > 0; count--)
            act(self, &random);
        tick(self, weather);
    }
    // Who is heard under a tight budget depends on who was heard before.
    assert_ok(bell_set_voice_budget(self->engine, VOICES));
    // A pause holds a stop, and puts it off for as long as the packets say.
    for (uint32_t index = 0; index < self->voice_count; index++) {
        bell_voice_info info = {.size = sizeof info};
        if (bell_voice_get_info(self->engine, self->voices[index], &info) == BELL_OK && info.is_stopping)
            assert_ok(bell_voice_set_paused(self->engine, self->voices[index], false, 0));
    }
    for (int i = 0; i < TICKS / 2 + 25; i++)
        tick(self, NULL);
    return self;
}

static void finish(run *self) {
    for (uint32_t id = 0; id < self->engine->config.resource_capacity; id++)
        aligned_give_back(self->copies[id]);
    bell_outgoing_free(&self->outgoing, &self->engine->allocator);
    bell_control_destroy(self->engine);
    assert_int_equal(self->memory.live_bytes, 0);
    free(self->copies);
    free(self->report);
    aligned_give_back(self->mix);
    free(self);
}

static void assert_same_voice(run *prompt, run *late, uint32_t index) {
    bell_voice_info a = {.size = sizeof a}, b = {.size = sizeof b};
    const bool is_alive = bell_voice_get_info(prompt->engine, prompt->voices[index], &a) == BELL_OK;
    assert_int_equal(bell_voice_get_info(late->engine, late->voices[index], &b) == BELL_OK, is_alive);
    assert_int_equal(prompt->ended_counts[index], !is_alive);
    assert_int_equal(late->ended_counts[index], !is_alive);
    assert_false(is_alive && (prompt->is_stopped[index] || !prompt->loops[index]));
    a.position_seconds = b.position_seconds = 0;
    if (a.state == BELL_VOICE_PAUSED)
        a.loudness = b.loudness = 0; // Its ramps hold wherever the pause found them.
    assert_memory_equal(&a, &b, sizeof a);
}

static void late_and_stalled_packets_end_in_the_same_state(void **state) {
    (void)state;
    uint32_t full_count = 0;
    double total_level = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        run *prompt = perform(seed, NULL), *late = perform(seed, &(random_source){~seed});
        assert_int_equal(late->voice_count, prompt->voice_count);
        for (uint32_t index = 0; index < prompt->voice_count; index++)
            assert_same_voice(prompt, late, index);
        bell_status a = {.size = sizeof a}, b = {.size = sizeof b};
        assert_ok(bell_get_status(prompt->engine, &a));
        assert_ok(bell_get_status(late->engine, &b));
        a.clipped_block_count = b.clipped_block_count = 0;
        a.memory_bytes = b.memory_bytes = 0; // Packets that wait are larger.
        assert_memory_equal(&a, &b, sizeof a);
        for (uint32_t i = 0; i < 2 * TICK; i++)
            assert_near(late->samples[i], prompt->samples[i], 2e-6);
        total_level += prompt->samples[0];
        full_count += late->full_count;
        finish(prompt);
        finish(late);
    }
    assert_at_least(total_level, 1);
    assert_at_least(full_count, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_and_stalled_packets_end_in_the_same_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
