// Takes a capture's packet apart, checks each command, and gives the mixer those that it needs.
#include "capture/replay/replay.h"

#include "base/maths.h"
#include "capture/layout.h"
#include "effects/descriptor.h"
#include "wire/effect.h"

static bus_life life_of(const bell_replay *replay, uint32_t id) {
    return ((const mix_bus *)replay->mix->resources[id])->life;
}

static bell_result admit_bus_state(bell_replay *replay, wire_bus_state *state) {
    REPLAY_REQUIRE(life_of(replay, state->command.target) != BUS_GONE, "it changes a bus that is gone");
    REPLAY_REQUIRE(!state->taps_resource ||
                       bell_replay_translate(replay, &state->taps_resource, RESOURCE_TAP_SET),
                   "a bus's taps are missing");
    return BELL_OK;
}

// A bus that is gone may have left the mixer's list, so no outlet may lead to it or from it.
static bell_result admit_bus_set(bell_replay *replay, wire_bus_set *set, bool *is_needed) {
    REPLAY_REQUIRE(!set->to_resource || bell_replay_translate(replay, &set->to_resource, RESOURCE_BUS),
                   "an outlet leads to no bus");
    const bus_life from = life_of(replay, set->command.target);
    const bus_life to = set->to_resource ? life_of(replay, set->to_resource) : from;
    REPLAY_REQUIRE(from != BUS_NOT_ADDED && to != BUS_NOT_ADDED, "it changes a bus that has not been added");
    *is_needed = from != BUS_GONE && to != BUS_GONE;
    return BELL_OK;
}

static bell_result admit_bus_command(bell_replay *replay, wire_command *command, bool *is_needed) {
    REPLAY_REQUIRE(command->operation == WIRE_BUS_SORT ||
                       bell_replay_translate(replay, &command->target, RESOURCE_BUS),
                   "a bus is missing");
    switch ((wire_bus_operation)command->operation) {
    case WIRE_BUS_STATE:
        return admit_bus_state(replay, (wire_bus_state *)command);
    case WIRE_BUS_SET:
        return admit_bus_set(replay, (wire_bus_set *)command, is_needed);
    case WIRE_BUS_SORT:
        break;
    }
    return BELL_OK;
}

static bell_result admit_member(bell_replay *replay, wire_arrange *arrange, uint32_t index) {
    wire_member *member = &arrange->members[index];
    REPLAY_REQUIRE(bell_replay_translate(replay, &member->resource, RESOURCE_EFFECT), "an effect is missing");
    for (uint32_t other = 0; other < index; other++)
        REPLAY_REQUIRE(arrange->members[other].resource != member->resource,
                       "an effect is in its chain twice");
    // One that is not there is silence.
    bell_replay_translate(replay, &member->side_chain_resource, RESOURCE_BUS_OUTPUT);
    return BELL_OK;
}

static bell_result admit_arrange(bell_replay *replay, replay_resource *chain, wire_arrange *arrange) {
    REPLAY_REQUIRE(arrange->channel_count, "a chain has no channels");
    REPLAY_REQUIRE(
        (!arrange->bus_resource || bell_replay_translate(replay, &arrange->bus_resource, RESOURCE_BUS)) &&
            (!arrange->output_resource ||
             bell_replay_translate(replay, &arrange->output_resource, RESOURCE_BUS_OUTPUT)),
        "a chain's bus or output is missing");
    chain->held_ids[0] = arrange->output_resource;
    chain->held_count = 1;
    for (uint32_t index = 0; index < arrange->member_count; index++) {
        BELL_TRY(admit_member(replay, arrange, index));
        chain->held_ids[chain->held_count++] = arrange->members[index].resource;
        chain->held_ids[chain->held_count++] = arrange->members[index].side_chain_resource;
    }
    return BELL_OK;
}

// A blend of two values can round to just outside their range, so a value is clamped rather than refused.
static bell_result admit_effect_set(bell_replay *replay, wire_effect_set *set, bool *is_needed) {
    const replay_resource *effect = bell_replay_find(replay, set->resource, RESOURCE_EFFECT);
    REPLAY_REQUIRE(effect, "an effect is missing");
    *is_needed = !effect->is_stand_in;
    if (!*is_needed)
        return BELL_OK;
    const effect_parameter *row = bell_effect_parameter(effect->effect_type, set->parameter);
    REPLAY_REQUIRE(row && row->glides, "it ramps a parameter that the effect cannot");
    const float low = (float)row->field.low, high = (float)row->field.high;
    set->change.target = bell_clampf(set->change.target, low, high);
    set->change.from = bell_clampf(set->change.from, low, high);
    set->resource = effect->id;
    return BELL_OK;
}

static bell_result admit_effect_command(bell_replay *replay, wire_command *command, bool *is_needed) {
    replay_resource *chain = bell_replay_find(replay, command->target, RESOURCE_CHAIN);
    REPLAY_REQUIRE(chain, "a chain is missing");
    command->target = chain->id;
    switch ((wire_effect_operation)command->operation) {
    case WIRE_ARRANGE:
        return admit_arrange(replay, chain, (wire_arrange *)command);
    case WIRE_EFFECT_SET:
        return admit_effect_set(replay, (wire_effect_set *)command, is_needed);
    case WIRE_SCALE_TAILS:
        break;
    }
    return BELL_OK;
}

static bell_result admit(bell_replay *replay, wire_command *command, bool *is_needed) {
    switch ((wire_family)command->family) {
    case WIRE_SLOTS:
        return bell_replay_admit_slot_command(replay, command);
    case WIRE_BUSES:
        return admit_bus_command(replay, command, is_needed);
    case WIRE_EFFECTS:
        return admit_effect_command(replay, command, is_needed);
    case WIRE_RESOURCES:
        *is_needed = false;
        return command->operation == WIRE_UNBIND ? bell_replay_unbind(replay, command->target) : BELL_OK;
    case WIRE_TAPS: // Nobody reads them, and they do not change the sound.
        *is_needed = false;
        break;
    }
    return BELL_OK;
}

// Each command goes to the mixer as a packet of its own, so that the next is checked against what it did.
bell_result bell_replay_apply(bell_replay *replay, archive *store) {
    struct {
        wire_packet packet;
        char command[CAPTURE_COMMAND_BYTES];
    } alone;
    wire_command *command = (wire_command *)alone.command;
    bool has_unbound = false;
    while (bell_command_load(store, command)) {
        has_unbound |= command->family == WIRE_RESOURCES && command->operation == WIRE_UNBIND;
        bool is_needed = true;
        BELL_TRY(admit(replay, command, &is_needed));
        alone.packet = (wire_packet){0, sizeof alone.packet + (uint64_t)command->word_count * 8};
        if (is_needed)
            bell_mixer_apply(replay->mix, &alone.packet, NULL);
    }
    BELL_TRY(bell_replay_check_parts(replay));
    if (has_unbound)
        bell_replay_collect(replay);
    return BELL_OK;
}
