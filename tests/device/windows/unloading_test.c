// Games that end, or unload the DLL, while it plays and listens through Wine's WASAPI.
#include "sound_server.h"

#include "support/program.h"

// Fails the test if the game hangs or crashes. One that is exiting keeps its code either way, so it must also
// say that it has closed.
static void assert_ends_well(const char *output, const char *const *words) {
    const program running = program_start(words);
    if (WaitForSingleObject(running.process, 40000) != WAIT_OBJECT_0)
        program_kill(running);
    const program_result result = program_finish(running);
    assert_string_equal(result.errors, "");
    assert_string_equal(result.output, output);
    assert_int_equal(result.exit_code, 0);
}

#define run_game(output, ...)                                                                                \
    assert_ends_well(output, (const char *[]){(TEST_PROGRAMS "/careless_game"), __VA_ARGS__, NULL})

static void a_game_may_exit_without_closing(void **state) {
    (void)state;
    run_game("", "play");
}

static void a_game_may_close_after_windows_has_ended_its_threads(void **state) {
    (void)state;
    run_game("closed", "play", "close_on_unloading", "hold_the_mixer");
}

static void a_game_may_unload_the_dll_without_closing(void **state) {
    (void)state;
    run_game("", "play", "unload", "linger");
}

static void the_dll_is_unloaded_once_its_engine_is_closed(void **state) {
    (void)state;
    run_game("closed", "play", "stop", "unload", "await_unloading");
}

static void a_game_may_close_while_it_is_being_unloaded(void **state) {
    (void)state;
    run_game("closed", "play", "close_on_unloading", "unload", "await_unloading");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_may_exit_without_closing),
        cmocka_unit_test(a_game_may_close_after_windows_has_ended_its_threads),
        cmocka_unit_test(a_game_may_unload_the_dll_without_closing),
        cmocka_unit_test(the_dll_is_unloaded_once_its_engine_is_closed),
        cmocka_unit_test(a_game_may_close_while_it_is_being_unloaded),
    };
    return cmocka_run_group_tests(tests, sound_server_setup, NULL);
}
