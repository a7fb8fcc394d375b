// Dials' records: declaring, finding, setting and easing them.
#include "base/assert.h"
#include "base/sized.h"
#include "control/engine.h"
#include "options/tables.h"

#include <bellcote/kit.h>

#include <math.h>

// In the order of bell_dial_source.
static const char *const built_in_names[] = {"distance", "age", "speed", "direction"};

static bell_dial_source built_in_source(const char *name) {
    for (size_t i = 0; i < BELL_COUNT_OF(built_in_names); i++)
        if (strcmp(name, built_in_names[i]) == 0)
            return (bell_dial_source)(BELL_DIAL_DISTANCE + i);
    return BELL_DIAL_GAME;
}

static void forget_states(bell_engine *engine, dial_record *dial) {
    bell_free(&engine->allocator, (void *)dial->options.states);
    bell_table_free(&dial->states, &engine->allocator);
    dial->states = (id_table){0};
    dial->options = (bell_dial_options){.source = built_in_source(dial->name)};
}

bell_result bell_dial_refer(bell_engine *engine, const char *name, dial_record **dial) {
    dial_store *store = &engine->dials;
    if (!(*dial = bell_dial_record_at(bell_table_get(&store->records, BELL_NAME_KEY(name))))) {
        const size_t name_bytes = strlen(name) + 1;
        if (!bell_table_reserve(&store->records, &engine->allocator, 1) ||
            !(*dial = bell_allocate_record(&engine->allocator, sizeof **dial + name_bytes)))
            return BELL_FAIL_MEMORY(&engine->error, "a dial");
        memcpy((*dial)->name, name, name_bytes);
        (*dial)->options.source = built_in_source(name);
        (*dial)->is_built_in = (*dial)->options.source != BELL_DIAL_GAME;
        bell_table_put(&store->records, BELL_NAME_KEY((*dial)->name), (uintptr_t)*dial);
    }
    (*dial)->reference_count++;
    return BELL_OK;
}

void bell_dial_drop(bell_engine *engine, dial_record *dial) {
    BELL_ASSERT(!dial || dial->reference_count);
    if (!dial || --dial->reference_count || dial->is_built_in)
        return;
    bell_table_remove(&engine->dials.records, BELL_NAME_KEY(dial->name));
    bell_free(&engine->allocator, dial);
}

bell_result bell_dial_fail_unknown(bell_engine *engine, const char *name) {
    const char *nearest = bell_table_nearest(&engine->dials.declared, &engine->allocator, name);
    return BELL_FAIL_UNKNOWN(&engine->error, NULL, "dial", name, nearest);
}

bell_result bell_dial_resolve(bell_engine *engine, const char *name, dial_record **dial) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "name", name));
    if ((*dial = bell_dial_record_at(bell_table_get(&engine->dials.declared, BELL_NAME_KEY(name)))))
        return BELL_OK;
    if (built_in_source(name) == BELL_DIAL_GAME)
        return bell_dial_fail_unknown(engine, name);
    BELL_TRY(bell_dial_refer(engine, name, dial));
    (*dial)->reference_count--;
    return BELL_OK;
}

bell_result bell_dial_find_state(bell_engine *engine, dial_record *dial, const char *state, float *value) {
    BELL_TRY(bell_check_given(&engine->error, "state", state));
    const uint64_t number = bell_table_get(&dial->states, BELL_NAME_KEY(state));
    *value = (float)number - 1;
    if (number)
        return BELL_OK;
    const char *nearest = bell_table_nearest(&dial->states, &engine->allocator, state);
    bell_error_set_unknown(&engine->error, NULL, "state", state, nearest);
    return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, engine->error.hint, "dial \"%s\": %s", dial->name,
                     engine->error.message);
}

const char *bell_dial_state_at(const dial_record *dial, double value) {
    const double index = floor(value + 0.5);
    return index >= 0 && index < dial->options.state_count ? dial->options.states[(size_t)index] : NULL;
}

