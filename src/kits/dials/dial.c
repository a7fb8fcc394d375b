// Declares dials with their drives.
#include "kits/dials/dial.h"

#include "kits/music/music.h"
#include "options/tables.h"

#include <string.h>

void bell_dial_options_init(bell_dial_options *options, size_t size) {
    bell_options_fill(&bell_dial_table, options, size);
}

static bell_result open_dials(bell_engine *engine, void *state) {
    ((dial_state *)state)->time_seconds = bell_get_time(engine);
    return bell_kit_follow_updates(engine, bell_dials_update, bell_dials_update, state);
}

static void close_dials(bell_engine *engine, void *state) {
    dial_state *dials = state;
    bell_unsubscribe(engine, BELL_EVENT_UPDATE, bell_dials_update, state);
    bell_unsubscribe(engine, BELL_EVENT_RANKED, bell_dials_update, state);
    for (uint32_t i = 0; i < dials->dials.count; i++)
        bell_dial_free(engine, dials->dials.items[i].item, 0);
    bell_dials_free_retired(engine, dials, 0);
    bell_name_map_free(engine, &dials->dials);
    bell_free(bell_get_allocator(engine), dials->bindings.items);
    bell_free(bell_get_allocator(engine), dials->voices.items);
}

static const bell_kit dial_kit = {sizeof dial_kit, sizeof(dial_state), open_dials, close_dials};

static bell_result attach(bell_engine *engine, dial_state **dials) {
    void *state = NULL;
    const bell_result result = bell_kit_attach(engine, &dial_kit, &state);
    *dials = state;
    return result;
}

static bell_result check_curve(bell_engine *engine, const bell_drive *drive) {
    const bell_parameter_info *info = bell_parameter_describe(drive->parameter);
    const curve_view line = bell_drive_curve(drive);
    switch (drive->kind) {
    case BELL_DRIVE_CUE_RATE:
    case BELL_DRIVE_KEY_RATE:
        return bell_curve_check(&line, RATE_RANGE, bell_kit_error(engine));
    case BELL_DRIVE_EFFECT:
        return bell_curve_check(&line, info->low, info->high, bell_kit_error(engine));
    case BELL_DRIVE_SNAPSHOT:
        return bell_curve_check(&line, UNIT_RANGE, bell_kit_error(engine));
    default:
        return bell_curve_check(&line, GAIN_RANGE, bell_kit_error(engine));
    }
}

bell_result bell_drive_check(bell_engine *engine, const bell_drive *drive) {
    BELL_TRY(bell_check_range(bell_kit_error(engine), "kind", drive->kind, 0, BELL_DRIVE_SEND));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "target", drive->target));
    if (drive->kind == BELL_DRIVE_STEM) {
        BELL_TRY(bell_music_check_name(engine, "target", drive->target));
        BELL_TRY(bell_music_check_name(engine, "part", drive->part));
    } else if (drive->kind == BELL_DRIVE_SEND) {
        BELL_TRY(bell_check_name(bell_kit_error(engine), "part", drive->part));
    } else if (drive->kind == BELL_DRIVE_EFFECT) {
        const bell_parameter_info *info = bell_parameter_describe(drive->parameter);
        BELL_TRY(bell_check_name(bell_kit_error(engine), "part", drive->part));
        if (!info || !info->ramps)
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, NULL,
                             "the parameter \"%s\" is not one that ramps", info ? info->name : "?");
    }
    return check_curve(engine, drive);
}

static bell_snapshot_value setting_of(const bell_drive *drive) {
    static const bell_setting settings[] = {
        [BELL_DRIVE_BUS_VOLUME] = BELL_SETTING_VOLUME, [BELL_DRIVE_BUS_TRIM] = BELL_SETTING_TRIM,
        [BELL_DRIVE_BUS_WET] = BELL_SETTING_WET,       [BELL_DRIVE_BUS_DRY] = BELL_SETTING_DRY,
        [BELL_DRIVE_SEND] = BELL_SETTING_SEND,         [BELL_DRIVE_EFFECT] = BELL_SETTING_EFFECT,
        [BELL_DRIVE_SNAPSHOT] = BELL_SETTING_WEIGHT,
    };
    const char *target = drive->kind == BELL_DRIVE_SNAPSHOT ? drive->target : drive->part;
    return (bell_snapshot_value){drive->target, target, settings[drive->kind], drive->parameter, 0};
}

// Checks that a drive's target exists, and gives a setting its override.
static bell_result connect_drive(bell_engine *engine, const driving_dial *dial, dial_drive *drive) {
    const bell_drive *given = &drive->given;
    if (given->kind == BELL_DRIVE_CUE_GAIN || given->kind == BELL_DRIVE_CUE_RATE)
        return bell_cue_get_info(engine, given->target, &(bell_cue_info){.size = sizeof(bell_cue_info)});
    if (bell_drive_scales_voices(given))
        return BELL_OK;
    const bell_snapshot_value setting = setting_of(given);
    return bell_kit_add_override(engine, dial->name, &setting, &drive->override);
}

static bell_result blame_drive(bell_engine *engine, uint32_t index, bell_result result) {
    bell_error *error = bell_kit_error(engine);
    return result == BELL_OK ? result
                             : BELL_FAIL(error, result, error->hint, "drive %u: %s", index, error->message);
}

