// Tracker modules: their length, pitch and loops against the trackers' arithmetic, and hostile files.
// Needs: OPENMPT
#include "asset/codecs/module_player.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/made_module.h"
#include "support/mocks/mock_files.h"
#include "support/usage.h"

enum {
    SEAM_FRAMES = 48
};

// The note in pattern 0 rings on through a change of tempo, and is bent after it.
static const song_cell two_notes[] = {{0, 0, 0, SONG_NOTE, 0},
                                      {0, 3, 1, SONG_NOTE, 0},
                                      {0, 7, 2, SONG_BREAK, 0},
                                      {1, 0, 3, SONG_SPEED, 2},
                                      {1, 9, 0, SONG_VIBRATO, 0x8F}};
enum {
    INTRO_FRAMES = 8 * ROW_FRAMES,
    TWO_NOTES_FRAMES = INTRO_FRAMES + PATTERN_FRAMES / 3,
};

static file_content short_module(tracker kind, uint32_t restart_order) {
    return made_module(
        kind, (song){2, two_notes, sizeof two_notes / sizeof *two_notes, .restart_order = restart_order});
}

static bell_clip load(stage *scene, file_content file, bell_clip_options options) {
    bell_clip clip;
    assert_ok(bell_clip_load_bytes(scene->engine, file.bytes, file.byte_count, &options, &clip));
    return clip;
}

static void check_refused(file_content content, bell_result code, const char *reason) {
    decoded *file = decode_content(content);
    assert_result(file->result, code);
    assert_contains(file->error.message, reason);
    decoded_free(file);
}

static void check_length(file_content content, uint32_t frame_count, uint32_t restart_frame) {
    decoded *file = decode_made(content);
    assert_int_equal(file->facts->frame_count, frame_count);
    assert_int_equal(file->facts->loop_count, restart_frame > 0);
    if (restart_frame) {
        assert_int_equal(file->facts->loops[0].start_frame, restart_frame);
        assert_int_equal(file->facts->loops[0].end_frame, frame_count);
    }
    assert_string_equal(file->facts->warning, "");
    decoded_free(file);
}

static void put(file_content file, size_t offset, uint64_t number, uint32_t byte_count) {
    for (uint32_t i = 0; i < byte_count; i++)
        file.bytes[offset + i] = (uint8_t)(number >> 8 * i);
}

static void each_tracker_plays_middle_c(void **state) {
    (void)state;
    for (tracker kind = 0; kind < TRACKER_COUNT; kind++) {
        stage *scene = stage_open();
        const file_content file =
            made_module(kind, (song){1, CELLS({0, 1, 0, SONG_NOTE, 0}, {0, 9, 0, SONG_BREAK, 0})});
        const bell_clip clip = load(scene, file, bell_clip_defaults());
        const bell_clip_info info = stage_clip(scene, clip);
        assert_string_equal(info.format, "module");
        assert_int_equal(info.storage, BELL_STORAGE_INT16);
        stage_play(scene, clip, NULL);
        stage_run(scene, RATE);
        assert_near(stage_peak(scene, LEFT, 0, ROW_FRAMES), 0, 0);
        assert_at_least(stage_peak(scene, LEFT, ROW_FRAMES, ROW_FRAMES + 100), 0.03);
        assert_near(stage_frequency(scene, LEFT, 2 * ROW_FRAMES, RATE),
                    (kind == TRACKER_MOD ? 8287.0 : 8363.0) / CYCLE_FRAMES, 0.2);
        free(file.bytes);
        stage_close(scene);
    }
}

static void the_length_is_exact_through_breaks_loops_and_tempos(void **state) {
    (void)state;
    // Rows 2 to 4 play three times. At 150 beats a minute a tick has 800 frames.
    const song tune = {2, CELLS({0, 2, 0, SONG_LOOP, 0}, {0, 4, 0, SONG_LOOP, 2}, {0, 5, 0, SONG_BREAK, 4},
                                {1, 4, 0, SONG_SPEED, 1}, {1, 4, 1, SONG_TEMPO, 150})};
    for (tracker kind = 0; kind < TRACKER_COUNT; kind++) {
        // ProTracker takes a new tempo one tick late.
        const uint32_t late_frames = kind == TRACKER_MOD ? 960 - 800 : 0;
        decoded *file = decode_made(made_module(kind, tune));
        assert_int_equal(file->facts->frame_count, 12 * ROW_FRAMES + 60 * 800 + late_frames);
        assert_int_equal(file->facts->rate, RATE);
        assert_int_equal(file->facts->channel_count, 2);
        assert_int_equal(file->facts->depth, DEPTH_LOSSY);
        decoded_free(file);
    }
}

