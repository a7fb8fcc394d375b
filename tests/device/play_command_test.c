// What `bellcote play` sends to a sound device, and what it says when there is none.
#include "sound_server.h"

#include "support/mocks/mock_devices.h"
#include "support/scene_rig.h"

#include <signal.h>
#include <sys/stat.h>

#define SCENE "{'version': 1, 'seconds': 0.3, " RIG_CLIPS ", 'timeline': [{'at': 0.1, 'play': 'half'}]}"
#define BANK(gain) "{'version': 1, 'cues': {'hit': {'file': 'hit.wav', 'gain': " gain "}}}"

static size_t frames_at(const recording *heard, float level) {
    size_t count = 0;
    for (size_t frame = 0; frame < heard->frame_count; frame++)
        count += heard->samples[2 * frame] == level;
    return count;
}

// Each has a misleading name, because content decides what it is.
static void a_file_a_scene_and_a_cue_play_to_their_ends(void **state) {
    sound_server *server = *state;
    write_clips(server->folder);
    write_level(server->folder, "sound.json", 0.25f, 4800);
    write_level(server->folder, "hit.wav", 0.25f, 2400);
    const test_path file = path_join(server->folder, "sound.json"),
                    scene = write_json(server->folder, "scene.wav", SCENE),
                    bank = write_json(server->folder, "bank", BANK("0.5"));
    sound_server_start(server);
    sound_server_record(server);
    assert_int_equal(run_bellcote("play", file.text).exit_code, 0);
    assert_int_equal(run_bellcote("play", scene.text).exit_code, 0);
    assert_int_equal(run_bellcote("play", bank.text, "--cue", "hit").exit_code, 0);
    const recording heard = sound_server_finish_recording(server);
    assert_int_equal(frames_at(&heard, 0.25f), 4800);
    assert_int_equal(frames_at(&heard, 0.5f), 9600);
    assert_int_equal(frames_at(&heard, 0.125f), 2400);
    free(heard.memory);
}

// Waits until the program has said more than `byte_count` bytes, and returns how many.
static off_t await_words(program running, off_t byte_count) {
    struct stat status = {0};
    for (int nap_count = 0; nap_count < 2000 && status.st_size <= byte_count; nap_count++) {
        nap();
        assert_int_equal(fstat(fileno(running.errors), &status), 0);
    }
    return status.st_size;
}

static void watching_plays_each_good_edit_and_reports_each_bad_one(void **state) {
    sound_server *server = *state;
    write_level(server->folder, "hit.wav", 0.25f, 2400);
    const test_path bank = write_json(server->folder, "bank.json", BANK("1"));
    sound_server_start(server);
    sound_server_record(server);
    const program running =
        program_start((const char *[]){BELLCOTE_PROGRAM, "play", bank.text, "--cue=hit", "--watch", NULL});
    const char *const edits[] = {BANK("-10"), BANK("2")};
    off_t byte_count = await_words(running, 0);
    for (int i = 0; i < 2; i++) {
        write_json(server->folder, "bank.json", edits[i]);
        byte_count = await_words(running, byte_count);
    }
    for (int i = 0; i < 100; i++)
        nap();
    kill(running.id, SIGINT);
    const program_result result = program_finish(running);
    const recording heard = sound_server_finish_recording(server);
    assert_int_equal(result.exit_code, 128 + SIGINT);
    assert_contains(result.errors, "cues.hit.gain: is -10");
    assert_at_least(frames_at(&heard, 0.25f), 1);
    assert_at_least(frames_at(&heard, 0.5f), 1);
    free(heard.memory);
}

// The scene is far longer than the test, so the command is still playing when it is interrupted.
static void playing_goes_on_when_a_lost_device_comes_back(void **state) {
    sound_server *server = *state;
    write_clips(server->folder);
    const test_path scene = write_json(server->folder, "scene.json",
                                       "{'version': 1, 'seconds': 600, " RIG_CLIPS
                                       ", 'timeline': [{'at': 0, 'play': 'half', 'loop': true}]}");
    sound_server_start(server);
    const program running = program_start((const char *[]){BELLCOTE_PROGRAM, "play", scene.text, NULL});
    await(sound_server_stream_count() == 1, continue);
    // Until the command has seen its device run, a loss counts as there being none.
    sound_server_record(server);
    sound_server_await_frames(server, SERVER_RATE);
    free(sound_server_finish_recording(server).memory);
    sound_server_ask("unload-module", "module-null-sink");
    await_words(running, 0);
    sound_server_ask("load-module", "module-null-sink",
                     "sink_name=speakers format=float32le rate=48000 norewinds=1");
    await(sound_server_stream_count() == 1, continue);
    sound_server_record(server);
    sound_server_await_frames(server, SERVER_RATE / 2);
    kill(running.id, SIGINT);
    const program_result result = program_finish(running);
    const recording heard = sound_server_finish_recording(server);
    assert_int_equal(result.exit_code, 128 + SIGINT);
    assert_contains(result.errors, "playing on in silence");
    assert_at_least(frames_at(&heard, 0.5f), SERVER_RATE / 10.0);
    free(heard.memory);
}

static void with_no_device_or_no_such_cue_it_fails_with_the_cause(void **state) {
    sound_server *server = *state;
    sound_server_start(server);
    sound_server_ask("unload-module", "module-null-sink");
    write_clips(server->folder);
    write_level(server->folder, "hit.wav", 0.25f, 2400);
    const test_path paths[] = {path_join(server->folder, "half.wav"),
                               write_json(server->folder, "scene.json", SCENE)},
                    bank = write_json(server->folder, "bank.json", BANK("1"));
    for (int i = 0; i < 2; i++) {
        const program_result result = run_bellcote("play", paths[i].text);
        assert_int_equal(result.exit_code, 1);
        assert_contains(result.errors, "no sound device is connected");
    }
    const program_result result = run_bellcote("play", bank.text, "--cue", "hti");
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "\"hit\"");
    assert_int_equal(run_bellcote("play", bank.text).exit_code, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sound_server_test(a_file_a_scene_and_a_cue_play_to_their_ends),
        sound_server_test(watching_plays_each_good_edit_and_reports_each_bad_one),
        sound_server_test(playing_goes_on_when_a_lost_device_comes_back),
        sound_server_test(with_no_device_or_no_such_cue_it_fails_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
