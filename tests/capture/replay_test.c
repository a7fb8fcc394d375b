// Replaying the stored capture: whole, cut short, damaged and forged, and through the command.
// Needs: JSON
#include "edit.h"
#include "session.h"

#include "support/program.h"

#include <jansson.h>

#define CAPTURE(name) (TEST_DATA "/capture/" name ".bellcap")
#define STORED CAPTURE("version-2")

/// Each version's captures hold the same games.
typedef struct stored_version {
    uint32_t number;
    const char *whole, *mid_game, *binaural, *mono, *surround;
} stored_version;

#define FILES_OF(version)                                                                                    \
    CAPTURE(version), CAPTURE(version "-mid-game"), CAPTURE(version "-binaural"), CAPTURE(version "-mono"),  \
        CAPTURE(version "-surround")

static const stored_version versions[] = {{1, FILES_OF("version-1")}, {2, FILES_OF("version-2")}};

#define each_version_test(test)                                                                              \
    {#test " (1)", test, NULL, NULL, (void *)&versions[0]}, {                                                \
#test " (2)", test, NULL, NULL, (void *)&versions[1]                                                 \
    }

static void assert_matches_on_every_instruction_set(const char *path, uint32_t version,
                                                    uint32_t frame_count) {
    const file_content file = file_read(path);
    bell_replay_options options = bell_replay_defaults();
    for (; bell_isa_name(options.isa); options.isa++) {
        if (!bell_isa_is_available(options.isa))
            continue;
        const replayed out = replay_with(file, options, 1 + 77 * options.isa, 0);
        assert_string_equal(out.error.message, "");
        assert_string_equal(out.warning, "");
        assert_int_equal(out.info.version, version);
        assert_int_equal(out.info.frame_count, frame_count);
        assert_int_equal(out.info.matched_frames, frame_count);
        free(out.samples);
    }
    free(file.bytes);
}

// Users keep captures. If this fails, see "Changing the engine" in docs/reference/capture.md.
static void the_stored_captures_give_their_own_hashes_on_every_instruction_set(void **state) {
    const stored_version *stored = *state;
    assert_matches_on_every_instruction_set(stored->whole, stored->number, SESSION_FRAMES);
    assert_matches_on_every_instruction_set(stored->mid_game, stored->number,
                                            SESSION_FRAMES - SESSION_MID_TICK * SESSION_TICK_FRAMES);
    assert_matches_on_every_instruction_set(stored->binaural, stored->number, 6144);
    assert_matches_on_every_instruction_set(stored->mono, stored->number, 6144);
}

// It cannot match the hashes inside it. This is the hash of its replay by release 0.1.0.
static void a_stored_capture_that_lacks_tails_and_ended_early_keeps_its_sound(void **state) {
    const stored_version *stored = *state;
    const file_content file = file_read(stored->surround);
    const replayed out = replay_bytes(file);
    assert_ok(out.result);
    assert_true(out.info.lacks_tails);
    assert_contains(out.warning, "max_file_bytes");
    assert_int_equal(out.info.frame_count * out.info.channel_count, 3072 * 6);
    assert_int_equal(bell_capture_hash(0, out.samples, sizeof(float) * 3072 * 6), 0xE2A73C57EA2A850D);
    free(out.samples);
    free(file.bytes);
}

static const bell_replay_play *find_play(const replayed *out, const char *names, uint32_t skipped) {
    for (uint32_t i = 0; i < out->play_count; i++)
        if (strstr(out->plays[i].names, names) && skipped-- == 0)
            return &out->plays[i].play;
    fail_msg("nothing played as %s", names);
    abort();
}

