// `bellcote.exe devices` and `play` on Wine's WASAPI.
#include "sound_server.h"

#undef TEXT // Windows has one too.
#include "host/os/thread.h"
#include "support/made_file.h"
#include "support/program.h"

// A stereo game's tones.
static test_path write_tones(const char *folder, uint32_t frame_count) {
    const file_content samples = made_zeros(2 * frame_count * sizeof(float));
    for (uint32_t frame = 0; frame < frame_count; frame++)
        for (uint32_t channel = 0; channel < 2; channel++)
            ((float *)samples.bytes)[2 * frame + channel] = tone_at(frame, channel);
    const file_content file = made_wav(made_wav_format(3, 2, sizeof(float), 32), samples, made_zeros(0));
    const test_path path = path_join(folder, "звук.wav");
    file_write(path.text, file.bytes, file.byte_count);
    free(file.bytes);
    return path;
}

static void with_no_server_there_are_no_devices_and_play_says_so(void **state) {
    assert_contains(run_bellcote("devices").output, "Outputs: none");
    const program_result played = run_bellcote("play", write_tones(*state, RATE / 10).text);
    assert_int_equal(played.exit_code, 1);
    assert_contains(played.errors, "no sound device is connected");
}

static void play_uses_the_default_or_an_id_that_devices_lists(void **state) {
    sound_server_start();
    assert_int_equal(run_bellcote("play", write_tones(*state, RATE / 10).text).exit_code, 0);
    const test_path tones = write_tones(*state, 30 * RATE);
    program playing = program_start((const char *[]){BELLCOTE_PROGRAM, "play", tones.text, NULL});
    assert_plays("speakers", &in_stereo);
    program_kill(playing);
    program_finish(playing);

    program_result listed = run_bellcote("devices");
    assert_contains(listed.output, "\"" MICROPHONE "\"");
    assert_contains(listed.output, "  \"" HEADSET "\"");
    *strstr(listed.output, "  \"" HEADSET "\"") = 0;
    const char *id = strrchr(listed.output, ' ') + 1;
    playing = program_start((const char *[]){BELLCOTE_PROGRAM, "play", tones.text, "--device", id, NULL});
    assert_plays("headset", &in_mono);
    program_kill(playing);
    program_finish(playing);
}

static test_path save_bank(const char *folder, int gain) {
    char text[256];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"cues\": {\"鐘\": {\"file\": \"звук.wav\", \"loop\": true, \"gain\": %d}}}",
             gain);
    const test_path path = path_join(folder, "банк.json");
    file_write(path.text, text, strlen(text));
    return path;
}

// Waits until it has printed more than `byte_count` bytes and then paused, and returns how many.
static size_t await_words(program running, size_t byte_count) {
    size_t count = byte_count;
    for (int i = 0; i < 300 && (count == byte_count || count != program_error_bytes(running)); i++) {
        count = program_error_bytes(running);
        bell_thread_sleep(0.1);
    }
    return count;
}

static void watching_plays_a_good_edit_reports_a_bad_one_and_ends_on_ctrl_c(void **state) {
    write_tones(*state, RATE);
    const test_path bank = save_bank(*state, 0);
    const program watching =
        program_start((const char *[]){BELLCOTE_PROGRAM, "play", bank.text, "--cue=鐘", "--watch", NULL});
    const size_t byte_count = await_words(watching, 0);
    save_bank(*state, -1);
    await_words(watching, byte_count);
    save_bank(*state, 1);
    assert_plays("speakers", &in_stereo);
    program_interrupt(watching);
    const program_result result = program_finish(watching);
    assert_int_equal(result.exit_code, PROGRAM_INTERRUPTED);
    assert_contains(result.errors, "cues.鐘.gain: is -1");
    assert_contains(result.errors, "Reloaded");
}

static void hello_takes_a_path_in_any_script(void **state) {
    assert_int_equal(run_program(TEST_PROGRAMS "/hello", write_tones(*state, RATE / 10).text).exit_code, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(with_no_server_there_are_no_devices_and_play_says_so),
        temp_folder_test(play_uses_the_default_or_an_id_that_devices_lists),
        temp_folder_test(watching_plays_a_good_edit_reports_a_bad_one_and_ends_on_ctrl_c),
        temp_folder_test(hello_takes_a_path_in_any_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
