// The format of version 2: that its tables cover the wire, and that it can be added to.
#include "edit.h"
#include "session.h"

#include "base/random.h"
#include "capture/layout.h"
#include "wire/slot.h"

#include <stdio.h>

#define STORED (TEST_DATA "/capture/version-2.bellcap")
#define STORED_MID_GAME (TEST_DATA "/capture/version-2-mid-game.bellcap")

// Command `index`, counting through the families. NULL past the last.
static const capture_layout *command_at(uint32_t index, wire_command *command) {
    for (uint8_t family = 0; bell_command_layout(family, 0); family++) {
        for (uint8_t operation = 0; bell_command_layout(family, operation); operation++) {
            *command = (wire_command){.family = family, .operation = operation};
            if (index-- == 0)
                return bell_command_layout(family, operation);
        }
    }
    return NULL;
}

// The first byte from `first` on that does not belong to exactly one row, or the struct's size.
static size_t first_stray_byte(const capture_layout *layout, size_t first) {
    uint8_t row_counts[CAPTURE_COMMAND_BYTES] = {0};
    for (const capture_field *field = layout->fields; field->type; field++) {
        const bool is_list = field->type == CAPTURE_LIST;
        const size_t byte_count = is_list ? field->most * field->item()->byte_count : field->byte_count;
        assert_at_most(field->offset + byte_count, CAPTURE_COMMAND_BYTES);
        for (size_t i = 0; i < byte_count; i++)
            row_counts[field->offset + i]++;
        for (size_t i = 0; is_list && i < sizeof(uint32_t); i++)
            row_counts[field->count_offset + i]++;
    }
    while (first < layout->byte_count && row_counts[first] == 1)
        first++;
    return first;
}

static void assert_names_differ(archive_namer *name_of) {
    for (uint32_t value = 0; value < ARCHIVE_MAX_CHOICES; value++)
        for (uint32_t other = 0; name_of(value) && other < value; other++)
            if (name_of(other))
                assert_string_not_equal(name_of(value), name_of(other));
}

static void assert_is_covered(const capture_layout *layout, size_t first) {
    const size_t stray = first_stray_byte(layout, first);
    if (stray < layout->byte_count)
        fail_msg(
            "byte %zu of \"%s\" needs one row in wire_tables.c. Make padding a member, with an UNUSED row.",
            stray, layout->name);
    for (const capture_field *field = layout->fields; field->type; field++) {
        assert_at_most(field->byte_count, field->type == CAPTURE_RAMP ? sizeof(ramp) : sizeof(uint64_t));
        for (const capture_field *other = layout->fields; field->name && other < field; other++)
            assert_string_not_equal(field->name, other->name ? other->name : "id");
        if (field->type == CAPTURE_CHOICE)
            assert_names_differ(field->name_of);
        if (field->type == CAPTURE_LIST)
            assert_is_covered(field->item(), 0);
    }
}

static void every_member_of_every_command_has_one_row(void **state) {
    (void)state;
    assert_is_covered(bell_config_layout(), 0);
    wire_command command;
    const capture_layout *layout;
    for (uint32_t index = 0; (layout = command_at(index, &command)); index++) {
        assert_is_covered(layout, sizeof command);
        for (uint32_t other = 0; other < index; other++)
            assert_string_not_equal(layout->name, command_at(other, &command)->name);
    }
}

static void a_member_without_a_row_is_found(void **state) {
    (void)state;
    capture_layout grown = *bell_command_layout(WIRE_SLOTS, WIRE_SEEK);
    grown.byte_count += 8;
    assert_int_equal(first_stray_byte(&grown, sizeof(wire_command)), sizeof(wire_seek));
}

