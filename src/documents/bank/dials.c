// The "dials" of a bank.
#include "documents/bank/trees.h"

#include "kits/dials/dial.h"
#include "kits/music/music.h"

static bool game_has_dial(const revision *from, const char *name) {
    return bell_dial_exists(from->engine, name);
}

static bool is_built_in(const char *name) {
    static const char *const names[] = {"distance", "age", "speed", "direction"};
    for (size_t i = 0; i < BELL_COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static void check_dial_named(const field *at, const char *name) {
    suggestion search = {.unknown = name};
    if (is_built_in(name) || bell_revision_knows(bell_revision_of(at), "dials", name, game_has_dial))
        return;
    bell_revision_suggest(bell_revision_of(at), "dials", &search);
    bell_complain_unknown(at, "dial", &search);
}

void bell_check_dial_name(const field *at) {
    check_dial_named(at, bell_value_get_string(at->value));
}

void bell_check_state(const field *state, const char *dial) {
    const bell_value *defined = dial ? bell_revision_look_up(bell_revision_of(state), "dials", dial) : NULL,
                     *states = bell_value_get_field(defined, "states");
    suggestion search = {.unknown = bell_value_get_string(state->value)};
    if (!defined || !search.unknown)
        return;
    // A switch usually lists its children in the order of the states.
    const uint32_t count = bell_value_get_count(states), first = state->parent->index;
    for (uint32_t i = 0; i < count; i++)
        if (bell_value_equals(state->value, bell_value_get_item(states, (first + i) % count)))
            return;
    for (uint32_t i = 0; i < count && bell_wants_suggestion(state); i++)
        bell_suggest(&search, bell_value_get_string(bell_value_get_item(states, i)));
    if (count)
        bell_complain_unknown(state, "state", &search);
    else
        bell_complain(state, BELL_ERROR_NOT_FOUND, "List its \"states\".", "dial \"%s\" has no states", dial);
}

void bell_check_dial_value(const field *at) {
    check_dial_named(at, at->name);
    bell_check_state(at, at->name);
}

void bell_check_dial_count(const field *map) {
    if (bell_value_get_count(map->value) > BELL_MAX_PLAY_DIALS)
        bell_complain(map, BELL_ERROR_LIMIT, NULL, "has %u values, but may have at most %d",
                      (unsigned)bell_value_get_count(map->value), BELL_MAX_PLAY_DIALS);
}

uint32_t bell_read_dial_values(const field *voice, bell_dial_value values[BELL_MAX_PLAY_DIALS]) {
    const field map = bell_field(voice, "dials");
    uint32_t count = 0;
    EACH_FIELD (value, &map)
        values[count++] = (bell_dial_value){value.name, bell_value_get_string(value.value),
                                            bell_value_get_number(value.value)};
    return count;
}

static void check_parameter_name(const field *at) {
    suggestion search = {.unknown = bell_value_get_string(at->value)};
    if (bell_parameter_named(search.unknown) >= 0)
        return;
    for (bell_parameter parameter = 0; bell_parameter_describe(parameter); parameter++)
        bell_suggest(&search, bell_parameter_describe(parameter)->name);
    bell_complain_unknown(at, "parameter", &search);
}

static void check_drive(const field *at);

// The first rules are the kinds, in the order of bell_drive_kind.
static const field_shape drive_shape = {
    "drive",
    RULES({"cue_gain", RULE_NAME, .check = bell_check_cue_name},
          {"cue_rate", RULE_NAME, .check = bell_check_cue_name}, {"key_gain", .kind = RULE_NAME},
          {"key_rate", .kind = RULE_NAME}, {"stem", .kind = RULE_NAME},
          {"bus_volume", RULE_NAME, .check = bell_check_bus_name}, {"effect", .kind = RULE_NAME},
          {"snapshot", RULE_NAME, .check = bell_check_snapshot_name},
          {"bus_trim", RULE_NAME, .check = bell_check_bus_name},
          {"bus_wet", RULE_NAME, .check = bell_check_bus_name},
          {"bus_dry", RULE_NAME, .check = bell_check_bus_name},
          {"send", RULE_NAME, .check = bell_check_bus_name}, {"channel", .kind = RULE_NAME},
          {"bus", RULE_NAME, .check = bell_check_bus_name},
          {"parameter", RULE_NAME, .check = check_parameter_name},
          {"geometric", RULE_FLAG, STORED_IN(bell_drive, geometric)},
          {"curve", RULE_LIST, .is_required = true, FROM(1, BELL_MAX_CURVE_POINTS),
           OF(.kind = RULE_LIST, FROM(2, 2), OF(.kind = RULE_FLOAT, WITHIN(FLOAT_RANGE)))}, ),
    .check = check_drive,
};

// Returns how many kinds it names.
static uint32_t read_target(const field *at, bell_drive *drive) {
    uint32_t count = 0;
    for (bell_drive_kind kind = 0; kind <= BELL_DRIVE_SEND; kind++) {
        if (bell_value_get_field(at->value, drive_shape.rules[kind].name)) {
            *drive = (bell_drive){bell_string_in(at->value, drive_shape.rules[kind].name), .kind = kind};
            count++;
        }
    }
    const char *channel = bell_string_in(at->value, "channel"),
               *parameter = bell_string_in(at->value, "parameter");
    drive->part = drive->target;
    if (drive->kind == BELL_DRIVE_STEM)
        drive->target = channel ? channel : MUSIC_DEFAULT_CHANNEL;
    if (drive->kind == BELL_DRIVE_EFFECT || drive->kind == BELL_DRIVE_SEND)
        drive->target = bell_string_in(at->value, "bus");
    if (parameter && bell_parameter_named(parameter) >= 0)
        drive->parameter = (bell_parameter)bell_parameter_named(parameter);
    return count;
}

static bool read_curve(const field *at, bell_drive *drive) {
    const field curve = bell_field(at, "curve");
    bell_curve_point *points = bell_field_allocate(at, bell_value_get_count(curve.value), sizeof *points);
    if (!points)
        return false;
    EACH_ITEM (pair, &curve)
        points[drive->point_count++] =
            (bell_curve_point){(float)bell_value_get_number(bell_value_get_item(pair.value, 0)),
                               (float)bell_value_get_number(bell_value_get_item(pair.value, 1))};
    drive->points = points;
    bell_shape_read(at->value, &drive_shape, drive);
    return true;
}

// With no `names` it only counts.
static void list_stems(const field *tracks, name_list *list) {
    EACH_FIELD (track, tracks) {
        const field stems = bell_field(&track, "stems");
        EACH_ITEM (stem, &stems) {
            const char *name = bell_string_in(stem.value, "name");
            if (name && list->names)
                list->names[list->count] = name;
            list->count += name != NULL;
        }
    }
}

static const name_list *stems_of(revision *bank) {
    const field tracks = bell_field(&bank->root, "tracks");
    name_list *stems = &bank->stems, counted = {0};
    if (stems->names)
        return stems;
    list_stems(&tracks, &counted);
    if ((stems->names = (const char **)bell_field_allocate(&tracks, counted.count, sizeof *stems->names)))
        list_stems(&tracks, stems);
    bell_names_sort(stems);
    return stems;
}

// Tracks may come from other banks or from the game, so this is only a warning.
static void check_stem(const field *at, const char *name) {
    if (!at->file->on_problem || at->file->warning_count >= MAX_SUGGESTIONS)
        return;
    const name_list *stems = stems_of(bell_revision_of(at));
    if (!stems->count || bell_names_find(stems, name) >= 0)
        return;
    suggestion search = {.unknown = name};
    for (uint32_t i = 0; i < stems->count; i++)
        bell_suggest(&search, stems->names[i]);
    bell_complain(at, BELL_OK, NULL, "no track in this file has a stem \"%s\"; the nearest is \"%s\"", name,
                  search.nearest);
}

static void check_effect(const field *at, const bell_drive *drive) {
    const bell_value *bus = bell_revision_look_up(bell_revision_of(at), "buses", drive->target);
    const char *type =
        bell_string_in(bell_effect_named(bell_value_get_field(bus, "effects"), drive->part), "type");
    const bell_parameter_info *info = bell_parameter_describe(drive->parameter);
    bell_check_bus_effect(at, drive->target, drive->part, true);
    for (bell_effect_type known = 0; type && bell_effect_type_name(known); known++)
        if (strcmp(type, bell_effect_type_name(known)) == 0 && !(info->types >> known & 1))
            bell_complain(at, BELL_ERROR_ARGUMENT, NULL, "a %s effect has no %s", type, info->name);
}

static void check_drive(const field *at) {
    bell_drive drive = {0};
    const char *parameter = bell_string_in(at->value, "parameter");
    const uint32_t kind_count = read_target(at, &drive);
    const bool is_effect = drive.kind == BELL_DRIVE_EFFECT, is_send = drive.kind == BELL_DRIVE_SEND;
    const bool has_bus = bell_value_get_field(at->value, "bus");
    if (kind_count != 1) {
        bell_complain(
            at, BELL_ERROR_FORMAT,
            "Give cue_gain, cue_rate, key_gain, key_rate, stem, bus_volume, bus_trim, bus_wet, bus_dry, "
            "send, effect or snapshot.",
            "it must name one thing to drive");
    } else if (is_send && !has_bus) {
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "a \"send\" needs the \"bus\" that it leaves");
    } else if ((is_effect || is_send) != has_bus || is_effect != !!parameter) {
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"effect\", \"bus\" and \"parameter\" go together");
    } else if (drive.kind != BELL_DRIVE_STEM && bell_value_get_field(at->value, "channel")) {
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"channel\" is for a \"stem\"");
    } else if (drive.target && drive.part && (!parameter || bell_parameter_named(parameter) >= 0) &&
               read_curve(at, &drive) && drive.point_count &&
               bell_succeeds(at, bell_drive_check(bell_engine_of(at), &drive))) {
        if (is_effect)
            check_effect(at, &drive);
        if (is_send)
            bell_check_bus_send(at, drive.target, drive.part);
        if (drive.kind == BELL_DRIVE_STEM)
            check_stem(at, drive.part);
    }
}