static void the_restart_position_or_a_jump_back_is_the_loop(void **state) {
    (void)state;
    check_length(short_module(TRACKER_MOD, 1), TWO_NOTES_FRAMES, INTRO_FRAMES);
    check_length(short_module(TRACKER_XM, 1), TWO_NOTES_FRAMES, INTRO_FRAMES);
    // Its last row jumps to row 3 of the second pattern. A tick at 131 beats a minute has 916 frames.
    const song tune = {2, CELLS({0, 0, 0, SONG_TEMPO, 131}, {0, 1, 0, SONG_BREAK, 0}, {1, 5, 0, SONG_JUMP, 1},
                                {1, 5, 1, SONG_BREAK, 3})};
    for (tracker kind = 0; kind < TRACKER_COUNT; kind++)
        check_length(short_module(kind, 0), TWO_NOTES_FRAMES, 0);
    for (tracker kind = TRACKER_S3M; kind < TRACKER_COUNT; kind++)
        check_length(made_module(kind, tune), 8 * 6 * 916, 5 * 6 * 916);
}

static void a_seek_gives_the_bits_of_a_straight_read(void **state) {
    (void)state;
    for (tracker kind = 0; kind < TRACKER_COUNT; kind++) {
        decoded *file = decode_made(short_module(kind, 1));
        check_seeks(file, 8);
        decoded_free(file);
    }
}

static void check_is_steady(file_content content) {
    decoded *first = decode_made(made_bytes(content.bytes, content.byte_count)),
            *second = decode_made(content);
    assert_true(first->samples[4 * ROW_FRAMES] != 0);
    assert_memory_equal(first->samples, second->samples, 2 * sizeof(float) * first->facts->frame_count);
    decoded_free(first);
    decoded_free(second);
}

static void a_module_that_asks_for_chance_plays_alike_each_time(void **state) {
    (void)state;
    const song plain = {1, CELLS({0, 0, 0, SONG_NOTE, 0}, {0, 2, 0, SONG_NOTE, 0}, {0, 9, 0, SONG_BREAK, 0})};
    song tune = plain;
    tune.swing = 50;
    check_is_steady(made_module(TRACKER_IT, tune));
    tune = plain;
    tune.has_random_vibrato = true;
    check_is_steady(made_module(TRACKER_IT, tune));
    check_is_steady(
        made_module(TRACKER_IT, (song){1, CELLS({0, 0, 0, SONG_NOTE, 0}, {0, 0, 0, SONG_WAVEFORM, 3},
                                                {0, 1, 0, SONG_VIBRATO, 0x8F}, {0, 9, 0, SONG_BREAK, 0})}));
    check_is_steady(JOIN(made_module(TRACKER_IT, plain), TEXT("XTPM..SV\1\0\x32..SP\1\0\x32")));
}

// Returns the stage, after a lap and a half.
static stage *loop_module(file_content file, bell_clip_options options) {
    stage *scene = stage_open();
    const bell_clip clip = load(scene, file, options);
    const bell_clip_info info = stage_clip(scene, clip);
    stage_loop(scene, clip);
    stage_run(scene, info.frame_count +
                         3 * (info.frame_count - (info.loop_count ? info.loops[0].start_frame : 0)) / 2);
    return scene;
}

static void it_loops_alike_however_it_is_held_and_with_no_click(void **state) {
    (void)state;
    // The intro is long enough for a stream to prepare its loop. The sine is cut in mid-cycle.
    const song late = {3, CELLS({0, 0, 0, SONG_NOTE, 0}, {1, 20, 0, SONG_NOTE, 0}, {2, 21, 0, SONG_BREAK, 0}),
                       .restart_order = 2};
    const song whole = {1, CELLS({0, 0, 0, SONG_NOTE, 0}, {0, 21, 0, SONG_BREAK, 0})};
    const file_content files[] = {made_module(TRACKER_XM, late), made_module(TRACKER_IT, whole)};
    for (size_t i = 0; i < 2; i++) {
        stage *held = loop_module(files[i], bell_clip_defaults());
        stage *streamed = loop_module(files[i], CLIP_OPTIONS(.stream = true));
        stage *encoded =
            loop_module(files[i], CLIP_OPTIONS(.storage = BELL_STORAGE_ENCODED, .head_seconds = 0.5f));
        assert_int_equal(held->frame_count, streamed->frame_count);
        assert_memory_equal(held->samples, streamed->samples, 2 * sizeof(float) * held->frame_count);
        assert_memory_equal(held->samples, encoded->samples, 2 * sizeof(float) * held->frame_count);
        const uint32_t end = 22 * ROW_FRAMES + (i ? 0 : 2 * PATTERN_FRAMES);
        const double peak = stage_peak(held, LEFT, ROW_FRAMES, 2 * ROW_FRAMES);
        assert_at_least(peak, 0.03);
        // The sine's own steepest step, and that of a fade between two of its peaks.
        assert_at_most(stage_step(held, LEFT, end - 200, end + 200),
                       peak * (2 * PI * 8363 / CYCLE_FRAMES / RATE + 2.0 / SEAM_FRAMES));
        stage_close(held);
        stage_close(streamed);
        stage_close(encoded);
        free(files[i].bytes);
    }
}

