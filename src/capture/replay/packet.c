// Takes a capture's packet apart, checks each command, and gives the mixer those that it needs.
#include "capture/replay/replay.h"
#include "effects/effect.h"

#include "base/maths.h"
#include "effects/options.h"
#include "wire/effect.h"

// The length of each command of version 1, by family and operation. An arrangement's members come on top.
static const uint16_t command_bytes[][WIRE_RESAMPLE + 1] = {
    [WIRE_RESOURCES] = {[WIRE_BIND] = sizeof(wire_bind), [WIRE_UNBIND] = sizeof(wire_command)},
    [WIRE_SLOTS] = {[WIRE_ADD_PAGE] = sizeof(wire_command),
                    [WIRE_USE_HRTF] = sizeof(wire_command),
                    [WIRE_START] = sizeof(wire_start),
                    [WIRE_RELEASE] = sizeof(wire_command),
                    [WIRE_SET] = sizeof(wire_set),
                    [WIRE_PLACE] = sizeof(wire_place),
                    [WIRE_ROUTE] = sizeof(wire_route),
                    [WIRE_LOOP] = sizeof(wire_loop),
                    [WIRE_SEEK] = sizeof(wire_seek),
                    [WIRE_PAUSE] = sizeof(wire_switch),
                    [WIRE_WITHDRAW] = sizeof(wire_switch),
                    [WIRE_STOP] = sizeof(wire_stop),
                    [WIRE_INSERT] = sizeof(wire_insert),
                    [WIRE_RESAMPLE] = sizeof(wire_resample)},
    [WIRE_BUSES] = {[WIRE_BUS_STATE] = sizeof(wire_bus_state),
                    [WIRE_BUS_SET] = sizeof(wire_bus_set),
                    [WIRE_BUS_SORT] = sizeof(wire_command)},
    [WIRE_EFFECTS] = {[WIRE_ARRANGE] = sizeof(wire_arrange), [WIRE_EFFECT_SET] = sizeof(wire_effect_set)},
    [WIRE_TAPS] = {[WIRE_TAP_PLACE] = sizeof(wire_tap_place), [WIRE_TAP_SEEN] = sizeof(wire_tap_seen)},
};

static bool has_right_length(const wire_command *command) {
    if (command->family >= BELL_COUNT_OF(command_bytes) ||
        command->operation >= BELL_COUNT_OF(*command_bytes))
        return false;
    const size_t length = (size_t)command->word_count * 8;
    size_t byte_count = command_bytes[command->family][command->operation];
    if (command->family == WIRE_EFFECTS && command->operation == WIRE_ARRANGE && length >= byte_count) {
        const uint32_t member_count = ((const wire_arrange *)command)->member_count;
        if (member_count > WIRE_MAX_MEMBERS)
            return false;
        byte_count += member_count * sizeof(wire_member);
    }
    return length == bell_command_bytes(byte_count);
}

static bus_life life_of(const bell_replay *replay, uint32_t id) {
    return ((const mix_bus *)replay->mix->resources[id])->life;
}

static bell_result admit_bus_state(bell_replay *replay, wire_bus_state *state) {
    REPLAY_REQUIRE(life_of(replay, state->command.target) != BUS_GONE && state->life != BUS_UNBORN &&
                       (uint32_t)state->life <= BUS_GONE,
                   "a bus's state is out of order");
    REPLAY_REQUIRE(!state->taps_resource ||
                       bell_replay_translate(replay, &state->taps_resource, RESOURCE_TAP_SET),
                   "a bus's taps are missing");
    return BELL_OK;
}

// A bus that is gone may have left the mixer's list, so no outlet may lead to it or from it.
static bell_result admit_bus_set(bell_replay *replay, wire_bus_set *set, bool *is_needed) {
    const uint32_t which_count = set->to_resource ? OUTLET_PRE_FADER + 1 : BUS_VALUE_COUNT;
    REPLAY_REQUIRE(!set->to_resource || bell_replay_translate(replay, &set->to_resource, RESOURCE_BUS),
                   "an outlet leads to no bus");
    REPLAY_REQUIRE(set->which < which_count && set->line < LINE_COUNT &&
                       bell_replay_is_valid_change(&set->change) && bell_replay_is_modest(set->quiet_value),
                   "a change to a bus is out of range");
    const bus_life from = life_of(replay, set->command.target);
    const bus_life to = set->to_resource ? life_of(replay, set->to_resource) : from;
    REPLAY_REQUIRE(from != BUS_UNBORN && to != BUS_UNBORN, "it changes a bus that has not been added");
    *is_needed = from != BUS_GONE && to != BUS_GONE;
    return BELL_OK;
}

