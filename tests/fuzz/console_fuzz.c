// Lines for the console, on an engine with a cue and a keyed voice to ask about.
#include "fuzz/fuzz.h"

enum {
    MAX_LINES = 4
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    bell_engine *engine = fuzz_open(NULL);
    const bell_layer layer = bell_bleep(BELL_WAVE_SQUARE, 440, 880, 0.2f, 0.05f);
    bell_play_options options = bell_play_defaults();
    options.key = "hero";
    REQUIRE(bell_cue_declare_layer(engine, "jump", &layer) == BELL_OK);
    REQUIRE(bell_cue_play(engine, "jump", &options, NULL) == BELL_OK);

    char *text = strndup((const char *)bytes, byte_count), *rest;
    REQUIRE(text);
    const char *line = strtok_r(text, "\n", &rest);
    for (int i = 0; line && i < MAX_LINES; i++, line = strtok_r(NULL, "\n", &rest)) {
        const size_t capacity = i % 2 ? 1 + byte_count % 64 : BELL_CONSOLE_ANSWER_BYTES;
        char *answer = malloc(capacity);
        REQUIRE(answer);
        fuzz_succeeds(bell_console_run(engine, line, answer, capacity), bell_last_error(engine));
        REQUIRE(memchr(answer, 0, capacity));
        free(answer);
        fuzz_run(engine);
    }
    free(text);
    bell_close(engine);
    return 0;
}