static void it_lists_what_played_when(void **state) {
    const stored_version *stored = *state;
    const file_content file = file_read(stored->whole);
    const replayed out = replay_bytes(file);
    assert_int_equal(out.play_count, 6);
    const bell_replay_play *jump = find_play(&out, "/jump//ui", 0),
                           *music = find_play(&out, "theme//music/music", 0);
    assert_int_equal(jump->start_frame, SESSION_JUMP_FRAME);
    assert_between(jump->end_frame - SESSION_JUMP_FRAME, 800, 800 + BELL_BLOCK_FRAMES);
    assert_false(jump->is_unfinished);
    assert_true(music->start_frame == 0 && music->end_frame == SESSION_FRAMES && music->is_unfinished);
    assert_int_equal(find_play(&out, "buzz///cave", 0)->end_frame, 15 * SESSION_TICK_FRAMES + 160);
    assert_int_equal(find_play(&out, "chat///sfx", 0)->start_frame, 2 * SESSION_TICK_FRAMES);
    // The wind was virtual for a while.
    const bell_replay_play *before = find_play(&out, "buzz///sfx", 0),
                           *after = find_play(&out, "buzz///sfx", 1);
    assert_int_equal(before->voice.id, after->voice.id);
    assert_between(before->end_frame, 10 * SESSION_TICK_FRAMES, 13 * SESSION_TICK_FRAMES);
    assert_int_equal(after->start_frame, 15 * SESSION_TICK_FRAMES);
    free(out.samples);
    free(file.bytes);
}

static void what_played_at_the_start_is_listed_from_there(void **state) {
    const stored_version *stored = *state;
    const file_content file = file_read(stored->mid_game);
    const replayed out = replay_bytes(file);
    const bell_replay_play *cave = find_play(&out, "buzz///cave", 0);
    assert_int_equal(cave->start_frame, 0);
    assert_int_equal(cave->end_frame, (15 - SESSION_MID_TICK) * SESSION_TICK_FRAMES + 160);
    assert_true(find_play(&out, "theme//music/music", 0)->is_unfinished);
    free(out.samples);
    free(file.bytes);
}

// The frame of the last record that ends by a byte.
static uint64_t frames_before(file_content file, size_t byte_count) {
    uint64_t frame = 0;
    for (capture_record *record = NULL; (record = next_record(file, record));)
        if ((size_t)((uint8_t *)record - file.bytes) + bell_record_bytes(record->byte_count) <= byte_count)
            frame = record->frame;
    return frame;
}

static void assert_ends_at(file_content file, uint64_t frame_count, const replayed *whole) {
    const replayed out = replay_bytes(file);
    assert_ok(out.result);
    assert_int_equal(out.info.frame_count, frame_count);
    assert_contains(out.warning, "and ends there");
    assert_memory_equal(out.samples, whole->samples, 2 * sizeof(float) * frame_count);
    free(out.samples);
}

static void a_file_that_is_cut_or_damaged_replays_up_to_there(void **state) {
    const stored_version *stored = *state;
    const file_content file = file_read(stored->whole);
    const replayed whole = replay_bytes(file);
    const size_t early[] = {0, 5, 10, sizeof(capture_header) - 1, sizeof(capture_header), 90, 20000};
    for (size_t i = 0; i < sizeof early / sizeof *early; i++)
        assert_ends_at((file_content){file.bytes, early[i]}, 0, &whole);
    for (size_t back = 1; back < 12000; back += 1 + back / 2) {
        const size_t at = file.byte_count - back;
        const uint64_t frame_count = frames_before(file, at);
        assert_ends_at((file_content){file.bytes, at}, frame_count, &whole);
        file.bytes[at] ^= 0x10;
        assert_ends_at(file, frame_count, &whole);
        file.bytes[at] ^= 0x10;
    }
    free(whole.samples);
    free(file.bytes);
}