static bell_result check_options(bell_engine *engine, const bell_dial_options *options) {
    BELL_TRY(bell_options_check(&bell_dial_table, options, bell_kit_error(engine)));
    BELL_TRY(
        bell_check_range(bell_kit_error(engine), "drive_count", options->drive_count, 0, BELL_MAX_DRIVES));
    if (options->drive_count)
        BELL_TRY(bell_check_given(bell_kit_error(engine), "drives", options->drives));
    for (uint32_t i = 0; i < options->drive_count; i++) {
        BELL_TRY(blame_drive(engine, i, bell_drive_check(engine, &options->drives[i])));
        if (!bell_drive_scales_voices(&options->drives[i]) && options->source != BELL_DIAL_GAME &&
            options->source != BELL_DIAL_LFO)
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, NULL,
                             "drive %u: its source has a value for each voice, so it cannot drive a setting",
                             i);
    }
    return BELL_OK;
}

static const char *part_of(const bell_drive *drive) {
    const bell_drive_kind kind = drive->kind;
    return kind == BELL_DRIVE_STEM || kind == BELL_DRIVE_EFFECT || kind == BELL_DRIVE_SEND ? drive->part : "";
}

static void copy_drive(bell_drive *copy, const bell_drive *drive, bell_curve_point **points, char **text) {
    char key[MAX_NAME_BYTES + 1];
    const bool is_stem = drive->kind == BELL_DRIVE_STEM;
    bell_stem_key(key, drive->target, is_stem ? drive->part : "");
    *copy = *drive;
    copy->kind = is_stem ? BELL_DRIVE_KEY_GAIN : drive->kind;
    copy->target = bell_kit_pack_text(text, key);
    copy->part = is_stem ? NULL : bell_kit_pack_text(text, part_of(drive));
    copy->points = memcpy(*points, drive->points, drive->point_count * sizeof **points);
    *points += drive->point_count;
}

static bell_result make_dial(bell_engine *engine, const char *name, const bell_dial_options *given,
                             driving_dial **made) {
    bell_dial_options options;
    BELL_TRY(bell_options_complete(&bell_dial_table, &options, given, bell_kit_error(engine)));
    BELL_TRY(bell_kit_blame(engine, "dial", name, check_options(engine, &options)));
    size_t point_count = 0, text_bytes = strlen(name) + 1;
    for (uint32_t i = 0; i < options.drive_count; i++) {
        const bell_drive *drive = &options.drives[i];
        point_count += drive->point_count;
        text_bytes += strlen(drive->target) + strlen(part_of(drive)) + 2;
    }
    driving_dial *dial = *made = bell_allocate_record(
        bell_get_allocator(engine), sizeof *dial + options.drive_count * sizeof *dial->drives +
                                        point_count * sizeof(bell_curve_point) + text_bytes);
    if (!dial)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a dial");

    bell_curve_point *points = (bell_curve_point *)(dial->drives + options.drive_count);
    char *text = (char *)(points + point_count);
    dial->name = bell_kit_pack_text(&text, name);
    for (; dial->drive_count < options.drive_count; dial->drive_count++)
        copy_drive(&dial->drives[dial->drive_count].given, &options.drives[dial->drive_count], &points,
                   &text);
    return BELL_OK;
}

// Gives a name a dial, for which room was reserved, or with NULL removes it.
static void install(bell_engine *engine, dial_state *dials, const char *name, driving_dial *dial) {
    driving_dial *old = bell_name_map_put(&dials->dials, dial ? dial->name : name, dial);
    if (!old)
        return;
    if (old->has_outputs) {
        old->is_retired = true;
        old->next_retired = dials->retired;
        dials->retired = old;
    } else {
        bell_dial_free(engine, old, 0);
    }
}

bell_result bell_dial_declare(bell_engine *engine, const char *name, const bell_dial_options *options) {
    dial_state *dials;
    driving_dial *dial;
    BELL_TRY(attach(engine, &dials));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "name", name));
    BELL_TRY(bell_name_map_reserve(engine, &dials->dials, 1));
    BELL_TRY(make_dial(engine, name, options, &dial));
    bell_result result = BELL_OK;
    for (uint32_t i = 0; result == BELL_OK && i < dial->drive_count; i++)
        result = blame_drive(engine, i, connect_drive(engine, dial, &dial->drives[i]));
    const bell_dial_options defaults = bell_dial_defaults();
    if (result == BELL_OK)
        result = bell_kit_declare_dial(engine, name, options ? options : &defaults);
    if (result == BELL_OK)
        install(engine, dials, name, dial);
    else
        bell_dial_free(engine, dial, 0);
    return bell_kit_blame(engine, "dial", name, result);
}

static bell_result resolve(bell_engine *engine, const char *name, driving_dial **dial) {
    dial_state *dials;
    BELL_TRY(attach(engine, &dials));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "name", name));
    *dial = bell_name_map_get(&dials->dials, name);
    if (*dial)
        return BELL_OK;
    bell_name_map_fail(engine, &dials->dials, "dial", name);
    return BELL_ERROR_NOT_FOUND;
}

bell_result bell_dial_remove(bell_engine *engine, const char *name) {
    driving_dial *dial;
    BELL_TRY(resolve(engine, name, &dial));
    BELL_TRY(bell_kit_declare_dial(engine, name, NULL));
    install(engine, bell_kit_find(engine, &dial_kit), name, NULL);
    return BELL_OK;
}

size_t bell_list_dials(const bell_engine *engine, const char **names, size_t capacity) {
    dial_state *dials = bell_kit_find(engine, &dial_kit);
    return dials ? bell_name_map_list(&dials->dials, names, capacity) : 0;
}

bool bell_dial_exists(const bell_engine *engine, const char *name) {
    const dial_state *dials = bell_kit_find(engine, &dial_kit);
    return dials && bell_name_map_get(&dials->dials, name);
}