float bell_dial_renumber(const dial_record *dial, float value, const id_table *states) {
    const char *state = bell_dial_state_at(dial, value);
    const uint64_t number = state ? bell_table_get(states, BELL_NAME_KEY(state)) : 0;
    return number ? value + (float)(number - 1) - floorf(value + 0.5f) : value;
}

// Points `options` to a copy of its states, which `states` then indexes.
static bell_result copy_states(bell_engine *engine, bell_dial_options *options, id_table *states) {
    const char *const *given = options->states;
    const uint32_t count = options->state_count;
    size_t byte_count = count * sizeof *given;
    options->states = NULL;
    BELL_TRY(bell_check_range(&engine->error, "state_count", count, 0, BELL_MAX_STATES));
    if (!count)
        return BELL_OK;
    for (uint32_t i = 0; i < count; i++) {
        BELL_TRY(bell_check_name(&engine->error, "a state", given ? given[i] : NULL));
        byte_count += strlen(given[i]) + 1;
    }
    const char **names = (const char **)bell_allocate(&engine->allocator, byte_count);
    options->states = names;
    if (!names || !bell_table_reserve(states, &engine->allocator, count))
        return BELL_FAIL_MEMORY(&engine->error, "a dial's states");
    char *text = (char *)(names + count);
    for (uint32_t i = 0; i < count; text += strlen(names[i++]) + 1) {
        names[i] = memcpy(text, given[i], strlen(given[i]) + 1);
        if (bell_table_get(states, BELL_NAME_KEY(names[i])))
            return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "the state \"%s\" is listed twice",
                             text);
        bell_table_put(states, BELL_NAME_KEY(names[i]), i + 1);
    }
    return BELL_OK;
}

static bell_result prepare(bell_engine *engine, bell_dial_options *options, id_table *states) {
    BELL_TRY(copy_states(engine, options, states));
    if (options->state) {
        const uint64_t number = bell_table_get(states, BELL_NAME_KEY(options->state));
        if (!number)
            return BELL_FAIL_UNKNOWN(&engine->error, NULL, "state", options->state,
                                     bell_table_nearest(states, &engine->allocator, options->state));
        options->value = (float)(number - 1);
    }
    options->state = NULL;
    options->drives = NULL;
    return bell_table_reserve(&engine->dials.declared, &engine->allocator, 1)
               ? BELL_OK
               : BELL_FAIL_MEMORY(&engine->error, "a dial");
}

// It takes over a reference.
static void install(bell_engine *engine, dial_record *dial, const bell_dial_options *options,
                    id_table states) {
    dial_store *store = &engine->dials;
    dial_motion *motion = &dial->motion;
    if (dial->options.state_count && store->on_new_states)
        store->on_new_states(engine, dial, &states);
    const float value = bell_dial_renumber(dial, motion->value, &states);
    if (!dial->is_declared || !motion->has_been_set)
        *motion = (dial_motion){.value = options->value, .audible_value = options->value};
    else if (value != motion->value)
        *motion = (dial_motion){.value = value, .audible_value = value, .has_been_set = true};
    forget_states(engine, dial);
    dial->options = *options;
    dial->states = states;
    dial->reference_count -= dial->is_declared;
    dial->is_declared = true;
    if (!store->declared.count && store->update_count != engine->pace.update_count)
        store->time = engine->time;
    bell_table_put(&store->declared, BELL_NAME_KEY(dial->name), (uintptr_t)dial);
    store->generation++;
}

static void undeclare(bell_engine *engine, dial_record *dial) {
    bell_table_remove(&engine->dials.declared, BELL_NAME_KEY(dial->name));
    forget_states(engine, dial);
    dial->is_declared = false;
    engine->dials.generation++;
    bell_dial_drop(engine, dial);
}

