// The "snapshots" of a bank.
#include "documents/bank/revision.h"

#define GAIN WITHIN(GAIN_RANGE)

static bool game_has_snapshot(const revision *from, const char *name) {
    return bell_kit_find_snapshot(from->engine, name).id;
}

void bell_check_snapshot_name(const field *at) {
    bell_check_reference(at, "snapshots", "snapshot", game_has_snapshot);
}

// Offers each target of a bus's description, and returns whether `search` is for one of them.
static bool describes_send(const bell_value *bus, suggestion *search) {
    const bell_value *sends = bell_value_get_field(bus, "sends");
    for (uint32_t i = 0; i < bell_value_get_count(sends); i++) {
        const char *to = bell_string_in(bell_value_get_item(sends, i), "to");
        if (to && strcmp(to, search->unknown) == 0)
            return true;
        bell_suggest(search, to);
    }
    return false;
}

// The engine also has the sends of the revision in force, but those are about to go.
static bool game_has_send(const revision *from, const char *bus_name, const char *name) {
    const bell_bus bus = bell_kit_find_bus(from->engine, bus_name);
    bell_send sends[BELL_MAX_SENDS];
    size_t count = 0;
    if (bus.id &&
        !describes_send(bell_revision_look_back(from, "buses", bus_name), &(suggestion){.unknown = name}))
        bell_bus_list_sends(from->engine, bus, sends, BELL_MAX_SENDS, &count);
    while (count && strcmp(sends[count - 1].to, name) != 0)
        count--;
    return count;
}

void bell_check_bus_send(const field *at, const char *bus_name, const char *name) {
    const bell_value *bus = bell_revision_look_up(bell_revision_of(at), "buses", bus_name);
    suggestion search = {.unknown = name};
    if (describes_send(bus, &search) || game_has_send(bell_revision_of(at), bus_name, name))
        return;
    if (bus && search.nearest)
        bell_complain_unknown(at, "send", &search);
    else if (bus)
        bell_complain(at, BELL_ERROR_NOT_FOUND, "Give the bus that send, at a gain of 0.",
                      "unknown send \"%.255s\"", name);
}

static void check_send(const field *gain) {
    bell_check_bus_send(gain, gain->parent->parent->name, gain->name);
}

static void check_effect(const field *values) {
    bell_check_bus_effect(values, values->parent->parent->name, values->name, true);
}

static void check_bus(const field *bus) {
    bell_check_bus_named(bus, bus->name);
}

// The first four are in the order of bell_setting.
const field_shape bell_bus_values_shape = {
    "snapshot_bus",
    RULES({"volume", RULE_FLOAT, GAIN}, {"trim", RULE_FLOAT, GAIN}, {"wet", RULE_FLOAT, GAIN},
          {"dry", RULE_FLOAT, GAIN}, {"sends", RULE_MAP, OF(.kind = RULE_FLOAT, GAIN, .check = check_send)},
          {"effects", RULE_MAP,
           OF(.kind = RULE_OBJECT, .shape = &bell_parameters_shape, .check = check_effect)}, ),
    .check = check_bus,
};

static void check_snapshot(const field *at) {
    bell_check_definition(at, "snapshot", game_has_snapshot);
}

static const field_shape snapshot_shape = {
    "snapshot",
    RULES({OPTIONS(bell_snapshot_table)},
          {"buses", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &bell_bus_values_shape)}, ),
    .check = check_snapshot,
};

/// With no `values` it only counts.
typedef struct value_list {
    bell_snapshot_value *values;
    uint32_t count;
} value_list;

static void add(value_list *list, const field *number, bell_snapshot_value value) {
    value.value = (float)bell_value_get_number(number->value);
    if (number->value && list->values)
        list->values[list->count] = value;
    list->count += number->value != NULL;
}

static void list_values(const field *buses, value_list *list) {
    EACH_FIELD (bus, buses) {
        for (bell_setting setting = BELL_SETTING_VOLUME; setting <= BELL_SETTING_DRY; setting++) {
            const field level = bell_field(&bus, bell_bus_values_shape.rules[setting].name);
            add(list, &level, (bell_snapshot_value){bus.name, .setting = setting});
        }
        const field sends = bell_field(&bus, "sends"), effects = bell_field(&bus, "effects");
        EACH_FIELD (send, &sends)
            add(list, &send, (bell_snapshot_value){bus.name, send.name, .setting = BELL_SETTING_SEND});
        EACH_FIELD (effect, &effects)
            EACH_FIELD (number, &effect) {
                const int32_t parameter = bell_parameter_named(number.name);
                if (parameter >= 0)
                    add(list, &number,
                        (bell_snapshot_value){bus.name, effect.name, .setting = BELL_SETTING_EFFECT,
                                              (bell_parameter)parameter});
            }
    }
}

const bell_snapshot_value *bell_read_bus_values(const field *buses, uint32_t *count) {
    value_list list = {0};
    list_values(buses, &list);
    list = (value_list){bell_field_allocate(buses, list.count, sizeof *list.values), 0};
    list_values(buses, &list);
    *count = list.count;
    return list.values;
}

static void replace(const field *entry, const bell_value *before) {
    const field buses = bell_field(entry, "buses");
    bell_snapshot_options options = bell_snapshot_defaults();
    bell_shape_read(entry->value, &snapshot_shape, &options);
    options.name = entry->name;
    options.values = bell_read_bus_values(&buses, &options.value_count);
    if (!options.values)
        return;
    // The weight that the game gave it stays, unless the file's own has changed.
    bell_engine *engine = bell_engine_of(entry);
    const bell_snapshot old = bell_kit_find_snapshot(engine, entry->name);
    bell_snapshot_info info = {.size = sizeof info};
    if (old.id && (float)bell_number_in(before, "weight", 0) == options.weight &&
        bell_snapshot_get_info(engine, old, &info) == BELL_OK)
        options.weight = info.weight;
    bell_succeeds(entry, bell_kit_declare_snapshot(engine, &options));
}

static void commit(const field *section, const field *old) {
    const name_list names = bell_names_of(section);
    for (uint32_t i = 0; i < names.count; i++) {
        const field entry = bell_field(section, names.names[i]);
        const bell_value *before = bell_value_get_field(old->value, entry.name);
        if (!bell_value_equals(entry.value, before))
            replace(&entry, before);
    }
    EACH_FIELD (entry, old) {
        const bell_snapshot snapshot = bell_kit_find_snapshot(bell_engine_of(section), entry.name);
        if (snapshot.id && !bell_value_get_field(section->value, entry.name))
            bell_snapshot_remove(bell_engine_of(section), snapshot, BELL_SMOOTH);
    }
}

const bank_section bell_snapshots_section = {
    {"snapshots", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &snapshot_shape)},
    .commit = commit,
};
