// bellcote.dll on Wine's WASAPI, heard through the PulseAudio server of with_sound_server.sh.
#include "sound_server.h"

#include <objbase.h>

static int open_game(void **state) {
    game *played = *state = malloc(sizeof *played);
    game_open(played, 2);
    game_await_device(played, DEFAULT);
    return 0;
}

static int close_game(void **state) {
    stage_close(((game *)*state)->scene);
    free(*state);
    set_default(NULL);
    return 0;
}

#define game_test(test) cmocka_unit_test_setup_teardown(test, open_game, close_game)

// Each of the calls that reach the sound system.
static void use_everything(void) {
    game played;
    game_open(&played, 2);
    game_await_device(&played, DEFAULT);
    game_find_device(&played, BELL_DEVICE_OUTPUT, "Speakers");
    bell_microphone microphone;
    assert_ok(game_open_microphone(&played, NULL, &microphone));
    game_hear(&played, microphone);
    assert_plays("speakers", &in_stereo);
    stage_close(played.scene);
}

// The first to initialise a thread's COM gets S_OK, and may choose either model.
static void assert_has_no_com(void) {
    const DWORD models[] = {COINIT_APARTMENTTHREADED, COINIT_MULTITHREADED};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(CoInitializeEx(NULL, models[i]), S_OK);
        CoUninitialize();
    }
}

static void it_plays_and_hears_on_a_thread_with_no_com(void **state) {
    (void)state;
    use_everything();
    assert_has_no_com();
}

static void check_with_com(DWORD model) {
    assert_int_equal(CoInitializeEx(NULL, model), S_OK);
    use_everything();
    assert_int_equal(CoInitializeEx(NULL, model), S_FALSE);
    CoUninitialize();
    CoUninitialize();
    assert_has_no_com();
}

static void it_plays_and_hears_with_single_threaded_com(void **state) {
    (void)state;
    check_with_com(COINIT_APARTMENTTHREADED);
}

static void it_plays_and_hears_with_multithreaded_com(void **state) {
    (void)state;
    check_with_com(COINIT_MULTITHREADED);
}

static void it_outlives_the_games_com(void **state) {
    (void)state;
    assert_int_equal(CoInitializeEx(NULL, COINIT_MULTITHREADED), S_OK);
    game played;
    game_open(&played, 2);
    game_await_device(&played, DEFAULT);
    CoUninitialize();
    CoUninitialize(); // One too many, as some games have.
    assert_has_no_com();
    assert_plays("speakers", &in_stereo);
    assert_ok(bell_set_device(played.engine, game_find_device(&played, BELL_DEVICE_OUTPUT, HEADSET).id));
    game_await_device(&played, HEADSET);
    assert_plays("headset", &in_mono);
    stage_close(played.scene);
}

static void devices_are_listed_and_chosen_by_names_in_any_script(void **state) {
    game *played = *state;
    assert_true(game_find_device(played, BELL_DEVICE_OUTPUT, DEFAULT).is_default);
    const bell_device_info headset = game_find_device(played, BELL_DEVICE_OUTPUT, HEADSET);
    assert_false(headset.is_default);
    assert_ok(bell_set_device(played->engine, headset.id));
    game_await_device(played, HEADSET);
    assert_plays("headset", &in_mono);

    const bell_device_info input = game_find_device(played, BELL_DEVICE_INPUT, MICROPHONE);
    bell_microphone microphone;
    assert_result(game_open_microphone(played, headset.id, &microphone), BELL_ERROR_NOT_FOUND);
    assert_ok(game_open_microphone(played, input.id, &microphone));
    game_hear(played, microphone);
}

static void surround_reaches_each_speaker(void **state) {
    (void)state;
    game played;
    game_open(&played, 6);
    assert_ok(bell_set_device(played.engine, game_find_device(&played, BELL_DEVICE_OUTPUT, "Cinema").id));
    game_await_device(&played, "Cinema");
    assert_plays("cinema", &in_five_one);
    stage_close(played.scene);
}

static void the_default_is_followed(void **state) {
    game *played = *state;
    set_default(game_find_device(played, BELL_DEVICE_OUTPUT, HEADSET).id);
    game_await_device(played, HEADSET);
    assert_plays("headset", &in_mono);
    set_default(NULL);
    game_await_device(played, DEFAULT);
    assert_plays("speakers", &in_stereo);
}

static void sound_and_the_microphone_return_after_the_server_restarts(void **state) {
    game *played = *state;
    bell_microphone microphone;
    assert_ok(game_open_microphone(played, NULL, &microphone));
    sound_server_stop();
    game_await_device(played, "");
    assert_contains(bell_last_error(played->engine)->message, "the device was lost");
    bell_microphone_info info = {.size = sizeof info};
    eventually(info.state == BELL_DEVICE_MISSING, {
        game_tick(played);
        assert_ok(bell_microphone_get_info(played->engine, microphone, &info));
    });
    game_assert_keeps_time(played);
    static float old[RATE];
    uint32_t old_count;
    assert_ok(bell_microphone_read(played->engine, microphone, old, RATE, &old_count));

    sound_server_start();
    game_await_device(played, DEFAULT);
    assert_plays("speakers", &in_stereo);
    game_hear(played, microphone);
}

static void suspending_releases_the_device_and_keeps_the_place(void **state) {
    game *played = *state;
    eventually(sound_server_stream_count() == 1, {});
    assert_ok(bell_set_suspended(played->engine, true));
    eventually(sound_server_stream_count() == 0, game_tick(played));
    game_tick(played);
    const uint64_t frame = bell_get_frame(played->engine);
    for (int i = 0; i < 100; i++)
        game_tick(played);
    assert_int_equal(bell_get_frame(played->engine), frame);
    assert_ok(bell_set_suspended(played->engine, false));
    game_await_device(played, DEFAULT);
    assert_plays("speakers", &in_stereo);
    game_tick(played);
    assert_between(bell_get_latency(played->engine), 0.1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_plays_and_hears_on_a_thread_with_no_com),
        cmocka_unit_test(it_plays_and_hears_with_single_threaded_com),
        cmocka_unit_test(it_plays_and_hears_with_multithreaded_com),
        cmocka_unit_test(it_outlives_the_games_com),
        game_test(devices_are_listed_and_chosen_by_names_in_any_script),
        cmocka_unit_test(surround_reaches_each_speaker),
        game_test(the_default_is_followed),
        game_test(suspending_releases_the_device_and_keeps_the_place),
        game_test(sound_and_the_microphone_return_after_the_server_restarts),
    };
    return cmocka_run_group_tests(tests, sound_server_setup, NULL);
}