static uint64_t voice_bytes_of(file_content file) {
    stage *scene = stage_open();
    const bell_clip clip = load(scene, file, CLIP_OPTIONS(.stream = true));
    stage_loop(scene, clip);
    stage_run(scene, TICK);
    const uint64_t byte_count = stage_status(scene).clip_bytes - stage_clip(scene, clip).byte_count;
    stage_close(scene);
    free(file.bytes);
    return byte_count;
}

// The library takes 1.3 MB for any song.
static void a_streams_voice_pays_for_the_file_and_for_each_player(void **state) {
    (void)state;
    const song whole = {3, CELLS({0, 0, 0, SONG_NOTE, 0})};
    song late = whole;
    late.restart_order = 2;
    const uint64_t least = voice_bytes_of(made_module(TRACKER_XM, whole));
    assert_between(least, 1.5e6, 2.1e6);
    assert_between(voice_bytes_of(made_module(TRACKER_XM, late)) - least, 1.3e6, 1.7e6);
    assert_near(voice_bytes_of(JOIN(made_module(TRACKER_XM, whole), made_zeros(1000000))) - least, 2e6, 1e4);
}

// The first Soundtracker files have 15 samples, and no signature.
static void a_module_with_no_signature_is_known_by_its_structure(void **state) {
    (void)state;
    const file_content mod =
        made_module(TRACKER_MOD, (song){1, CELLS({0, 0, 0, SONG_NOTE, 0}), .restart_order = 120});
    memset(mod.bytes, 0, 20);
    check_length(JOIN(made_bytes(mod.bytes, 20 + 15 * 30), made_bytes(mod.bytes + 950, 130),
                      made_bytes(mod.bytes + 1084, mod.byte_count - 1084)),
                 PATTERN_FRAMES, 0);
    free(mod.bytes);
}

static void a_module_that_is_cut_short_is_refused(void **state) {
    (void)state;
    for (tracker kind = 0; kind < TRACKER_COUNT; kind++) {
        const file_content whole = short_module(kind, 0);
        const size_t first = kind == TRACKER_MOD ? 1084 : 48;
        for (size_t kept = first; kept < whole.byte_count - 32; kept += 7)
            check_refused(made_bytes(whole.bytes, kept), BELL_ERROR_FORMAT, "the module is truncated");
        decoded *nearly = decode_made(made_head(whole, whole.byte_count - 4));
        assert_contains(nearly->facts->warning, "truncated");
        assert_int_equal(nearly->facts->frame_count, TWO_NOTES_FRAMES);
        decoded_free(nearly);
    }
}

// Each channel repeats all that the one before it does, 16 times.
static file_content nested_loops(uint32_t channel_count) {
    const song_cell cells[] = {{0, 0, 0, SONG_NOTE, 0},
                               {0, 20, 0, SONG_LOOP, 15},
                               {0, 21, 1, SONG_LOOP, 15},
                               {0, 22, 2, SONG_LOOP, 15},
                               {0, 23, 3, SONG_LOOP, 15}};
    return made_module(TRACKER_MOD, (song){1, cells, 1 + channel_count, 0, 0, false});
}

static void a_module_that_all_but_never_ends_is_refused(void **state) {
    (void)state;
    check_refused(nested_loops(4), BELL_ERROR_LIMIT, "over 60 minutes");
}

