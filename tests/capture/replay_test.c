// Replaying the stored capture: whole, cut short, damaged and forged, and through the command.
// Needs: JSON
#include "rig.h"
#include "session.h"

#include "support/program.h"
#include "wire/bus.h"
#include "wire/effect.h"
#include "wire/slot.h"
#include "wire/tap.h"

#include <jansson.h>

#define STORED (TEST_DATA "/capture/version-1.bellcap")
#define STORED_MID_GAME (TEST_DATA "/capture/version-1-mid-game.bellcap")

static void assert_matches_on_every_instruction_set(const char *path, uint32_t frame_count) {
    const file_content file = file_read(path);
    bell_replay_options options = bell_replay_defaults();
    for (; bell_isa_name(options.isa); options.isa++) {
        if (!bell_isa_is_available(options.isa))
            continue;
        const replayed out = replay_with(file, options, 1 + 77 * options.isa, 0);
        assert_string_equal(out.error.message, "");
        assert_string_equal(out.warning, "");
        assert_int_equal(out.info.frame_count, frame_count);
        assert_int_equal(out.info.matched_frames, frame_count);
        free(out.samples);
    }
    free(file.bytes);
}

// Users keep captures. If this fails, see "Versions" in docs/capture.md.
static void the_stored_captures_give_their_own_hashes_on_every_instruction_set(void **state) {
    (void)state;
    assert_matches_on_every_instruction_set(STORED, SESSION_FRAMES);
    assert_matches_on_every_instruction_set(STORED_MID_GAME,
                                            SESSION_FRAMES - SESSION_MID_TICK * SESSION_TICK_FRAMES);
}

static void the_stored_capture_has_every_record_command_block_and_effect(void **state) {
    (void)state;
    const file_content file = file_read(STORED);
    uint32_t records = 0, blocks = 0, effects = 0, operations[WIRE_TAPS + 1] = {0}, type_count = 0;
    for (capture_record *record = NULL; (record = next_record(file, record));) {
        const capture_resource *block = (const capture_resource *)(record + 1);
        records |= 1U << record->kind;
        blocks |= record->kind == RECORD_RESOURCE ? 1U << block->kind : 0;
        if (record->kind == RECORD_RESOURCE && block->kind == RESOURCE_EFFECT)
            effects |= 1U << ((const capture_effect *)(block + 1))->type;
        for (const wire_command *command = NULL;
             record->kind == RECORD_PACKET &&
             (command = bell_packet_next((wire_packet *)(record + 1), command));)
            operations[command->family] |= 1U << command->operation;
    }
    while (bell_effect_type_name(type_count))
        type_count++;
    assert_int_equal(effects, (1U << type_count) - 1);
    assert_int_equal(records, (2U << RECORD_STATE) - 2);
    assert_int_equal(blocks, (2U << RESOURCE_BUS_OUTPUT) - 2);
    const int last[] = {WIRE_UNBIND, WIRE_RESAMPLE, WIRE_BUS_SORT, WIRE_EFFECT_SET, WIRE_TAP_SEEN};
    for (int family = 0; family <= WIRE_TAPS; family++)
        assert_int_equal(operations[family], (2U << last[family]) - 1);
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
    (void)state;
    const file_content file = file_read(STORED);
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
    (void)state;
    const file_content file = file_read(STORED_MID_GAME);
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
    (void)state;
    const file_content file = file_read(STORED);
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

static void assert_fails(replayed out, bell_result code, const char *reason) {
    assert_result(out.result, code);
    assert_contains(out.error.message, "game.bellcap: ");
    assert_contains(out.error.message, reason);
    free(out.samples);
}

static void other_files_newer_versions_and_big_needs_are_refused(void **state) {
    (void)state;
    const file_content file = file_read(STORED);
    bell_replay_options options = bell_replay_defaults();
    options.max_bytes = 300000;
    assert_fails(replay_with(file, options, 1000, 0), BELL_ERROR_LIMIT, "budget");
    capture_header *header = (capture_header *)file.bytes;
    header->config.rate++;
    assert_fails(replay_bytes(file), BELL_ERROR_FORMAT, "header is damaged");
    header->version = 2;
    assert_fails(replay_bytes(file), BELL_ERROR_UNSUPPORTED, "has version 2");
    header->magic[0] = 'R';
    assert_fails(replay_bytes(file), BELL_ERROR_FORMAT, "not a capture");
    free(file.bytes);
}

typedef struct forgery {
    wire_family family;
    int operation;
    size_t offset; ///< In the first such command, of four bytes that get `value`.
    uint32_t value;
    const char *reason;
} forgery;

static void forge(file_content file, const forgery *lie) {
    for (capture_record *record = NULL; (record = next_record(file, record));) {
        for (const wire_command *command = NULL;
             record->kind == RECORD_PACKET &&
             (command = bell_packet_next((wire_packet *)(record + 1), command));) {
            if (command->family == lie->family && command->operation == lie->operation) {
                memcpy((char *)command + lie->offset, &lie->value, sizeof lie->value);
                record->checksum = bell_record_checksum(record);
                return;
            }
        }
    }
}

static void a_forged_command_is_refused_before_the_mixer_sees_it(void **state) {
    (void)state;
    const size_t target = offsetof(wire_command, target);
    const uint32_t not_a_number = 0x7FC00000;
    const forgery lies[] = {
        {WIRE_SLOTS, WIRE_START, 0, WIRE_SLOTS | WIRE_START << 8 | 1 << 16, "length is wrong"},
        {WIRE_SLOTS, WIRE_START, 0, WIRE_SLOTS | 99 << 8 | 1 << 16, "unknown"},
        {WIRE_SLOTS, WIRE_START, target, WIRE_PAGE_SLOTS, "slot is out of range"},
        {WIRE_SLOTS, WIRE_START, offsetof(wire_start, source_resource), 1, "source is missing"},
        {WIRE_SLOTS, WIRE_START, offsetof(wire_start, frame_count), UINT32_MAX, "format is out of range"},
        {WIRE_SLOTS, WIRE_START, offsetof(wire_start, motion.loop.end), 1 << 20, "loop"},
        {WIRE_SLOTS, WIRE_SET, target, 31, "not in use"},
        {WIRE_SLOTS, WIRE_SET, offsetof(wire_set, value), MOTION_VALUE_COUNT, "out of range"},
        {WIRE_SLOTS, WIRE_PLACE, offsetof(wire_place, placement.direction), not_a_number, "placement"},
        {WIRE_SLOTS, WIRE_ROUTE, offsetof(wire_route, route_count), 6, "too many routes"},
        {WIRE_SLOTS, WIRE_INSERT, offsetof(wire_insert, chain_channel_count), 9, "channel count"},
        {WIRE_BUSES, WIRE_BUS_SET, target, UINT32_MAX, "bus is missing"},
        {WIRE_BUSES, WIRE_BUS_SET, offsetof(wire_bus_set, which), BUS_VALUE_COUNT, "out of range"},
        {WIRE_EFFECTS, WIRE_ARRANGE, offsetof(wire_arrange, member_count), 100, "length is wrong"},
        {WIRE_EFFECTS, WIRE_EFFECT_SET, offsetof(wire_effect_set, parameter), 30, "out of range"},
        {WIRE_RESOURCES, WIRE_UNBIND, target, 0, "not bound"},
    };
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        const file_content file = file_read(STORED);
        forge(file, &lies[i]);
        assert_fails(replay_bytes(file), BELL_ERROR_FORMAT, lies[i].reason);
        free(file.bytes);
    }
}