static void fill_at_random(const capture_layout *layout, char *object, random_source *random) {
    for (const capture_field *field = layout->fields; field->type; field++) {
        uint64_t whole = bell_random_bits(random) >> bell_random_bits(random) % 64;
        const ramp line = {(float)(whole % 3), whole % 2 ? 0.25f : 0, (uint32_t)(whole % 2)};
        if (field->type == CAPTURE_CHOICE)
            for (whole %= 8; !field->name_of((uint32_t)whole);)
                whole = (whole + 1) % 8;
        else if (whole > field->most)
            whole %= field->most + 1;
        if (field->type == CAPTURE_LIST) {
            memcpy(object + field->count_offset, &whole, sizeof(uint32_t));
            for (size_t i = 0; i < whole; i++)
                fill_at_random(field->item(), object + field->offset + i * field->item()->byte_count, random);
        } else if (field->type != CAPTURE_UNUSED) {
            const bool is_float = field->type == CAPTURE_NUMBER || field->type == CAPTURE_RAMP;
            memcpy(object + field->offset, is_float ? (const void *)&line : &whole, field->byte_count);
        }
    }
}

static void every_command_comes_back_as_it_was_saved(void **state) {
    (void)state;
    random_source random = {3};
    static uint64_t saved[CAPTURE_COMMAND_BYTES / 8], loaded[CAPTURE_COMMAND_BYTES / 8], bytes[8192];
    wire_command head, *command = (wire_command *)saved;
    const capture_layout *layout;
    for (uint32_t round = 0; (layout = command_at(round / 20, &head)); round++) {
        memset(saved, 0, sizeof saved);
        memset(loaded, 0, sizeof loaded);
        *command = head;
        command->target = round;
        fill_at_random(layout, (char *)saved, &random);
        archive store = bell_archive_saver(NULL, 0);
        command->word_count = (uint16_t)(bell_command_bytes(bell_archive_struct(&store, layout, saved)) / 8);
        store = bell_archive_saver(bytes, sizeof bytes);
        bell_command_save(&store, command);
        store = bell_archive_loader(bytes, store.byte_count);
        assert_true(bell_command_load(&store, (wire_command *)loaded));
        assert_memory_equal(loaded, saved, sizeof saved);
        assert_null(bell_archive_next(&store));
    }
}

static const char *later_curve_name(uint32_t curve) {
    return curve == 7 ? "equal_power" : NULL;
}

// The stop of some later release, with its members reordered, resized, renumbered and added to.
static void a_struct_may_change_under_its_rows(void **state) {
    (void)state;
    struct later_stop {
        uint8_t curve;
        float tempo;
        uint64_t fade_frames;
        uint32_t frame;
    } later = {0};
    const capture_field fields[] = {
        {"curve", CAPTURE_CHOICE, offsetof(struct later_stop, curve), 1, .name_of = later_curve_name},
        {"tempo", CAPTURE_NUMBER, offsetof(struct later_stop, tempo), 4, .default_value = 1.5},
        {"fade_frames", CAPTURE_WHOLE, offsetof(struct later_stop, fade_frames), 8, .most = UINT64_MAX},
        {"frame", CAPTURE_WHOLE, offsetof(struct later_stop, frame), 4, .most = UINT32_MAX},
        {0}};
    wire_stop stop = {.frame = 70000, .fade_frames = 480, .curve = BELL_FADE_EQUAL_POWER};
    uint64_t bytes[32];
    archive store = bell_archive_saver(bytes, sizeof bytes);
    bell_archive_struct(&store, bell_command_layout(WIRE_SLOTS, WIRE_STOP), &stop);
    store = bell_archive_loader(bytes, store.byte_count);
    bell_archive_struct(&store, &(capture_layout){"stop", sizeof later, fields}, &later);
    bell_archive_leave(&store);
    assert_int_equal(store.fault, ARCHIVE_OK);
    assert_int_equal(later.curve, 7);
    assert_near(later.tempo, 1.5, 0);
    assert_int_equal(later.fade_frames, 480);
    assert_int_equal(later.frame, 70000);
}

