// `bellcote.exe devices` and `play` on Wine's WASAPI.
#include "sound_server.h"

#undef TEXT // Windows has one too.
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

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(with_no_server_there_are_no_devices_and_play_says_so),
        temp_folder_test(play_uses_the_default_or_an_id_that_devices_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
