// Checks the names of settings, and keeps a record of each that is claimed.
#include "control/effects/effect.h"
#include "control/engine.h"
#include "effects/descriptor.h"

static bell_result check_send(bell_engine *engine, const bus_record *bus, const char *to) {
    BELL_TRY(bell_check_name(&engine->error, "the send's target", to));
    if (!bell_bus_send_to(bus, bell_bus_named(&engine->buses, to)))
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Give the bus that send, at a gain of 0.",
                         "bus \"%s\" has no send to \"%s\"", bus->name, to);
    return BELL_OK;
}

// `*effect` stays NULL unless the setting is an effect's.
static bell_result resolve(bell_engine *engine, const bell_snapshot_value *value, effect_record **effect) {
    *effect = NULL;
    if (value->setting == BELL_SETTING_WEIGHT)
        return bell_snapshot_find(engine, value->target, &(bell_snapshot){0});
    bell_bus bus;
    BELL_TRY(bell_check_name(&engine->error, "the bus's name", value->bus));
    BELL_TRY(bell_bus_find(engine, value->bus, &bus));
    if (value->setting == BELL_SETTING_SEND)
        return check_send(engine, bell_bus_named(&engine->buses, value->bus), value->target);
    if (value->setting != BELL_SETTING_EFFECT)
        return BELL_OK;
    bell_effect handle;
    BELL_TRY(bell_bus_find_effect(engine, bus, value->target, &handle));
    return bell_effect_resolve(engine, handle, effect);
}

bell_result bell_setting_check_names(bell_engine *engine, const bell_snapshot_value *value) {
    effect_record *effect;
    BELL_TRY(bell_check_range(&engine->error, "setting", value->setting, 0, BELL_SETTING_WEIGHT));
    BELL_TRY(resolve(engine, value, &effect));
    if (!effect)
        return BELL_OK;
    float present;
    BELL_TRY(bell_effect_get(engine, effect->handle, value->parameter, &present));
    return bell_effect_check_glide(effect->options, value->parameter, present, &engine->error);
}

bell_result bell_setting_check_value(bell_engine *engine, const bell_snapshot_value *value) {
    effect_record *effect;
    BELL_TRY(bell_check_range(&engine->error, "setting", value->setting, 0, BELL_SETTING_EFFECT));
    BELL_TRY(resolve(engine, value, &effect));
    return effect ? bell_effect_check_glide(effect->options, value->parameter, value->value, &engine->error)
                  : bell_check_range(&engine->error, "the gain", value->value, GAIN_RANGE);
}

/// The kind, the parameter, and then the two names, each empty if the kind does not use it.
typedef struct setting_key {
    size_t byte_count;
    char bytes[2 + 2 * (MAX_NAME_BYTES + 1)];
} setting_key;

static void append_name(setting_key *key, const char *name) {
    memcpy(key->bytes + key->byte_count, name, strlen(name) + 1);
    key->byte_count += strlen(name) + 1;
}

static void write_key(setting_key *key, const bell_snapshot_value *names) {
    key->bytes[0] = (char)names->setting;
    key->bytes[1] = (char)(names->setting == BELL_SETTING_EFFECT ? names->parameter : 0);
    key->byte_count = 2;
    append_name(key, names->setting != BELL_SETTING_WEIGHT ? names->bus : "");
    append_name(key, names->setting >= BELL_SETTING_SEND ? names->target : "");
}

setting_record *bell_setting_find(const bell_engine *engine, const bell_snapshot_value *names) {
    setting_key key;
    write_key(&key, names);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table's ids are addresses
    return (setting_record *)(uintptr_t)bell_table_get(&engine->snapshots.settings, key.bytes,
                                                       key.byte_count);
}

// NULL without memory.
static setting_record *add_setting(bell_engine *engine, const bell_snapshot_value *names) {
    id_table *settings = &engine->snapshots.settings;
    setting_key key;
    write_key(&key, names);
    if (!bell_table_reserve(settings, &engine->allocator, 1))
        return NULL;
    setting_record *setting = bell_allocate_record(&engine->allocator, sizeof *setting + key.byte_count);
    if (!setting)
        return NULL;
    *setting =
        (setting_record){.kind = names->setting, .parameter = names->parameter, .key_bytes = key.byte_count};
    memcpy(setting->key, key.bytes, key.byte_count);
    setting->bus = setting->key + 2;
    setting->target = setting->bus + strlen(setting->bus) + 1;
    bell_table_put(settings, setting->key, setting->key_bytes, (uintptr_t)setting);
    return setting;
}

bell_result bell_claim_attach(bell_engine *engine, setting_claim *claim, const bell_snapshot_value *names) {
    setting_record *setting = bell_setting_find(engine, names);
    if (!setting && !(setting = add_setting(engine, names)))
        return BELL_FAIL_MEMORY(&engine->error, "a setting");
    if (setting->newest_serial == claim->serial)
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL,
                         "an earlier value is for the same setting of bus \"%s\"", names->bus);
    setting->newest_serial = claim->serial;
    setting->claim_count++;
    claim->setting = setting;
    return BELL_OK;
}

void bell_claim_detach(bell_engine *engine, setting_claim *claim) {
    setting_record *setting = claim->setting;
    bell_claim_withdraw(claim);
    if (!--setting->claim_count) {
        bell_table_remove(&engine->snapshots.settings, setting->key, setting->key_bytes);
        bell_free(&engine->allocator, setting);
    }
}