// So that capture_test, which replays it from every tick, covers whatever is added.
static void the_session_has_every_command_resource_and_effect(void **state) {
    const test_path path = path_join(*state, "game.bellcap");
    stage_close(session_record(path.text, 0));
    const file_content file = file_read(path.text);
    wire_command command;
    const capture_layout *layout;
    for (uint32_t index = 0; (layout = command_at(index, &command)); index++) {
        char value_path[64];
        snprintf(value_path, sizeof value_path, "packet.%s", layout->name);
        if (!edit_find(file, value_path, &(size_t){0}))
            fail_msg("session.c never causes the command \"%s\"", layout->name);
    }
    for (uint32_t kind = 0; kind < ARCHIVE_MAX_CHOICES; kind++)
        if (bell_resource_kind_name(kind))
            assert_true(edit_holds_text(file, "resource.kind", bell_resource_kind_name(kind)));
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++)
        assert_int_equal(edit_holds_text(file, "resource.type", bell_effect_type_name(type)),
                         type != BELL_EFFECT_CUSTOM);
    free(file.bytes);
}

static float last_sample(file_content file) {
    const replayed out = replay_bytes(file);
    assert_string_equal(out.error.message, "");
    const float sample = out.samples[2 * out.info.frame_count - 1];
    free(out.samples);
    return sample;
}

// Each of these halves the sound: the voice's gain, the bus's volume, and an effect's gain as built.
static void a_value_that_a_file_lacks_takes_its_default(void **state) {
    const test_path path = path_join(*state, "game.bellcap");
    stage *scene = stage_open();
    bell_play_options play = bell_play_defaults();
    play.loop = true;
    play.gain = 0.5f;
    stage_play(scene, stage_constant(scene, 0.5f, 100), &play);
    assert_ok(bell_bus_set_volume(scene->engine, bell_master_bus, 0.5f, 0));
    bell_effect_options effect = bell_effect_defaults(BELL_EFFECT_GAIN);
    effect.gain = 0.5f;
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &effect, NULL));
    stage_run(scene, 4 * TICK);
    assert_ok(bell_capture_start(scene->engine, path.text, NULL));
    stage_run(scene, 4 * TICK);
    stage_close(scene);

    file_content file = file_read(path.text);
    assert_near(last_sample(file), 0.0625, 0);
    edit_remove(&file, "packet.start.gain");
    assert_near(last_sample(file), 0.125, 0);
    edit_remove(&file, "state.bus.volume");
    assert_near(last_sample(file), 0.25, 0);
    edit_remove(&file, "state.resource.parameters.gain");
    assert_near(last_sample(file), 0.25, 0);
    edit_remove(&file, "resource.parameters.gain");
    assert_near(last_sample(file), 0.5, 0);
    free(file.bytes);
}

static void the_order_of_values_does_not_matter(void **state) {
    (void)state;
    const char *const groups[] = {"config",    "label",      "resource.parameters", "packet.start",
                                  "state.bus", "state.slot", "state.resource",      "state"};
    file_content file = file_read(STORED_MID_GAME);
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        edit_reverse(&file, groups[i]);
    const replayed out = replay_bytes(file);
    assert_string_equal(out.error.message, "");
    assert_int_equal(out.info.matched_frames, SESSION_FRAMES - SESSION_MID_TICK * SESSION_TICK_FRAMES);
    free(out.samples);
    free(file.bytes);
}

