// Banks and scenes: the input is tried as each. It can reach only the files on the shelf.
#include "fuzz/fuzz.h"

enum {
    SCENE_FRAMES = 1024
};

static void try_scene(file_shelf *shelf) {
    bell_scene_options options = bell_scene_defaults();
    options.file_system = &shelf->file_system;
    bell_scene *scene;
    bell_error error;
    if (!fuzz_succeeds(bell_scene_open("input.json", &options, &scene, &error), &error))
        return;
    float samples[SCENE_FRAMES * BELL_MAX_CHANNELS] = {0};
    fuzz_succeeds(bell_scene_render(scene, samples, SCENE_FRAMES, &error), &error);
    fuzz_check_samples(samples, sizeof samples / sizeof *samples);
    bell_scene_close(scene);
}

static void try_bank(file_shelf *shelf) {
    bell_engine *engine = fuzz_open(shelf);
    const size_t bus_count = bell_list_buses(engine, NULL, 0);
    bell_bank bank;
    if (fuzz_succeeds(bell_bank_load(engine, "input.json", NULL, &bank), bell_last_error(engine))) {
        const char *cue;
        if (bell_list_cues(engine, &cue, 1))
            fuzz_succeeds(bell_cue_play(engine, cue, NULL, NULL), bell_last_error(engine));
        fuzz_run(engine);
        REQUIRE(bell_bank_reload(engine, bank) == BELL_OK);
        REQUIRE(bell_bank_unload(engine, bank) == BELL_OK);
    } else {
        REQUIRE(bell_list_buses(engine, NULL, 0) == bus_count);
    }
    REQUIRE(bell_list_cues(engine, NULL, 0) == 0 && bell_list_snapshots(engine, NULL, 0) == 0);
    fuzz_run(engine);
    bell_close(engine);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t byte_count, size_t capacity, unsigned seed) {
    return fuzz_mutate_json(bytes, byte_count, capacity, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    static shelf_file files[3];
    if (!files[1].bytes) {
        files[1] = shelf_copy("a.wav", TEST_DATA "/audio-files/wav/u8.wav");
        files[2] = shelf_copy("hit_1.wav", TEST_DATA "/audio-files/tiny/100_frames.wav");
    }
    files[0] = (shelf_file){"input.json", bytes, byte_count};
    file_shelf shelf;
    shelf_init(&shelf, files, 3);
    try_scene(&shelf);
    try_bank(&shelf);
    REQUIRE(shelf.open_count == 0);
    return 0;
}
