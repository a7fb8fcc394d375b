// A machine with ALSA, a card and no sound server at all.
#include "mock_card.h"
#include "sound_server.h"

#include "support/mocks/mock_devices.h"

#include <alsa/asoundlib.h>

static void tick(stage *game) {
    assert_ok(bell_update(game->engine, 0.001));
}

static void await_state(stage *game, bell_device_state state) {
    await(stage_status(game).device_state == state, tick(game));
}

static void await_frames(stage *game, uint32_t frame_count) {
    const uint32_t end = the_card.frame_count + frame_count;
    await(the_card.frame_count >= end, tick(game));
}

static stage *start_tone(const sound_server *server) {
    sound_server_set_alsa(server, "pcm_type.card.lib \"" MOCK_CARD_FILE
                                  "\" pcm.default { type plug slave.pcm.type card }");
    the_card.frame_count = 0;
    stage *game = stage_open_with(bell_engine_defaults());
    stage_loop(game, stage_sine(game, 441, 0.5f, RATE));
    await_frames(game, RATE / 10);
    return game;
}

static void an_underrun_and_the_machines_sleep_cost_no_sample(void **state) {
    stage *game = start_tone(*state);
    const snd_pcm_state_t mishaps[] = {SND_PCM_STATE_XRUN, SND_PCM_STATE_SUSPENDED};
    for (int i = 0; i < 2; i++) {
        the_card.next_state = (int)mishaps[i];
        await(!the_card.next_state, tick(game));
        await_frames(game, RATE / 5);
    }
    const uint32_t frame_count = the_card.frame_count;
    stage_close(game);
    for (uint32_t i = 0; i < frame_count; i++)
        assert_near(the_card.left[i], 16384 * sin(2 * PI * 441 * i / RATE), 1.01);
}

static void assert_tone_is_on_card(stage *game) {
    await_frames(game, RATE / 5);
    static float samples[RATE / 10];
    const uint32_t first = the_card.frame_count - RATE / 10;
    for (uint32_t i = 0; i < RATE / 10; i++)
        samples[i] = (float)the_card.left[first + i] / 32768;
    const stage heard = {.rate = RATE, .channel_count = 1, .samples = samples, .frame_count = RATE / 10};
    assert_near(stage_tone(&heard, 0, 0, RATE / 10, 441), 0.5, 0.001);
}

static void sound_returns_when_the_card_is_plugged_in_again(void **state) {
    stage *game = start_tone(*state);
    the_card.is_unplugged = true;
    await_state(game, BELL_DEVICE_MISSING);
    assert_string_equal(bell_last_error(game->engine)->message,
                        "the device was lost: no sound device is connected");
    the_card.is_unplugged = false;
    await_state(game, BELL_DEVICE_RUNNING);
    assert_tone_is_on_card(game);
    stage_close(game);
}

static void a_suspended_game_leaves_the_card_to_others_and_waits_for_it(void **state) {
    stage *game = start_tone(*state);
    assert_ok(bell_set_suspended(game->engine, true));
    await(the_card.open_count == 0, tick(game));
    the_card.open_count++;
    assert_ok(bell_set_suspended(game->engine, false));
    await_state(game, BELL_DEVICE_MISSING);
    assert_string_equal(bell_last_error(game->engine)->message,
                        "another program has ALSA's sound device to itself");
    the_card.open_count--;
    await_state(game, BELL_DEVICE_RUNNING);
    assert_tone_is_on_card(game);
    stage_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sound_server_test(an_underrun_and_the_machines_sleep_cost_no_sample),
        sound_server_test(sound_returns_when_the_card_is_plugged_in_again),
        sound_server_test(a_suspended_game_leaves_the_card_to_others_and_waits_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