static void what_a_newer_release_adds_is_refused_by_name(void **state) {
    (void)state;
    // Each with the value that it is given. If that is not empty, it is the value that is new.
    const char *const additions[][2] = {
        {"config.invented", ""},
        {"label.record", "invented"},
        {"label.invented", ""},
        {"check.invented", ""},
        {"end.reason", "invented"},
        {"resource.kind", "invented"},
        {"resource.type", "invented"},
        {"resource.parameters.invented", ""},
        {"packet.invented", ""},
        {"packet.start.invented", ""},
        {"packet.start.spread", "invented"},
        {"packet.arrange.member.invented", ""},
        {"state.invented", ""},
        {"state.bus.outlet.level.invented", ""},
        {"state.slot.invented", ""},
        {"state.slot.playhead", "invented"},
        {"state.resource.dsp.invented", ""},
    };
    for (size_t i = 0; i < sizeof additions / sizeof *additions; i++) {
        const char *path = additions[i][0], *text = additions[i][1];
        file_content file = file_read(STORED_MID_GAME);
        edit_set(&file, path, text, strlen(text) + 1);
        char reason[96];
        snprintf(reason, sizeof reason, "does not know \"%s%s%s\"",
                 strcmp(path, "label.record") == 0 ? "record" : path, *text ? "." : "", text);
        assert_replay_fails(replay_bytes(file), BELL_ERROR_UNSUPPORTED, reason);
        free(file.bytes);
    }
}

static void a_name_from_a_file_is_made_fit_to_print(void **state) {
    (void)state;
    char path[400] = "packet.a\033b";
    memset(path + strlen(path), 'c', 300);
    file_content file = file_read(STORED);
    edit_set(&file, path, "", 0);
    assert_replay_fails(replay_bytes(file), BELL_ERROR_UNSUPPORTED, "\"packet.a?bccc");
    free(file.bytes);
}

static void a_forged_value_is_refused_before_the_mixer_sees_it(void **state) {
    (void)state;
    const uint32_t not_a_number = 0x7FC00000;
    const struct {
        const char *path;
        uint64_t value;
        size_t byte_count;
        const char *reason; ///< NULL for the path.
    } lies[] = {
        {"config.rate", 7, 1, "header is damaged"},
        {"label.clip", 'a', 1, NULL},
        {"resource.parameters.gain", not_a_number, 4, "gain"},
        {"resource.parameters.gain", 0, 2, NULL},
        {"resource.channel_count", 9, 1, NULL},
        {"window.samples", 0, 3, "samples are missing"},
        {"window.frame_count", 3, 1, "samples are missing"},
        {"packet.start.id", WIRE_PAGE_SLOTS, 4, "slot is out of range"},
        {"packet.start.source", 1, 1, "source is missing"},
        {"packet.start.frame_count", UINT32_MAX, 4, NULL},
        {"packet.start.bus", (uint64_t)1 << 32, 8, NULL},
        {"packet.start.paused", 2, 1, NULL},
        {"packet.start.gain", 0, 8, NULL},
        {"packet.start.loop_end", 1 << 20, 4, "loop"},
        {"packet.start.x", not_a_number, 4, NULL},
        {"packet.arrange.member.fade_frames", UINT32_MAX, 4, NULL},
        {"packet.bus_set.id", UINT32_MAX, 4, "bus is missing"},
        {"packet.bus_set", 'a' | 9 << 16, 3, NULL},
        {"packet.unbind.id", 0, 0, "not bound"},
        {"state.bus.was_sounding", 2, 1, NULL},
        {"state.bus_order", 0, 8, NULL},
        {"state.slot.route.bus", 0, 0, NULL},
        {"state.slot.fading_count", 5, 1, NULL},
    };
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        file_content file = file_read(STORED_MID_GAME);
        edit_set(&file, lies[i].path, &lies[i].value, lies[i].byte_count);
        assert_replay_fails(replay_bytes(file), BELL_ERROR_FORMAT,
                            lies[i].reason ? lies[i].reason : lies[i].path);
        free(file.bytes);
    }
}

static void a_list_that_is_too_long_is_refused(void **state) {
    (void)state;
    uint64_t bytes[32], command[CAPTURE_COMMAND_BYTES / 8];
    archive store = bell_archive_saver(bytes, sizeof bytes);
    bell_archive_enter(&store, "route");
    for (int i = 0; i < BELL_MAX_ROUTES + 2; i++)
        bell_archive_bytes(&store, "route", NULL, 0);
    bell_archive_leave(&store);
    store = bell_archive_loader(bytes, store.byte_count);
    assert_false(bell_command_load(&store, (wire_command *)command));
    assert_int_equal(store.fault, ARCHIVE_INVALID);
    assert_string_equal(store.fault_path, "route.route");
}

