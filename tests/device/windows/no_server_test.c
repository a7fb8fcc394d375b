// bellcote.dll on a Wine that finds no sound server, and so has no devices.
#include "game.h"

static void count(const bell_device_info *device, void *total) {
    (void)device;
    ++*(int *)total;
}

static void the_engine_says_so_and_keeps_time(void **state) {
    (void)state;
    game played;
    game_open(&played, 2);
    game_await_device(&played, "");
    assert_string_equal(bell_last_error(played.engine)->message, "no sound device is connected");
    game_assert_keeps_time(&played);
    int total = 0;
    assert_ok(bell_list_devices(played.engine, BELL_DEVICE_OUTPUT, count, &total));
    assert_int_equal(total, 0);
    bell_microphone microphone;
    assert_result(game_open_microphone(&played, NULL, &microphone), BELL_ERROR_DEVICE);
    assert_string_equal(bell_last_error(played.engine)->message, "no microphone is connected");
    stage_close(played.scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_engine_says_so_and_keeps_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
