// The "buses" of a bank, which are merged into the engine's graph.
#include "documents/bank/revision.h"

static const char *const default_names[] = {"master", "sfx", "music", "ui", "voice"};

static bool is_default(const char *name) {
    for (size_t i = 0; i < BELL_COUNT_OF(default_names); i++)
        if (strcmp(default_names[i], name) == 0)
            return true;
    return false;
}

static uint32_t place_among_leaving(const bank_store *store, bell_bus bus) {
    uint32_t place = 0;
    while (place < store->leaving_count && store->leaving[place].id != bus.id)
        place++;
    return place;
}

static bool game_has_bus(const revision *from, const char *name) {
    const bell_bus bus = bell_kit_find_bus(from->engine, name);
    return bus.id && !is_default(name) && place_among_leaving(from->store, bus) == from->store->leaving_count;
}

void bell_check_bus_named(const field *at, const char *name) {
    suggestion search = {.unknown = name};
    if (is_default(search.unknown) ||
        bell_revision_knows(bell_revision_of(at), "buses", search.unknown, game_has_bus))
        return;
    for (size_t i = 0; i < BELL_COUNT_OF(default_names); i++)
        bell_suggest(&search, default_names[i]);
    bell_revision_suggest(bell_revision_of(at), "buses", &search);
    bell_complain_unknown(at, "bus", &search);
}

void bell_check_bus_name(const field *at) {
    bell_check_bus_named(at, bell_value_get_string(at->value));
}

const field_shape bell_send_shape = {
    "send",
    RULES({"to", RULE_NAME, .is_required = true, STORED_IN(bell_send, to), .check = bell_check_bus_name},
          {"gain", RULE_FLOAT, STORED_IN(bell_send, gain), WITHIN(GAIN_RANGE), DEFAULT(1)},
          {"pre_fader", RULE_FLAG, STORED_IN(bell_send, pre_fader)}, ),
};

void bell_check_sends(const field *list) {
    EACH_ITEM (send, list) {
        const bell_value *to = bell_value_get_field(send.value, "to");
        for (uint32_t i = 0; bell_value_get_string(to) && i < send.index; i++)
            if (bell_value_equals(to, bell_value_get_field(bell_value_get_item(list->value, i), "to")))
                bell_complain(&send, BELL_ERROR_EXISTS, NULL, "send %u also goes to \"%s\"", (unsigned)i,
                              bell_value_get_string(to));
    }
}

uint32_t bell_read_sends(const bell_value *sender, bell_send *sends) {
    const bell_value *list = bell_value_get_field(sender, "sends");
    for (uint32_t i = 0; i < bell_value_get_count(list); i++) {
        sends[i] = (bell_send){.gain = 1};
        bell_shape_read(bell_value_get_item(list, i), &bell_send_shape, &sends[i]);
    }
    return bell_value_get_count(list);
}

// Whether the banks put `bus` under `ancestor`. A cycle of parents is another check's to report.
static bool is_under(const revision *from, const char *bus, const char *ancestor) {
    for (int depth = 0; bus && depth < BELL_MAX_BUSES; depth++) {
        if (strcmp(bus, ancestor) == 0)
            return true;
        bus = bell_string_in(bell_revision_look_up(from, "buses", bus), "parent");
    }
    return strcmp(ancestor, "master") == 0;
}

static void check_ducks(const field *bus) {
    const field effects = bell_field(bus, "effects");
    EACH_ITEM (effect, &effects) {
        const char *type = bell_string_in(effect.value, "type"),
                   *under = bell_string_in(effect.value, "side_chain");
        if (type && under && strcmp(type, "duck") == 0 && is_under(bell_revision_of(bus), bus->name, under))
            bell_complain(&effect, BELL_ERROR_CYCLE, "Duck it under a bus that it does not feed.",
                          "\"%s\" is heard in \"%s\", so it would duck under itself", bus->name, under);
    }
}

static void check_bus(const field *at) {
    check_ducks(at);
    bell_check_definition(at, "bus", game_has_bus);
    const field parent = bell_field(at, "parent");
    if (parent.value && strcmp(at->name, "master") == 0)
        bell_complain(&parent, BELL_ERROR_ARGUMENT, NULL, "the master has no parent");
}

static const field_shape bus_shape = {
    "bus",
    RULES({OPTIONS(bell_bus_table)}, {"parent", RULE_AMEND, .check = bell_check_bus_name},
          {"sends", RULE_LIST, FROM(0, BELL_MAX_SENDS), OF(.kind = RULE_OBJECT, .shape = &bell_send_shape),
           .check = bell_check_sends},
          {"effects", RULE_LIST, FROM(0, BELL_MAX_EFFECTS),
           OF(.kind = RULE_OBJECT, .shape = &bell_effect_shape), .check = bell_check_chain}, ),
    .check = check_bus,
};

typedef struct cycle_search {
    const field *section;
    name_list buses;
    enum {
        UNSEEN,
        ON_PATH,
        DONE
    } marks[BELL_MAX_BUSES];
} cycle_search;