static bell_result admit_bus_command(bell_replay *replay, wire_command *command, bool *is_needed) {
    if (command->operation == WIRE_BUS_SORT)
        return BELL_OK;
    REPLAY_REQUIRE(bell_replay_translate(replay, &command->target, RESOURCE_BUS), "a bus is missing");
    return command->operation == WIRE_BUS_STATE ? admit_bus_state(replay, (wire_bus_state *)command)
                                                : admit_bus_set(replay, (wire_bus_set *)command, is_needed);
}

static bell_result admit_member(bell_replay *replay, wire_arrange *arrange, uint32_t index) {
    wire_member *member = &arrange->members[index];
    REPLAY_REQUIRE(bell_replay_translate(replay, &member->resource, RESOURCE_EFFECT), "an effect is missing");
    REPLAY_REQUIRE(bell_replay_is_brief(member->fade_frames), "a fade is too long");
    for (uint32_t other = 0; other < index; other++)
        REPLAY_REQUIRE(arrange->members[other].resource != member->resource,
                       "an effect is in its chain twice");
    // One that is not there is silence.
    bell_replay_translate(replay, &member->side_chain_resource, RESOURCE_BUS_OUTPUT);
    return BELL_OK;
}

static bell_result admit_arrange(bell_replay *replay, replay_resource *chain, wire_arrange *arrange) {
    REPLAY_REQUIRE(arrange->channel_count && arrange->channel_count <= BELL_MAX_CHANNELS,
                   "a chain's channel count is out of range");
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
    REPLAY_REQUIRE(effect && (uint32_t)set->parameter < RAMPED_PARAMETER_COUNT &&
                       bell_replay_is_valid_change(&set->change),
                   "a change has no effect, or is out of range");
    const bell_parameter_info *info = bell_parameter_describe(set->parameter);
    set->change.target = bell_clampf(set->change.target, info->low, info->high);
    set->change.from = bell_clampf(set->change.from, info->low, info->high);
    set->resource = effect->id;
    *is_needed = !effect->is_stand_in;
    return BELL_OK;
}

static bell_result admit_effect_command(bell_replay *replay, wire_command *command, bool *is_needed) {
    replay_resource *chain = bell_replay_find(replay, command->target, RESOURCE_CHAIN);
    REPLAY_REQUIRE(chain, "a chain is missing");
    command->target = chain->id;
    return command->operation == WIRE_ARRANGE
               ? admit_arrange(replay, chain, (wire_arrange *)command)
               : admit_effect_set(replay, (wire_effect_set *)command, is_needed);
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
// That packet's header overwrites what has been dealt with.
bell_result bell_replay_apply(bell_replay *replay, replay_payload payload) {
    const wire_packet *given = bell_payload_take(&payload, 1, sizeof *given);
    REPLAY_REQUIRE(given && given->byte_count == sizeof *given + payload.byte_count,
                   "a packet's length is wrong");
    const uint64_t sequence = given->sequence;
    bool has_unbound = false;
    while (payload.byte_count) {
        wire_command *command = (wire_command *)payload.bytes;
        REPLAY_REQUIRE(payload.byte_count >= sizeof *command && command->word_count &&
                           bell_payload_take(&payload, command->word_count, 8) && has_right_length(command),
                       "a command is unknown, or its length is wrong");
        has_unbound |= command->family == WIRE_RESOURCES && command->operation == WIRE_UNBIND;
        bool is_needed = true;
        BELL_TRY(admit(replay, command, &is_needed));
        if (!is_needed)
            continue;
        const wire_packet alone = {sequence, sizeof alone + (uint64_t)command->word_count * 8};
        bell_mixer_apply(replay->mix, memcpy((char *)command - sizeof alone, &alone, sizeof alone), NULL);
    }
    if (has_unbound)
        bell_replay_collect(replay);
    return BELL_OK;
}
