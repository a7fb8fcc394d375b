// A pack's index, over real artifacts. Whatever it says, no file outside its folder may be asked for.
#include "fuzz/fuzz.h"

#define ARTIFACT(version, hash)                                                                              \
    shelf_copy("pack/artifacts/" hash ".audio",                                                              \
               TEST_DATA "/pack-version-" #version "/artifacts/" hash ".audio")

static void play_assets(bell_engine *engine, bell_pack pack) {
    const bell_error *error = bell_last_error(engine);
    bell_asset_info asset = {.size = sizeof asset};
    for (uint32_t i = 0; bell_pack_get_asset(engine, pack, i, &asset) == BELL_OK; i++) {
        bell_clip clip;
        fuzz_succeeds(bell_pack_check(engine, pack, asset.guid.text), error);
        if (fuzz_succeeds(bell_pack_load(engine, pack, asset.guid.text, NULL, &clip), error))
            fuzz_succeeds(bell_play(engine, clip, NULL, NULL), error);
    }
    fuzz_run(engine);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t byte_count, size_t capacity, unsigned seed) {
    return fuzz_mutate_json(bytes, byte_count, capacity, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    static shelf_file files[5];
    if (!files[1].bytes) {
        files[1] = ARTIFACT(1, "d6c31916f2a2de97c760500ed98a08408878903e59f9a1bf00e832a5ec93e4ad");
        files[2] = ARTIFACT(1, "009752e019a7afa14832ed660e80d83077bcf0cd32b00deaa6a5e583d1e84fc4");
        files[3] = ARTIFACT(2, "fdfa350dd1c030ca616bf74e5285724855e4a8255dba2d7ea7e5a3ffeedbfe4e");
        files[4] = ARTIFACT(2, "159a281683e99f2b24e1c3ec387b3322bdb8ab74b2958d6e1f2a5063ded8c877");
    }
    files[0] = (shelf_file){"pack/" BELL_PACK_INDEX, bytes, byte_count};
    file_shelf shelf;
    shelf_init(&shelf, files, 5);
    shelf.folder = "pack/";
    bell_engine *engine = fuzz_open(&shelf);
    bell_pack pack;
    if (fuzz_succeeds(bell_pack_open(engine, "pack", &pack), bell_last_error(engine)))
        play_assets(engine, pack);
    bell_close(engine);
    REQUIRE(shelf.stray_count == 0 && shelf.open_count == 0);
    return 0;
}