// The fuzzer tries every word. These are the first bus's flag, and the last word of all.
static void a_forged_or_shortened_state_is_refused(void **state) {
    (void)state;
    for (int is_shortened = 0; is_shortened < 2; is_shortened++) {
        file_content file = file_read(STORED_MID_GAME);
        capture_record *record = NULL;
        while ((record = next_record(file, record))->kind != RECORD_STATE)
            continue;
        if (is_shortened)
            record->byte_count -= 2;
        else
            *(uint32_t *)(record + 1) = 2;
        record->checksum = bell_record_checksum(record);
        assert_fails(replay_bytes(file), BELL_ERROR_FORMAT, "the mixer's state");
        free(file.bytes);
    }
}

static void a_block_that_is_unbound_while_in_use_stays_for_the_mixer(void **state) {
    (void)state;
    const file_content file = file_read(STORED);
    uint32_t page = 0;
    for (capture_record *record = NULL; (record = next_record(file, record));)
        if (record->kind == RECORD_RESOURCE && ((capture_resource *)(record + 1))->kind == RESOURCE_SLOT_PAGE)
            page = ((capture_resource *)(record + 1))->id;
    forge(file, &(forgery){WIRE_RESOURCES, WIRE_UNBIND, offsetof(wire_command, target), page, NULL});
    const replayed out = replay_bytes(file);
    assert_int_equal(out.info.matched_frames, SESSION_FRAMES);
    free(out.samples);
    free(file.bytes);
}

static void each_refused_allocation_is_an_error_and_no_leak(void **state) {
    (void)state;
    const file_content file = file_read(STORED);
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
    const file_content file = file_read(STORED);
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

    forge(file, &(forgery){WIRE_RESOURCES, WIRE_UNBIND, offsetof(wire_command, target), 0, NULL});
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
        cmocka_unit_test(the_stored_captures_give_their_own_hashes_on_every_instruction_set),
        cmocka_unit_test(the_stored_capture_has_every_record_command_block_and_effect),
        cmocka_unit_test(it_lists_what_played_when),
        cmocka_unit_test(what_played_at_the_start_is_listed_from_there),
        cmocka_unit_test(a_file_that_is_cut_or_damaged_replays_up_to_there),
        cmocka_unit_test(other_files_newer_versions_and_big_needs_are_refused),
        cmocka_unit_test(a_forged_command_is_refused_before_the_mixer_sees_it),
        cmocka_unit_test(a_forged_or_shortened_state_is_refused),
        cmocka_unit_test(a_block_that_is_unbound_while_in_use_stays_for_the_mixer),
        cmocka_unit_test(each_refused_allocation_is_an_error_and_no_leak),
        temp_folder_test(the_command_writes_the_sound_and_the_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