static void check_dial(const field *at) {
    const field state = bell_field(at, "state");
    bell_check_definition(at, "dial", game_has_dial);
    bell_check_state(&state, at->name);
    if (state.value && bell_has(at, "value"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "it has both \"value\" and \"state\"");
    bell_warn_of_idle_dial(at);
}

static const field_shape dial_shape = {
    "dial",
    RULES({OPTIONS(bell_dial_table)}, {"states", RULE_LIST, FROM(0, BELL_MAX_STATES), OF(.kind = RULE_NAME)},
          {"drives", RULE_LIST, FROM(0, BELL_MAX_DRIVES), OF(.kind = RULE_OBJECT, .shape = &drive_shape)}, ),
    .check = check_dial,
};

static void declare(const field *entry) {
    const field list = bell_field(entry, "drives"), names = bell_field(entry, "states");
    bell_drive *drives = bell_field_allocate(entry, bell_value_get_count(list.value), sizeof *drives);
    const char **states =
        (const char **)bell_field_allocate(entry, bell_value_get_count(names.value), sizeof *states);
    if (!drives || !states)
        return;
    EACH_ITEM (name, &names)
        states[name.index] = bell_value_get_string(name.value);
    EACH_ITEM (item, &list) {
        read_target(&item, &drives[item.index]);
        if (!read_curve(&item, &drives[item.index]))
            return;
    }
    bell_dial_options options = bell_dial_defaults();
    bell_shape_read(entry->value, &dial_shape, &options);
    options.states = states;
    options.state_count = bell_value_get_count(names.value);
    options.drives = drives;
    options.drive_count = bell_value_get_count(list.value);
    bell_succeeds(entry, bell_dial_declare(bell_engine_of(entry), entry->name, &options));
}

static void commit(const field *section, const field *old) {
    EACH_FIELD (entry, section)
        if (!bell_value_equals(entry.value, bell_value_get_field(old->value, entry.name)))
            declare(&entry);
}

// Undoing a removal would not bring back the value that the game had set.
static void finish(const field *section, const field *old) {
    EACH_FIELD (entry, old)
        if (!bell_value_get_field(section->value, entry.name) &&
            bell_dial_exists(bell_engine_of(section), entry.name))
            bell_dial_remove(bell_engine_of(section), entry.name);
}

const bank_section bell_dials_section = {
    {"dials", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &dial_shape)},
    .commit = commit,
    .finish = finish,
};
