// Overrides: a kit's values that stand in for the game's. Each is one claim, followed by its owner's name.
#include "control/engine.h"

bell_result bell_kit_add_override(bell_engine *engine, const char *owner, const bell_snapshot_value *setting,
                                  bell_override *handle) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_name(&engine->error, "owner", owner));
    BELL_TRY(bell_check_given(&engine->error, "setting", setting));
    BELL_TRY(bell_check_given(&engine->error, "handle", handle));
    BELL_TRY(bell_setting_check_names(engine, setting));
    handle_pool *overrides = &engine->snapshots.overrides;
    const size_t owner_bytes = strlen(owner) + 1;
    setting_claim *claim = bell_pool_reserve(overrides, &engine->allocator, 1)
                               ? bell_allocate_record(&engine->allocator, sizeof *claim + owner_bytes)
                               : NULL;
    if (!claim)
        return BELL_FAIL_MEMORY(&engine->error, "an override");
    *claim = (setting_claim){.layer = LAYER_OVERRIDE,
                             .serial = ++engine->snapshots.last_serial,
                             .owner = memcpy(claim + 1, owner, owner_bytes)};
    const bell_result result = bell_claim_attach(engine, claim, setting);
    if (result == BELL_OK)
        handle->id = bell_pool_add(overrides, claim);
    else
        bell_free(&engine->allocator, claim);
    return result;
}

static bell_result resolve(bell_engine *engine, bell_override handle, float seconds, setting_claim **claim) {
    BELL_REQUIRE_ENGINE(engine);
    *claim = bell_pool_get(&engine->snapshots.overrides, handle.id);
    return *claim ? bell_check_seconds(engine, "seconds", seconds)
                  : bell_fail_stale(engine, "override", handle.id);
}

static bell_result check_number(bell_engine *engine, const setting_record *setting, float value) {
    if (setting->kind != BELL_SETTING_EFFECT)
        return bell_check_range(&engine->error, "value", value, 0,
                                setting->kind == BELL_SETTING_WEIGHT ? 1 : BELL_MAX_GAIN);
    const bell_parameter_info *info = bell_parameter_describe(setting->parameter);
    return bell_check_range(&engine->error, info->name, value, info->low, info->high);
}

bell_result bell_kit_set_override(bell_engine *engine, bell_override handle, float value, float seconds) {
    setting_claim *claim;
    BELL_TRY(resolve(engine, handle, seconds, &claim));
    if (claim->link && claim->value == value)
        return BELL_OK;
    BELL_TRY(check_number(engine, claim->setting, value));
    // What has just taken the names must start from the override as it was, and not from the game's value.
    if (engine->buses.has_new_targets)
        bell_setting_follow_override(engine, claim->setting, BELL_DECLICK);
    claim->value = value;
    bell_claim_enter(claim);
    bell_setting_follow_override(engine, claim->setting, bell_change_frames(engine, seconds));
    return BELL_OK;
}

bell_result bell_kit_remove_override(bell_engine *engine, bell_override handle, float seconds) {
    setting_claim *claim;
    BELL_TRY(resolve(engine, handle, seconds, &claim));
    if (claim->link) {
        bell_claim_withdraw(claim);
        bell_setting_follow_override(engine, claim->setting, bell_change_frames(engine, seconds));
    }
    bell_claim_detach(engine, claim);
    bell_pool_remove(&engine->snapshots.overrides, handle.id);
    bell_free(&engine->allocator, claim);
    return BELL_OK;
}

void bell_overrides_destroy(bell_engine *engine) {
    handle_pool *overrides = &engine->snapshots.overrides;
    for (uint32_t i = 0; i < overrides->entries.count; i++) {
        setting_claim *claim = overrides->entries.items[i].item;
        if (claim)
            bell_claim_detach(engine, claim);
        bell_free(&engine->allocator, claim);
    }
    bell_pool_free(overrides, &engine->allocator);
}