// The room for a state is set aside before its names are counted, and a record's room is fixed.
static void the_longest_chains_the_most_sends_and_a_long_packet_fit(void **state) {
    const test_path path = path_join(*state, "game.bellcap");
    stage *scene = stage_open();
    const bell_effect_options effect = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    for (int i = 0; i < BELL_MAX_EFFECTS; i++)
        assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &effect, NULL));
    for (int i = 0; i < BELL_MAX_SENDS; i++) {
        bell_bus to;
        assert_ok(
            bell_bus_create(scene->engine, (char[]){'a' + i / 8, 'a' + i % 8, 0}, bell_master_bus, &to));
        assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, to, 0.01f, false, 1));
    }
    assert_ok(bell_set_voice_budget(scene->engine, 2000));
    const bell_clip clip = stage_noise(scene, 1, 1000);
    for (int i = 0; i < 2000; i++)
        stage_loop(scene, clip);
    stage_run(scene, TICK);
    assert_ok(bell_capture_start(scene->engine, path.text, NULL));
    stage_run(scene, TICK);
    assert_ok(bell_capture_stop(scene->engine));
    const file_content file = file_read(path.text);
    uint32_t packet_count = 0;
    for (capture_record *record = NULL; (record = next_record(file, record));) {
        archive store = bell_archive_loader(record + 1, (size_t)record->byte_count);
        packet_count += bell_archive_record(&store, RECORD_UNNAMED) == RECORD_PACKET;
    }
    assert_at_least(packet_count, 2);
    free(file.bytes);
    const file_content unread = file_read(path.text);
    assert_int_equal(assert_replays_as(unread, scene).info.matched_frames, TICK);
    free(unread.bytes);
    stage_close(scene);
}

// A game at the limit removes a bus and makes another, so the mixer has one more while the old one fades.
static void the_most_buses_fit_beside_one_that_is_leaving(void **state) {
    const test_path path = path_join(*state, "game.bellcap");
    stage *scene = stage_open();
    bell_bus bus;
    for (int i = 5; i < BELL_MAX_BUSES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        assert_ok(bell_bus_create(scene->engine, name, bell_sfx_bus, &bus));
    }
    stage_run(scene, TICK);
    assert_ok(bell_capture_start(scene->engine, path.text, NULL));
    stage_run(scene, TICK);
    assert_ok(bell_bus_remove(scene->engine, bus));
    assert_ok(bell_bus_create(scene->engine, "last", bell_sfx_bus, &bus));
    stage_run(scene, 8 * TICK);
    assert_ok(bell_capture_stop(scene->engine));
    file_content file = file_read(path.text);
    assert_replays_as(file, scene);
    free(file.bytes);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_of_every_command_has_one_row),
        cmocka_unit_test(a_member_without_a_row_is_found),
        cmocka_unit_test(every_command_comes_back_as_it_was_saved),
        cmocka_unit_test(a_struct_may_change_under_its_rows),
        temp_folder_test(the_session_has_every_command_resource_and_effect),
        temp_folder_test(a_value_that_a_file_lacks_takes_its_default),
        cmocka_unit_test(the_order_of_values_does_not_matter),
        cmocka_unit_test(what_a_newer_release_adds_is_refused_by_name),
        cmocka_unit_test(a_name_from_a_file_is_made_fit_to_print),
        cmocka_unit_test(a_forged_value_is_refused_before_the_mixer_sees_it),
        cmocka_unit_test(a_list_that_is_too_long_is_refused),
        temp_folder_test(the_longest_chains_the_most_sends_and_a_long_packet_fit),
        temp_folder_test(the_most_buses_fit_beside_one_that_is_leaving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
