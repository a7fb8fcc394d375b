// Requests to with_sound_server.sh.
#include "sound_server.h"

#include "support/temp_folder.h"

#define WINE_SETTINGS "Software\\Wine\\Drivers\\winepulse.drv"

static test_path ask(const char *request, const char *argument) {
    test_path answer;
    printf("@%s %s\n", request, argument);
    fflush(stdout);
    assert_non_null(fgets(answer.text, sizeof answer.text, stdin));
    answer.text[strcspn(answer.text, "\n")] = 0;
    assert_string_not_equal(answer.text, "failed");
    return answer;
}

void sound_server_start(void) {
    set_default(NULL);
    ask("start", "");
}

void sound_server_stop(void) {
    ask("stop", "");
}

int sound_server_setup(void **state) {
    (void)state;
    sound_server_start();
    return 0;
}

// One is the server's own tone, for the microphone.
int sound_server_stream_count(void) {
    return (int)strtol(ask("streams", "").text, NULL, 10) - 1;
}

static bool has_tones(const char *path, const routing *expected) {
    const file_content file = file_read(path);
    const size_t frame_count = file.byte_count / sizeof(float) / expected->speaker_count;
    const bool has = plays_tones((const float *)file.bytes, frame_count, RATE, expected);
    free(file.bytes);
    return has;
}

void assert_plays(const char *sink, const routing *expected) {
    const test_path recording = ask("record", sink);
    eventually(has_tones(recording.text, expected), Sleep(100));
}

void set_default(const char *id) {
    if (id)
        assert_int_equal(RegSetKeyValueA(HKEY_CURRENT_USER, WINE_SETTINGS, "DefaultOutput", REG_SZ, id,
                                         (DWORD)strlen(id) + 1),
                         ERROR_SUCCESS);
    else
        RegDeleteKeyValueA(HKEY_CURRENT_USER, WINE_SETTINGS, "DefaultOutput");
}