bell_result bell_kit_declare_dial(bell_engine *engine, const char *name, const bell_dial_options *given) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_name(&engine->error, "name", name));
    dial_record *dial = bell_dial_record_at(bell_table_get(&engine->dials.declared, BELL_NAME_KEY(name)));
    if (!given) {
        if (dial)
            undeclare(engine, dial);
        return BELL_OK;
    }
    bell_dial_options options;
    id_table states = {0};
    BELL_TRY(bell_options_read(&bell_dial_table, &options, given, &engine->error));
    if (prepare(engine, &options, &states) == BELL_OK && bell_dial_refer(engine, name, &dial) == BELL_OK) {
        install(engine, dial, &options, states);
        return BELL_OK;
    }
    bell_free(&engine->allocator, (void *)options.states);
    bell_table_free(&states, &engine->allocator);
    return engine->error.code;
}

static bell_result set(bell_engine *engine, dial_record *dial, float value, float seconds) {
    if (dial->options.source != BELL_DIAL_GAME)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE,
                         "Declare a dial of that name, or set it for one voice.",
                         "dial \"%s\" has a source, and moves by itself", dial->name);
    dial_motion *motion = &dial->motion;
    motion->has_been_set = true;
    // The same value on every frame must not keep putting off its arrival.
    if (value != motion->value || seconds == 0) {
        motion->value = value;
        motion->seconds_left = seconds;
        motion->is_new = true;
    }
    return BELL_OK;
}

bell_result bell_dial_set(bell_engine *engine, const char *name, float value, float seconds) {
    dial_record *dial;
    BELL_TRY(bell_dial_resolve(engine, name, &dial));
    if (seconds == BELL_INHERIT)
        seconds = dial->options.ease_seconds;
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    if (bell_check_range(&engine->error, "value", value, FLOAT_RANGE) != BELL_OK)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "dial \"%s\": %s", name,
                         engine->error.message);
    return set(engine, dial, value, seconds);
}

bell_result bell_dial_set_state(bell_engine *engine, const char *name, const char *state) {
    dial_record *dial;
    float value;
    BELL_TRY(bell_dial_resolve(engine, name, &dial));
    BELL_TRY(bell_dial_find_state(engine, dial, state, &value));
    return set(engine, dial, value, 0);
}

bell_result bell_dial_get_info(bell_engine *engine, const char *name, bell_dial_info *out) {
    dial_record *dial;
    BELL_TRY(bell_dial_resolve(engine, name, &dial));
    const bell_dial_info info = {sizeof info, dial->options.drive_count, dial->motion.value,
                                 (float)dial->motion.audible_value};
    return bell_sized_write(out, &info, "bell_dial_info", &engine->error);
}

static void ease(dial_motion *motion, double elapsed_seconds) {
    if (elapsed_seconds >= motion->seconds_left) {
        motion->audible_value = motion->value;
        motion->seconds_left = 0;
        return;
    }
    motion->audible_value +=
        (motion->value - motion->audible_value) * (elapsed_seconds / motion->seconds_left);
    motion->seconds_left -= elapsed_seconds;
}

void bell_dials_advance(bell_engine *engine) {
    dial_store *store = &engine->dials;
    if (store->update_count == engine->pace.update_count)
        return;
    for (uint32_t i = 0; store->declared.count && i < store->declared.capacity; i++) {
        if (!store->declared.entries[i].key)
            continue;
        dial_motion *motion = &bell_dial_record_at(store->declared.entries[i].id)->motion;
        ease(motion, fmax(engine->time - store->time - (motion->is_new ? engine->pace.hitch_seconds : 0), 0));
        motion->is_new = false;
    }
    store->update_count = engine->pace.update_count;
    store->time = engine->time;
    store->has_moving = false;
}

bool bell_kit_has_moving_dials(const bell_engine *engine) {
    return engine && engine->dials.has_moving;
}

void bell_dials_destroy(bell_engine *engine) {
    dial_store *store = &engine->dials;
    for (uint32_t i = 0; i < store->records.capacity; i++) {
        if (!store->records.entries[i].key)
            continue;
        dial_record *dial = bell_dial_record_at(store->records.entries[i].id);
        forget_states(engine, dial);
        bell_free(&engine->allocator, dial);
    }
    bell_table_free(&store->records, &engine->allocator);
    bell_table_free(&store->declared, &engine->allocator);
}
