// Sound servers that fail at the worst moment or are not there, and a game that forks.
#include "relay.h"

#include "host/native/device/systems/systems.h"
#include "support/mocks/mock_devices.h"

#include <sys/wait.h>
#include <unistd.h>

static stage *start_game(void) {
    bell_engine_options options = bell_engine_defaults();
    options.latency_seconds = 0.1f;
    stage *game = stage_open_with(options);
    stage_loop(game, stage_constant(game, 0.5f, RATE));
    return game;
}

static void await_state(stage *game, bell_device_state state) {
    await(stage_status(game).device_state == state, assert_ok(bell_update(game->engine, 0.001)));
}

static void count_device(const bell_device_info *device, void *count) {
    (void)device;
    ++*(int *)count;
}

static int device_count(stage *game, bell_device_kind kind) {
    int count = 0;
    bell_list_devices(game->engine, kind, count_device, &count);
    return count;
}

static bell_result open_microphone(stage *game, bell_microphone *microphone) {
    bell_microphone_options options = bell_microphone_defaults();
    options.cancel_echo = options.suppress_noise = options.control_gain = false;
    return bell_microphone_open(game->engine, &options, microphone);
}

static void await_level(stage *game, bell_microphone microphone, double level) {
    float sample = 0;
    uint32_t count;
    await(fabs(sample - level) < 1e-4, {
        assert_ok(bell_update(game->engine, 0.001));
        do
            assert_ok(bell_microphone_read(game->engine, microphone, &sample, 1, &count));
        while (count);
    });
}

static void time_out_one_of_each(relay *between) {
    for (int kind = 0; kind < REQUEST_LIMIT; kind++)
        between->times_out[kind] = true;
}

static void any_request_may_time_out(void **state) {
    sound_server_start(*state);
    sound_server_ask("load-module", "module-remap-source", "source_name=mic master=speakers.monitor");
    sound_server_ask("set-default-source", "mic");
    relay *between = relay_open(*state);
    time_out_one_of_each(between);
    stage *game = start_game();
    await_state(game, BELL_DEVICE_RUNNING);
    assert_false(between->times_out[REQUEST_SERVER_INFO] || between->times_out[REQUEST_SINK_LIST]);

    time_out_one_of_each(between);
    await(device_count(game, BELL_DEVICE_INPUT) == 1, continue);
    time_out_one_of_each(between);
    bell_microphone microphone;
    await(open_microphone(game, &microphone) == BELL_OK, continue);
    await_level(game, microphone, 0.5);
    time_out_one_of_each(between);
    stage_close(game);
    relay_close(between);
}

static void a_first_device_may_appear_between_any_two_requests(void **state) {
    sound_server *server = *state;
    sound_server_start(server);
    relay *between = relay_open(server);
    const int requests[] = {REQUEST_SERVER_INFO, REQUEST_SINK_LIST};
    for (int i = 0; i < 2; i++) {
        sound_server_ask("unload-module", "module-null-sink");
        between->is_holding = false;
        between->held_request = requests[i];
        stage *game = start_game();
        await(between->is_holding, assert_ok(bell_update(game->engine, 0.001)));
        sound_server_ask("load-module", "module-null-sink", "norewinds=1");
        between->held_request = 0;
        await_state(game, BELL_DEVICE_RUNNING);
        stage_close(game);
    }
    relay_close(between);
}

// The stream's own start is a change, so the first looks may list.
static void devices_are_not_listed_while_nothing_changes(void **state) {
    sound_server_start(*state);
    relay *between = relay_open(*state);
    stage *game = start_game();
    await(bell_get_frame(game->engine) > RATE, assert_ok(bell_update(game->engine, 0.001)));
    const int count = between->counts[REQUEST_SINK_LIST];
    await(bell_get_frame(game->engine) > 2 * RATE, assert_ok(bell_update(game->engine, 0.001)));
    assert_int_equal(between->counts[REQUEST_SINK_LIST], count);
    stage_close(game);
    relay_close(between);
}

