// The game that the tests of Windows' devices play.
#include "game.h"

#include <stdio.h>

const routing in_stereo = {2, {{1, 0}, {0, 1}}};
const routing in_mono = {1, {{0.5, 0.5}}};
const routing in_five_one = {6, {{[0] = 1}, {[1] = 1}, {[2] = 1}, {[3] = 1}, {[4] = 1}, {[5] = 1}}};

void nap_until(ULONGLONG deadline, const char *awaited) {
    if (GetTickCount64() > deadline)
        fail_msg("waited in vain for %s", awaited);
    Sleep(10);
}

static void count_event(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine, (void)event;
    ((game *)user)->event_count++;
}

void game_open(game *self, uint32_t channel_count) {
    bell_engine_options options = bell_engine_defaults();
    options.channel_count = channel_count;
    options.latency_seconds = 0.1f;
    *self = (game){.scene = stage_open_with(options), .device.size = sizeof self->device};
    self->engine = self->scene->engine;
    assert_ok(bell_subscribe(self->engine, BELL_EVENT_DEVICE_CHANGED, count_event, self));
    float samples[RATE / 100 * BELL_MAX_CHANNELS];
    for (uint32_t frame = 0; frame < RATE / 100; frame++)
        for (uint32_t channel = 0; channel < channel_count; channel++)
            samples[frame * channel_count + channel] = tone_at(frame, channel);
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(self->engine, samples, RATE / 100, channel_count, RATE, NULL, &clip));
    self->voice = stage_loop(self->scene, clip);
}

void game_tick(game *self) {
    assert_ok(bell_update(self->engine, 0.01));
    assert_ok(bell_get_device(self->engine, &self->device));
}

void game_await_device(game *self, const char *name) {
    const int count = self->event_count;
    eventually(self->event_count > count && strcmp(self->device.name, name) == 0, game_tick(self));
}

static void keep_namesake(const bell_device_info *device, void *user) {
    bell_device_info *sought = user;
    if (strcmp(device->name, sought->name) == 0)
        *sought = *device;
}

bell_device_info game_find_device(game *self, bell_device_kind kind, const char *name) {
    bell_device_info sought = {0};
    snprintf(sought.name, sizeof sought.name, "%s", name);
    assert_ok(bell_list_devices(self->engine, kind, keep_namesake, &sought));
    if (!sought.id[0])
        fail_msg("no device is named %s", name);
    return sought;
}

bell_result game_open_microphone(game *self, const char *id, bell_microphone *microphone) {
    const bell_microphone_options options = {.size = sizeof options, .device = id};
    return bell_microphone_open(self->engine, &options, microphone);
}

static bool reads_the_tone(game *self, bell_microphone microphone) {
    float samples[RATE / 10];
    stage heard = {.rate = RATE, .channel_count = 1, .samples = samples};
    bell_microphone_info info = {.size = sizeof info};
    assert_ok(bell_microphone_get_info(self->engine, microphone, &info));
    if (info.unread_frames < RATE / 10)
        return false;
    assert_ok(bell_microphone_read(self->engine, microphone, samples, RATE / 10, &heard.frame_count));
    return fabs(stage_tone(&heard, 0, 0, heard.frame_count, 1000) - 0.5) < 0.005;
}

void game_hear(game *self, bell_microphone microphone) {
    eventually(reads_the_tone(self, microphone), game_tick(self));
}

void game_assert_keeps_time(game *self) {
    const bell_voice voice = stage_play(self->scene, stage_sine(self->scene, 440, 0.1f, RATE / 2), NULL);
    int tick_count = 0;
    for (; tick_count < 100 && bell_voice_is_alive(self->engine, voice); tick_count++)
        game_tick(self);
    assert_between(tick_count, 50, 53);
    assert_int_equal(stage_status(self->scene).device_state, BELL_DEVICE_MISSING);
}

static bool window_matches(const stage *heard, uint32_t from, const routing *expected) {
    for (uint32_t speaker = 0; speaker < expected->speaker_count; speaker++)
        for (uint32_t channel = 0; channel < BELL_MAX_CHANNELS; channel++) {
            const double level = stage_tone(heard, speaker, from, from + heard->rate / 10, TONE_HZ(channel));
            if (!(fabs(level / TONE_LEVEL - expected->gains[speaker][channel]) < 0.01))
                return false;
        }
    return true;
}

bool plays_tones(const float *samples, size_t frame_count, uint32_t rate, const routing *expected) {
    const stage heard = {.rate = rate,
                         .channel_count = expected->speaker_count,
                         .samples = (float *)samples,
                         .frame_count = (uint32_t)frame_count};
    for (uint32_t from = 0; from + rate / 10 <= frame_count; from += rate / 20)
        if (window_matches(&heard, from, expected))
            return true;
    return false;
}