static void other_files_newer_versions_and_big_needs_are_refused(void **state) {
    const stored_version *stored = *state;
    const file_content file = file_read(stored->whole);
    bell_replay_options options = bell_replay_defaults();
    options.max_bytes = 300000;
    assert_replay_fails(replay_with(file, options, 1000, 0), BELL_ERROR_LIMIT, "budget");
    capture_header *header = (capture_header *)file.bytes;
    file.bytes[stored->number == 1 ? 16 : 120]++; // In the mixer's configuration.
    assert_replay_fails(replay_bytes(file), BELL_ERROR_FORMAT, "header is damaged");
    header->version = 3;
    assert_replay_fails(replay_bytes(file), BELL_ERROR_UNSUPPORTED, "has version 3");
    header->magic[0] = 'R';
    assert_replay_fails(replay_bytes(file), BELL_ERROR_FORMAT, "not a capture");
    free(file.bytes);
}

typedef struct forgery {
    uint16_t command; ///< Its family, and 256 times its operation.
    uint16_t offset;  ///< In the first such command, of four bytes that get `value`.
    uint32_t value;
    const char *reason;
} forgery;

// A packet is a record of kind 3. Its commands follow 16 bytes, and each has its length in eights at byte 2.
static void forge_version_1(file_content file, const forgery *lie) {
    for (capture_record *record = NULL; (record = next_record(file, record));) {
        uint16_t *payload = (uint16_t *)(record + 1);
        for (size_t at = 8; record->kind == 3 && 2 * at < record->byte_count;
             at += 4 * (size_t)payload[at + 1]) {
            if (payload[at] == lie->command) {
                memcpy((char *)&payload[at] + lie->offset, &lie->value, sizeof lie->value);
                record->checksum = bell_record_checksum(record);
                return;
            }
        }
    }
}

static void a_forged_command_of_version_1_is_refused_before_the_mixer_sees_it(void **state) {
    (void)state;
    enum {
        UNBIND = 0x100,
        START = 0x201,
        SET = 0x401,
        PLACE = 0x501,
        ROUTE = 0x601,
        INSERT = 0xC01,
        BUS_SET = 0x102,
        ARRANGE = 0x003,
        EFFECT_SET = 0x103
    };
    const char *const malformed = "the packet has the wrong length, or a number that version 1 does not have";
    const forgery lies[] = {
        {START, 0, START | 1 << 16, malformed},
        {START, 0, 0x6301 | 1 << 16, malformed},
        {START, 4, 32, "slot is out of range"},
        {START, 152, 1, "source is missing"},
        {START, 156, UINT32_MAX, "packet.start.frame_count"},
        {START, 36, 1 << 20, "loop"},
        {SET, 4, 31, "not in use"},
        {SET, 24, 4, malformed},
        {PLACE, 12, 0x7FC00000, "packet.place.x"},
        {ROUTE, 12, 6, malformed},
        {INSERT, 12, 9, "packet.insert.channel_count"},
        {BUS_SET, 4, UINT32_MAX, "bus is missing"},
        {BUS_SET, 28, 5, malformed},
        {ARRANGE, 20, 100, malformed},
        {EFFECT_SET, 28, 30, malformed},
        {UNBIND, 4, 0, "not bound"},
    };
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        const file_content file = file_read(versions[0].whole);
        forge_version_1(file, &lies[i]);
        assert_replay_fails(replay_bytes(file), BELL_ERROR_FORMAT, lies[i].reason);
        free(file.bytes);
    }
}

// The fuzzer tries every word. These are the first bus's flag, and the last word of all.
static void a_forged_or_shortened_state_of_version_1_is_refused(void **state) {
    (void)state;
    for (int is_shortened = 0; is_shortened < 2; is_shortened++) {
        file_content file = file_read(versions[0].mid_game);
        capture_record *record = NULL;
        while ((record = next_record(file, record))->kind != 9)
            continue;
        if (is_shortened)
            record->byte_count -= 2;
        else
            *(uint32_t *)(record + 1) = 2;
        record->checksum = bell_record_checksum(record);
        assert_replay_fails(replay_bytes(file), BELL_ERROR_FORMAT,
                            is_shortened ? "the state has the wrong length" : "state.bus.was_sounding");
        free(file.bytes);
    }
}