static void headers_that_claim_gigabytes_are_refused(void **state) {
    (void)state;
    const song tune = {1, CELLS({0, 0, 0, SONG_NOTE, 0})};
    // An XM of 127 channels, and 3000 empty patterns of 1024 rows.
    file_content xm = made_head(made_module(TRACKER_XM, tune), 336);
    put(xm, 68, 127, 2);
    put(xm, 70, 3000, 4);
    for (int i = 0; i < 3000; i++)
        xm = JOIN(xm, LITTLE(9, 5), LITTLE(1024, 4));
    check_refused(xm, BELL_ERROR_LIMIT, "claim over 512 MiB");

    // An IT whose 200 samples are all the same 4 MiB.
    const file_content it = JOIN(made_module(TRACKER_IT, tune), made_zeros(4 << 20));
    put(it, 34, (uint32_t)200 << 16, 4);
    for (size_t i = 0; i < 200; i++)
        put(it, 193 + 4 * i, 1024 + 554, 4);
    put(it, 193 + 4 * 200, 0, 4);
    put(it, 1024 + 554 + 48, 4 << 20, 4);
    const file_content fewer = made_bytes(it.bytes, it.byte_count);
    check_refused(it, BELL_ERROR_LIMIT, "claim over 512 MiB");
    put(fewer, 36, 100, 2);
    put(fewer, 193 + 4 * 100, 0, 4);
    check_refused(fewer, BELL_ERROR_FORMAT, "the same bytes again and again");
}

// DigiBooster's format, with 127 channels and empty patterns of 1024 rows.
static file_content made_dbm(uint32_t pattern_count) {
    file_content patterns = TEXT("");
    for (uint32_t i = 0; i < pattern_count; i++)
        patterns = JOIN(patterns, BIG(1024, 2), BIG(0, 4));
    return JOIN(TEXT("DBM0\2\0\0\0"),
                made_aiff_chunk("INFO", JOIN(BIG(1, 6), BIG(pattern_count, 2), BIG(127, 2))),
                made_aiff_chunk("SONG", JOIN(made_zeros(44), BIG(1, 2), BIG(0, 2))),
                made_aiff_chunk("PATT", patterns));
}

static void a_rarer_format_plays_and_is_held_to_the_same_size(void **state) {
    (void)state;
    check_length(made_dbm(1), 1024 * ROW_FRAMES, 0);
    check_refused(made_dbm(700), BELL_ERROR_LIMIT, "claim over 512 MiB");

    // These patterns would take 1.2 GB.
    const file_content huge = made_dbm(1500);
    const double mark = usage_mark();
    check_refused(huge, BELL_ERROR_LIMIT, "claim over 512 MiB");
    assert_at_most(usage_bytes_since(mark), 800e6);
}

// The time is put on the player's account by hand.
static void a_module_that_takes_too_long_is_given_up(void **state) {
    (void)state;
    const file_content content = short_module(TRACKER_XM, 0);
    source_watch watch = {0};
    file_decoder decoder = {.watch = &watch};
    const module_file file = {&decoder, content.bytes, content.byte_count};
    module_player player = {0};
    module_block block;
    assert_ok(bell_player_start(&player, &file));
    player.spent_seconds = 30;
    assert_result(bell_player_render(&player, &block), BELL_ERROR_LIMIT);
    assert_contains(decoder.error.message, "too complex");
    // Ten minutes of sound may take two to stream, but not to load.
    player.frame = 600 * RATE;
    assert_ok(bell_player_render(&player, &block));
    player.spent_seconds = 120;
    assert_result(bell_player_render(&player, &block), BELL_ERROR_LIMIT);
    watch.is_for_voice = true;
    assert_ok(bell_player_render(&player, &block));
    bell_player_stop(&player);
    free(content.bytes);
}

static void a_module_with_nothing_to_play_is_refused(void **state) {
    (void)state;
    const file_content it = short_module(TRACKER_IT, 0);
    put(it, 192, 0xFFFF, 2);
    check_refused(it, BELL_ERROR_FORMAT, "no pattern to play");
    check_refused(
        JOIN(TEXT("Extended Module? "), made_head(made_zeros(41), 41), LITTLE(0x104, 2), made_zeros(300)),
        BELL_ERROR_FORMAT, "damaged module");
}

static void a_seek_that_reads_nothing_can_still_be_cancelled(void **state) {
    (void)state;
    decoded *straight = decode_made(short_module(TRACKER_XM, 1));
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    source_watch watch = {0};
    const decode_setup setup = {.allocator = &allocator, .watch = &watch};
    file_decoder *decoder;
    assert_ok(bell_decode_open(&straight->memory.source, &setup, &decoder, NULL));
    check_read(decoder, 0, straight);
    watch.is_cancelled = true;
    float left, right;
    assert_result(bell_decode_read(decoder, TWO_NOTES_FRAMES - 1, 1, (float *[]){&left, &right}, NULL),
                  BELL_ERROR_CANCELLED);
    file_decoder *other;
    assert_result(bell_decode_open(&straight->memory.source, &setup, &other, NULL), BELL_ERROR_CANCELLED);
    watch.is_cancelled = false;
    check_read(decoder, TWO_NOTES_FRAMES - 100, straight);
    bell_decode_close(decoder);
    decoded_free(straight);
}

