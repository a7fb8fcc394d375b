// The scene gives the hash in golden.txt on every instruction set and at every callback size.
//
// After a change that is meant to alter the sound, put the hash that these tests print into that file.
#include "scene.h"

#include "support/temp_folder.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_TICK_FRAMES = 1024
};

// FNV-1a.
static uint64_t hash_more(uint64_t hash, const void *bytes, size_t byte_count) {
    for (size_t i = 0; i < byte_count; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

static void assert_audible(const float *samples, size_t count) {
    double energy = 0;
    for (size_t i = 0; i < count; i++)
        energy += samples[i] * samples[i];
    assert_between(sqrt(energy / count), 0.01, 0.5);
}

static void assert_scene_is_golden(bell_output output, bell_isa isa, int callback_frames) {
    scene *played = scene_open(output, isa);
    assert_non_null(played);
    uint64_t hash = 0xCBF29CE484222325U;
    for (int frame_count; (frame_count = scene_tick(played)) != 0;) {
        if (frame_count < 0)
            fail_msg("scene.c:%d: %s", -frame_count, bell_last_error(scene_engine(played))->message);
        assert_in_range(frame_count, 1, MAX_TICK_FRAMES);
        float samples[2 * MAX_TICK_FRAMES] = {0};
        for (int done = 0; done < frame_count; done += callback_frames)
            assert_ok(
                bell_render(scene_engine(played), samples + 2 * done,
                            frame_count - done < callback_frames ? frame_count - done : callback_frames));
        assert_audible(samples, 2 * frame_count);
        hash = hash_more(hash, samples, sizeof(float) * 2 * frame_count);
    }
    scene_close(played);

    char line[32], golden_line[32];
    snprintf(line, sizeof line, "%016" PRIx64, hash);
    const file_content golden = file_read(GOLDEN_PATH);
    snprintf(golden_line, sizeof golden_line, "%.16s", (const char *)golden.bytes);
    free(golden.bytes);
    if (strcmp(line, golden_line) != 0)
        fail_msg("%s at %d frames gives %s, but %s has %s", bell_isa_name(isa), callback_frames, line,
                 GOLDEN_PATH, golden_line);
}

static void every_instruction_set_gives_the_golden_hash(void **state) {
    (void)state;
    for (bell_isa isa = BELL_ISA_SCALAR; bell_isa_name(isa); isa++)
        if (bell_isa_is_available(isa))
            assert_scene_is_golden(BELL_OUTPUT_OFFLINE, isa, BELL_BLOCK_FRAMES);
}

static void every_callback_size_gives_the_golden_hash(void **state) {
    (void)state;
    const int sizes[] = {1, 37, 441, MAX_TICK_FRAMES};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        assert_scene_is_golden(BELL_OUTPUT_CALLBACK, BELL_ISA_BEST, sizes[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_gives_the_golden_hash),
        cmocka_unit_test(every_callback_size_gives_the_golden_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