static void a_resource_that_is_unbound_while_in_use_stays_for_the_mixer(void **state) {
    (void)state;
    file_content file = file_read(STORED);
    size_t byte_count;
    const uint8_t *page = edit_find(file, "packet.add_page.id", &byte_count);
    assert_int_equal(byte_count, 1);
    edit_set(&file, "packet.unbind", (uint8_t[]){'i', 'd', 0, 1, *page}, 5);
    const replayed out = replay_bytes(file);
    assert_int_equal(out.info.matched_frames, SESSION_FRAMES);
    free(out.samples);
    free(file.bytes);
}

static void each_refused_allocation_is_an_error_and_no_leak(void **state) {
    const stored_version *stored = *state;
    const file_content file = file_read(stored->whole);
    bell_result result = BELL_ERROR_MEMORY;
    size_t number = 0;
    while (result == BELL_ERROR_MEMORY) {
        const replayed out = replay_with(file, bell_replay_defaults(), 1000, ++number);
        result = out.result;
        free(out.samples);
    }
    assert_ok(result);
    assert_at_least(number, 50);
    free(file.bytes);
}

static void the_command_writes_the_sound_and_the_list(void **state) {
    const test_path wav = path_join(*state, "out.wav"), cut = path_join(*state, "cut.bellcap");
    file_content file = file_read(STORED);
    const replayed whole = replay_bytes(file);
    program_result run = run_bellcote("replay", STORED, "-o", wav.text, "--isa", "scalar", "--json");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.errors, "own effects cannot be replayed");
    json_t *root = json_loads(run.output, 0, NULL), *jump = json_array_get(json_object_get(root, "plays"), 4);
    assert_true(json_is_true(json_object_get(root, "matched")));
    assert_string_equal(json_string_value(json_object_get(jump, "cue")), "jump");
    assert_near(json_number_value(json_object_get(jump, "start")), 0.125, 0);
    json_decref(root);
    const file_content written = file_read(wav.text);
    const size_t sample_bytes = 2 * sizeof(float) * SESSION_FRAMES;
    assert_memory_equal(written.bytes + written.byte_count - sample_bytes, whole.samples, sample_bytes);

    assert_int_equal(run_bellcote("replay", STORED, "-o", "/dev/stdout").output_bytes, written.byte_count);

    file_write(cut.text, file.bytes, file.byte_count - 100);
    run = run_bellcote("replay", cut.text, "-o", wav.text);
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.errors, "cut short");
    assert_contains(run.output, "theme");

    edit_set(&file, "packet.unbind.id", "", 0);
    file_write(cut.text, file.bytes, file.byte_count);
    assert_int_equal(run_bellcote("replay", cut.text, "-o", path_join(*state, "no.wav").text).exit_code, 1);
    assert_int_equal(folder_entry_count(*state), 2);
    assert_int_equal(run_bellcote("replay", STORED, "-o", wav.text, "--isa", "mmx").exit_code, 2);
    free(written.bytes);
    free(whole.samples);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        each_version_test(the_stored_captures_give_their_own_hashes_on_every_instruction_set),
        each_version_test(a_stored_capture_that_lacks_tails_and_ended_early_keeps_its_sound),
        each_version_test(it_lists_what_played_when),
        each_version_test(what_played_at_the_start_is_listed_from_there),
        each_version_test(a_file_that_is_cut_or_damaged_replays_up_to_there),
        each_version_test(other_files_newer_versions_and_big_needs_are_refused),
        cmocka_unit_test(a_forged_command_of_version_1_is_refused_before_the_mixer_sees_it),
        cmocka_unit_test(a_forged_or_shortened_state_of_version_1_is_refused),
        cmocka_unit_test(a_resource_that_is_unbound_while_in_use_stays_for_the_mixer),
        each_version_test(each_refused_allocation_is_an_error_and_no_leak),
        temp_folder_test(the_command_writes_the_sound_and_the_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