static void closing_an_engine_stops_a_long_module_that_is_loading(void **state) {
    (void)state;
    stage *scene = stage_open();
    const file_content file = nested_loops(2);
    const bell_clip clip = load(scene, file, CLIP_OPTIONS(.background = true));
    AWAIT(stage_clip(scene, clip).progress > 0);
    stage_close(scene);
    free(file.bytes);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    const file_content file = short_module(TRACKER_XM, 1);
    for (size_t number = 1;; number++) {
        counting_allocator memory;
        counting_allocator_init(&memory);
        memory.refuse_number = number;
        bell_decoder_options options = bell_decoder_defaults();
        options.allocator = &memory.allocator;
        bell_decoder *decoder = NULL;
        const bell_result result =
            bell_decoder_open_bytes(file.bytes, file.byte_count, &options, &decoder, NULL);
        bell_decoder_close(decoder);
        assert_int_equal(memory.live_bytes, 0);
        if (result == BELL_OK)
            break;
        assert_result(result, BELL_ERROR_MEMORY);
    }
    free(file.bytes);
}

static void damage_anywhere_gives_an_error_or_a_song_that_seeks_true(void **state) {
    (void)state;
    random_source random = {4};
    uint32_t refused_count = 0;
    for (uint32_t round = 0; round < 80; round++) {
        const file_content content = short_module(round % TRACKER_COUNT, 1);
        for (int i = 0; i < 6; i++)
            content.bytes[bell_random_below(&random, i < 3 ? 100 : (uint32_t)content.byte_count)] =
                (uint8_t)bell_random_below(&random, 256);
        decoded *file = decode_content(content);
        refused_count += file->result != BELL_OK;
        if (file->result == BELL_OK)
            check_read(file->decoder, file->facts->frame_count / 8, file);
        else
            assert_true(file->error.message[0] && file->error.hint[0]);
        decoded_free(file);
    }
    assert_in_range(refused_count, 10, 70);
}

static void takes_may_be_modules(void **state) {
    const char *folder = *state;
    stage *scene = stage_open();
    const file_content file = short_module(TRACKER_S3M, 0);
    file_write(path_join(folder, "win_1.S3M").text, file.bytes, file.byte_count);
    assert_ok(bell_cue_declare(scene->engine, "win", NULL));
    bell_take_options options = bell_take_defaults();
    options.folder = folder;
    options.background = false;
    assert_ok(bell_takes_load(scene->engine, &options));
    assert_ok(bell_cue_play(scene->engine, "win", NULL, NULL));
    stage_run(scene, 3 * ROW_FRAMES);
    assert_at_least(stage_tone(scene, LEFT, 0, 3 * ROW_FRAMES, 8363.0 / CYCLE_FRAMES), 0.01);
    free(file.bytes);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tracker_plays_middle_c),
        cmocka_unit_test(the_length_is_exact_through_breaks_loops_and_tempos),
        cmocka_unit_test(the_restart_position_or_a_jump_back_is_the_loop),
        cmocka_unit_test(a_seek_gives_the_bits_of_a_straight_read),
        cmocka_unit_test(a_module_that_asks_for_chance_plays_alike_each_time),
        cmocka_unit_test(it_loops_alike_however_it_is_held_and_with_no_click),
        cmocka_unit_test(a_streams_voice_pays_for_the_file_and_for_each_player),
        cmocka_unit_test(a_module_with_no_signature_is_known_by_its_structure),
        cmocka_unit_test(a_module_that_is_cut_short_is_refused),
        cmocka_unit_test(a_module_that_all_but_never_ends_is_refused),
        cmocka_unit_test(headers_that_claim_gigabytes_are_refused),
        cmocka_unit_test(a_rarer_format_plays_and_is_held_to_the_same_size),
        cmocka_unit_test(a_module_that_takes_too_long_is_given_up),
        cmocka_unit_test(a_module_with_nothing_to_play_is_refused),
        cmocka_unit_test(a_seek_that_reads_nothing_can_still_be_cancelled),
        cmocka_unit_test(closing_an_engine_stops_a_long_module_that_is_loading),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(damage_anywhere_gives_an_error_or_a_song_that_seeks_true),
        temp_folder_test(takes_may_be_modules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