static void follow(cycle_search *search, const field *link, const char *name) {
    const int32_t place = bell_names_find(&search->buses, name);
    if (place < 0 || search->marks[place] == DONE)
        return;
    if (search->marks[place] == ON_PATH) {
        bell_complain(link, BELL_ERROR_CYCLE, NULL, "it makes a cycle: bus \"%s\" would feed itself", name);
        return;
    }
    search->marks[place] = ON_PATH;
    const field bus = bell_field(search->section, name), parent = bell_field(&bus, "parent"),
                sends = bell_field(&bus, "sends");
    if (strcmp(name, "master") != 0)
        follow(search, &parent, parent.value ? bell_value_get_string(parent.value) : "master");
    EACH_ITEM (send, &sends)
        follow(search, &send, bell_string_in(send.value, "to"));
    search->marks[place] = DONE;
}

// The engine refuses every cycle, but only the first and only once all else is right. This lists those that
// lie within the file, with their places.
static void check_graph(const field *section) {
    if (bell_value_get_count(section->value) > BELL_MAX_BUSES) {
        bell_complain(section, BELL_ERROR_LIMIT, NULL, "has %u buses, but may have at most %d",
                      (unsigned)bell_value_get_count(section->value), BELL_MAX_BUSES);
        return;
    }
    cycle_search search = {.section = section, .buses = bell_names_of(section)};
    for (uint32_t i = 0; i < search.buses.count; i++)
        follow(&search, section, search.buses.names[i]);
}

static bool describe(const field *bus, arena *memory, bell_bus_options *options) {
    const field sends = bell_field(bus, "sends"), effects = bell_field(bus, "effects");
    *options = bell_bus_defaults();
    options->name = bus->name;
    bell_shape_read(bus->value, &bus_shape, options);
    options->send_count = bell_value_get_count(sends.value);
    options->effect_count = bell_value_get_count(effects.value);
    bell_send *list = bell_field_allocate(&sends, options->send_count, sizeof *list);
    if (!list)
        return false;
    bell_read_sends(bus->value, list);
    options->sends = list;
    options->effects = bell_read_chain(&effects, memory);
    return options->effects;
}

// A response may have other samples under the same name.
static bool may_differ(const field *bus, const field *old) {
    const field effects = bell_field(bus, "effects");
    EACH_ITEM (effect, &effects)
        if (bell_value_get_field(effect.value, "response"))
            return true;
    return !bell_value_equals(bus->value, bell_value_get_field(old->value, bus->name));
}

// Effects are built by the commit, so only a rehearsal has anything to do here.
static void prepare(const field *section) {
    const revision *next = bell_revision_of(section);
    if (!next->is_rehearsal)
        return;
    const field old = bell_field(&next->replaces->root, section->name);
    EACH_FIELD (bus, section) {
        const field effects = bell_field(&bus, "effects");
        if (may_differ(&bus, &old))
            bell_rehearse_chain(&effects);
    }
}

// The buses go in by name, because the order of a sum shows in the last bit, and parsers differ in theirs.
static bool merge(const field *section, const field *old, arena *memory) {
    const name_list names = bell_names_of(section);
    bell_bus_options *buses =
        bell_field_allocate(section, names.count + BELL_COUNT_OF(default_names), sizeof *buses);
    if (!names.names || !buses)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const field bus = bell_field(section, names.names[i]);
        if (may_differ(&bus, old) && !describe(&bus, memory, &buses[count++]))
            return false;
    }
    for (size_t i = 0; i < BELL_COUNT_OF(default_names); i++) {
        const field bus = bell_field(section, default_names[i]);
        if (!bus.value && bell_value_get_field(old->value, bus.name) &&
            !describe(&bus, memory, &buses[count++]))
            return false;
    }
    return bell_succeeds(section, bell_buses_merge(bell_engine_of(section), buses, count));
}

static void set_leaving(bank_store *store, const char *name, bool is_leaving) {
    const bell_bus bus = bell_kit_find_bus(store->engine, name);
    if (!bus.id || is_default(name))
        return;
    const uint32_t place = place_among_leaving(store, bus);
    if (is_leaving && place == store->leaving_count && place < BELL_MAX_BUSES)
        store->leaving[store->leaving_count++] = bus;
    else if (!is_leaving && place < store->leaving_count)
        store->leaving[place] = store->leaving[--store->leaving_count];
}

static void commit(const field *section, const field *old) {
    arena memory = {.allocator = section->file->memory.allocator};
    const bool is_merged = merge(section, old, &memory);
    bell_arena_free(&memory);
    if (!is_merged)
        return;
    bank_store *store = bell_revision_of(section)->store;
    EACH_FIELD (bus, old)
        set_leaving(store, bus.name, true);
    EACH_FIELD (bus, section)
        set_leaving(store, bus.name, false);
}

void bell_bank_store_remove_buses(bank_store *store) {
    // Each removal may free a parent, so the walk goes on until a whole round has removed nothing.
    for (uint32_t before = 0; before != store->leaving_count;) {
        before = store->leaving_count;
        for (uint32_t i = before; i--;) {
            const bell_bus bus = store->leaving[i];
            if (bell_kit_can_remove_bus(store->engine, bus))
                bell_bus_remove(store->engine, bus);
            if (!bell_bus_get_name(store->engine, bus))
                store->leaving[i] = store->leaving[--store->leaving_count];
        }
    }
}

const bank_section bell_buses_section = {
    {"buses", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &bus_shape), .check = check_graph},
    .prepare = prepare,
    .commit = commit,
};