// Returns how many bytes that printed on standard error.
static off_t look_for_outputs(bool is_retry, int *count) {
    FILE *printed = tmpfile();
    const int kept = dup(STDERR_FILENO);
    dup2(fileno(printed), STDERR_FILENO);
    const device_backend *backend = bell_system_backend();
    device_session *session;
    if (backend->connect(backend, &(device_history){.is_retry = is_retry}, &session, NULL) == BELL_OK) {
        backend->list(session, BELL_DEVICE_OUTPUT, count_device, count);
        backend->disconnect(session);
    }
    const off_t byte_count = lseek(STDERR_FILENO, 0, SEEK_CUR);
    dup2(kept, STDERR_FILENO);
    close(kept);
    fclose(printed);
    return byte_count;
}

static void with_no_server_and_no_card_nothing_is_printed(void **state) {
    sound_server *server = *state;
    sound_server_set_alsa(server, "pcm.default { type absent }");
    int count = 0;
    assert_int_equal(look_for_outputs(false, &count), 0);
    assert_int_equal(look_for_outputs(true, &count), 0);

    // Left to itself, libpulse would complain of this folder, and then try the machine's own server.
    unsetenv("PULSE_SERVER");
    setenv("XDG_RUNTIME_DIR", path_join(server->folder, "alsa.conf").text, 1);
    assert_true(bell_pulse_would_complain(&(device_history){.is_retry = true}));
    assert_int_equal(look_for_outputs(true, &count), 0);
    assert_int_equal(count, 0);
}

static bell_device_state microphone_state(stage *game, bell_microphone microphone) {
    bell_microphone_info info = {.size = sizeof info};
    assert_ok(bell_update(game->engine, 0.001));
    assert_ok(bell_microphone_get_info(game->engine, microphone, &info));
    return info.state;
}

static void sound_and_a_microphone_return_after_jack_restarts(void **state) {
    sound_server_start_jack(*state, "2");
    stage *game = start_game();
    await_state(game, BELL_DEVICE_RUNNING);
    bell_microphone microphone;
    assert_ok(open_microphone(game, &microphone));
    sound_server_stop(*state);
    await(microphone_state(game, microphone) == BELL_DEVICE_MISSING, device_count(game, BELL_DEVICE_OUTPUT));
    await_state(game, BELL_DEVICE_MISSING);
    sound_server_start_jack(*state, "2");
    await(microphone_state(game, microphone) == BELL_DEVICE_RUNNING, continue);
    await_state(game, BELL_DEVICE_RUNNING);
    stage_close(game);
}

// An alarm ends a child that hangs.
static int exit_code_of_child(stage *game, int (*run)(stage *game)) {
    const pid_t child = fork();
    if (!child) {
        alarm(10);
        _exit(run(game));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static int update_and_close(stage *game) {
    const bell_result result = bell_update(game->engine, 0.01);
    bell_close(game->engine);
    return result;
}

static int render_a_level(stage *game) {
    float samples[2];
    return bell_update(game->engine, 0.01) || bell_render(game->engine, samples, 1) || samples[0] != 0.5f;
}

static void a_forked_child_can_close_the_engine_and_the_parent_plays_on(void **state) {
    sound_server_start(*state);
    stage *game = start_game();
    await_state(game, BELL_DEVICE_RUNNING);
    assert_int_equal(exit_code_of_child(game, update_and_close), BELL_ERROR_STATE);
    sound_server_record(*state);
    const recording heard = sound_server_finish_recording(*state);
    assert_at_least(heard.frame_count, 1);
    assert_near(heard.samples[0], 0.5, 0);
    free(heard.memory);
    stage_close(game);
}

static void a_forked_child_goes_on_with_an_engine_that_has_had_no_thread(void **state) {
    stage *game = *state;
    stage_play(game, stage_constant(game, 0.5f, RATE), NULL);
    stage_run(game, TICK);
    assert_int_equal(exit_code_of_child(game, render_a_level), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sound_server_test(any_request_may_time_out),
        sound_server_test(a_first_device_may_appear_between_any_two_requests),
        sound_server_test(devices_are_not_listed_while_nothing_changes),
        sound_server_test(with_no_server_and_no_card_nothing_is_printed),
        sound_server_test(sound_and_a_microphone_return_after_jack_restarts),
        sound_server_test(a_forked_child_can_close_the_engine_and_the_parent_plays_on),
        stage_test(a_forked_child_goes_on_with_an_engine_that_has_had_no_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
