// Runs an ordered chain of effects over a bus or a voice, and edits it without clicks.
#include "render/chain.h"

#include "base/assert.h"
#include "base/maths.h"
#include "effects/effect.h"
#include "render/state.h"
#include "wire/effect.h"

#include <math.h>
#include <string.h>

typedef struct member {
    uint32_t resource, group, side_chain_resource;
    uint32_t fade_frames;
    uint32_t life_frames; // What is left to one that leaves.
    uint32_t rank;        // Its index in the last WIRE_ARRANGE.
    bool is_new;          // It has yet to start fading in.
    bool is_moving;       // It keeps its old place until it has faded away. The rest are in order of rank.
    bool is_leaving, fades_slowly, has_side_chain;
    bool is_engaged, is_revealed; // What its state was last told.
} member;

struct effect_chain {
    uint64_t frame;         // Up to which the members' ramps have run.
    uint64_t ducking_frame; // At which `ducking` holds.
    float ducking;
    uint32_t output_resource, channel_count, count;
    bool spreads_mono, is_held;
    bool always_listens; // One of its members does.
    bool is_quiet;       // Nothing passed in the last block, so edits need no fade.
    member members[WIRE_MAX_MEMBERS];
};

_Static_assert(sizeof(effect_chain) <= WIRE_CHAIN_BYTES, "a chain must fit its resource");

static effect_state *state_of(const mixer *mix, const member *one) {
    return mix->resources[one->resource];
}

static void age(member *one, uint64_t frame_count) {
    one->life_frames -= (uint32_t)bell_min64(one->life_frames, frame_count);
}

// Through a pause the ramps stand still, but members that leave grow older, since control frees them on time.
// A crossfade waits too, unless it has lost the member that it fades from.
static void hold(const mixer *mix, effect_chain *chain) {
    bool is_crossfading = false, is_cut = false;
    for (member *one = chain->members; one < chain->members + chain->count; one++) {
        bell_effect_finish_ramps(state_of(mix, one), mix->config.smooth_frames);
        age(one, mix->frame - chain->frame);
        const bool is_fading = bell_effect_is_fading(state_of(mix, one));
        is_crossfading |= is_fading;
        is_cut |= is_fading && one->is_leaving && !one->life_frames;
    }
    chain->is_quiet |= !is_crossfading || is_cut;
}

static void skip(const mixer *mix, effect_chain *chain) {
    for (member *one = chain->members; one < chain->members + chain->count; one++) {
        bell_effect_skip(state_of(mix, one), mix->frame - chain->frame);
        age(one, mix->frame - chain->frame);
    }
    chain->is_quiet = true;
}

// An idle bus or a virtual voice does not run its chain, but time passes for it too.
static void catch_up(const mixer *mix, effect_chain *chain) {
    if (chain->channel_count && chain->frame < mix->frame) {
        if (chain->is_held)
            hold(mix, chain);
        else
            skip(mix, chain);
    }
    chain->frame = mix->frame;
}

static void take_out(effect_chain *chain, uint32_t index) {
    chain->count--;
    memmove(chain->members + index, chain->members + index + 1, (chain->count - index) * sizeof(member));
}

static void put_in_place(effect_chain *chain, member one) {
    BELL_ASSERT(chain->count < WIRE_MAX_MEMBERS);
    uint32_t index = chain->count++;
    for (; index > 0 && (chain->members[index - 1].is_moving || chain->members[index - 1].rank > one.rank);
         index--)
        chain->members[index] = chain->members[index - 1];
    chain->members[index] = one;
}

static void update_member(member *one, const wire_arrange *command, uint32_t rank) {
    const wire_member *given = &command->members[rank];
    one->rank = rank;
    one->group = given->group;
    one->side_chain_resource = given->side_chain_resource;
    one->has_side_chain = given->has_side_chain;
    one->is_moving |= given->has_moved && !one->is_new;
    one->fade_frames = given->fade_frames;
    one->life_frames =
        one->is_leaving ? bell_min32(one->life_frames, given->life_frames) : given->life_frames;
    one->is_leaving = given->life_frames != 0;
    // A slow fade that is cut short starts again, from where it is.
    one->is_revealed |= one->fades_slowly && !given->fades_slowly;
    one->fades_slowly = given->fades_slowly;
}

static void arrange(effect_chain *chain, const wire_arrange *command) {
    BELL_ASSERT(command->member_count <= WIRE_MAX_MEMBERS && command->channel_count <= BELL_MAX_CHANNELS);
    bool is_placed[WIRE_MAX_MEMBERS] = {false};
    for (uint32_t index = chain->count; index-- > 0;) {
        uint32_t rank = 0;
        while (rank < command->member_count &&
               command->members[rank].resource != chain->members[index].resource)
            rank++;
        // One that has not been heard yet can simply be placed anew.
        if (rank == command->member_count || chain->members[index].is_new) {
            take_out(chain, index);
        } else {
            update_member(&chain->members[index], command, rank);
            is_placed[rank] = true;
        }
    }
    for (uint32_t rank = 0; rank < command->member_count; rank++) {
        if (is_placed[rank])
            continue;
        member one = {.resource = command->members[rank].resource, .is_new = true, .is_revealed = true};
        update_member(&one, command, rank);
        put_in_place(chain, one);
    }
    chain->output_resource = command->output_resource;
    chain->channel_count = command->channel_count;
    chain->spreads_mono = command->spreads_mono;
    chain->is_held = command->is_held;
}

static void attach_to_bus(mixer *mix, mix_bus *bus, effect_chain *chain) {
    if (!bus->chain && !bus->was_sounding)
        bell_chain_reset(mix, chain);
    bus->chain = chain;
}

void bell_chains_apply(mixer *mix, const wire_command *command) {
    effect_chain *chain = mix->resources[command->target];
    catch_up(mix, chain);
    if (command->operation == WIRE_ARRANGE) {
        const wire_arrange *arrangement = (const wire_arrange *)command;
        arrange(chain, arrangement);
        chain->always_listens = false;
        for (const member *one = chain->members; one < chain->members + chain->count; one++)
            chain->always_listens |= bell_effect_always_listens(state_of(mix, one));
        mix->buses.has_had_ducks |= chain->always_listens;
        if (arrangement->bus_resource)
            attach_to_bus(mix, mix->resources[arrangement->bus_resource], chain);
        return;
    }
    if (command->operation == WIRE_SCALE_TAILS) {
        const wire_scale_tails *scale = (const wire_scale_tails *)command;
        for (const member *one = chain->members; one < chain->members + chain->count; one++)
            bell_effect_scale_tail(state_of(mix, one), scale->ratio, scale->frame_count);
        return;
    }
    BELL_ASSERT(command->operation == WIRE_EFFECT_SET);
    const wire_effect_set *set = (const wire_effect_set *)command;
    if (set->change.jumps)
        bell_effect_ramp(mix->resources[set->resource], set->parameter, set->change.from, 0);
    bell_effect_ramp(mix->resources[set->resource], set->parameter, set->change.target,
                     set->change.frame_count);
}

static void finish_moves(const mixer *mix, effect_chain *chain) {
    for (uint32_t index = 0; index < chain->count;) {
        member one = chain->members[index];
        if (one.is_moving && (chain->is_quiet || bell_effect_is_hidden(state_of(mix, &one)))) {
            one.is_moving = false;
            take_out(chain, index);
            put_in_place(chain, one);
        } else {
            index++;
        }
    }
}

// Starts whatever fades the member's situation calls for.
static void start_fades(const mixer *mix, const effect_chain *chain, member *one) {
    effect_state *state = state_of(mix, one);
    const uint32_t smooth_frames = mix->config.smooth_frames;
    const uint32_t last_fade_frames = one->fades_slowly ? mix->config.rate : smooth_frames;
    const bool is_ending = one->is_leaving && one->life_frames <= last_fade_frames + BELL_BLOCK_FRAMES;
    const bool is_revealed = !one->is_moving && !is_ending;
    if (one->is_new)
        bell_effect_engage(state, false, 0);
    if (one->is_engaged == one->is_leaving || chain->is_quiet)
        bell_effect_engage(state, !one->is_leaving, chain->is_quiet ? 0 : one->fade_frames);
    if (one->is_revealed != is_revealed || chain->is_quiet)
        bell_effect_reveal(state, is_revealed,
                           chain->is_quiet ? 0
                           : is_ending     ? last_fade_frames
                                           : smooth_frames);
    one->is_new = false;
    one->is_engaged = !one->is_leaving;
    one->is_revealed = is_revealed;
}

static float peak_of(const mixer *mix, const effect_chain *chain, const float *samples) {
    float peak = 0;
    for (uint32_t channel = 0; channel < chain->channel_count; channel++)
        peak = bell_maxf(peak, mix->kernels.mix.peak(samples + channel * BELL_BLOCK_FRAMES));
    return peak;
}

// Keeps NaN and infinity out of the effects' states. Returns whether the block is silent.
static bool remove_non_finite(mixer *mix, const effect_chain *chain, float *samples) {
    const float peak = peak_of(mix, chain, samples);
    if (isinf(peak)) {
        for (uint32_t i = 0; i < chain->channel_count * BELL_BLOCK_FRAMES; i++)
            samples[i] = isfinite(samples[i]) ? samples[i] : 0;
        mix->fault_count++;
    }
    return peak == 0;
}

static size_t half_for(uint64_t end_frame) {
    return end_frame / BELL_BLOCK_FRAMES % 2;
}

void bell_chain_publish(mixer *mix, const effect_chain *chain, const float *samples) {
    wire_bus_output *output = mix->resources[chain->output_resource];
    const uint64_t end_frame = mix->frame + BELL_BLOCK_FRAMES;
    if (!output)
        return;
    memcpy(output->samples[half_for(end_frame)], samples,
           sizeof(float) * BELL_BLOCK_FRAMES * chain->channel_count);
    output->end_frames[half_for(end_frame)] = end_frame;
}

static const float *side_chain_of(const mixer *mix, const member *one) {
    const wire_bus_output *output = mix->resources[one->side_chain_resource];
    const size_t half = half_for(mix->frame);
    return output && output->end_frames[half] == mix->frame ? output->samples[half] : NULL;
}

bool bell_chain_has_listeners(const effect_chain *chain) {
    return chain->output_resource;
}

float bell_chain_ducking(mixer *mix, effect_chain *chain) {
    if (chain->ducking_frame > mix->frame)
        return chain->ducking;
    catch_up(mix, chain);
    const bool resumes = chain->ducking_frame < mix->frame;
    chain->ducking = 1;
    chain->ducking_frame = mix->frame + BELL_BLOCK_FRAMES;
    for (const member *one = chain->members; one < chain->members + chain->count; one++) {
        const effect_ports ports = {.kernels = &mix->kernels,
                                    .side_chain = side_chain_of(mix, one),
                                    .side_chain_channel_count = mix->config.channel_count};
        if (one->has_side_chain && (!one->is_new || chain->is_quiet))
            chain->ducking *= bell_effect_ducking(state_of(mix, one), &ports, resumes);
    }
    return chain->ducking;
}

void bell_chain_listen(mixer *mix, effect_chain *chain) {
    if (chain->always_listens)
        bell_chain_ducking(mix, chain);
}

// Returns whether it may have changed the samples.
static bool run(mixer *mix, member *one, effect_ports *ports) {
    const bool is_over = one->is_leaving && !one->life_frames;
    age(one, BELL_BLOCK_FRAMES);
    if (is_over) {
        bell_effect_reset(state_of(mix, one));
        return false;
    }
    ports->side_chain = side_chain_of(mix, one);
    ports->side_chain_channel_count = one->has_side_chain ? mix->config.channel_count : 0;
    const effect_outcome outcome = bell_effect_process(state_of(mix, one), ports);
    mix->fault_count += outcome == EFFECT_FAULTED;
    return outcome != EFFECT_IDLE;
}

// Runs the states of one effect, all on the same input. Returns whether the result is silent.
static bool run_group(mixer *mix, const effect_chain *chain, member *first, const member *end, float *samples,
                      bool is_silent) {
    planar_block input;
    effect_ports ports = {.kernels = &mix->kernels, .in = samples, .out = samples, .is_silent = is_silent};
    if (end - first > 1)
        ports.in = memcpy(input, samples, sizeof(float) * BELL_BLOCK_FRAMES * chain->channel_count);
    bool has_run = false;
    for (member *one = first; one < end; one++)
        has_run |= run(mix, one, &ports);
    return has_run ? remove_non_finite(mix, chain, samples) : is_silent;
}

bool bell_chain_process(mixer *mix, effect_chain *chain, float *samples, bool is_silent) {
    catch_up(mix, chain);
    finish_moves(mix, chain);
    member *const end = chain->members + chain->count;
    for (member *one = chain->members; one < end; one++)
        start_fades(mix, chain, one);

    if (chain->spreads_mono)
        memcpy(samples + BELL_BLOCK_FRAMES, samples, sizeof(float) * BELL_BLOCK_FRAMES);
    is_silent = is_silent || remove_non_finite(mix, chain, samples);
    bool is_quiet = is_silent;
    for (member *first = chain->members, *next = first; first < end; first = next) {
        while (next < end && next->group == first->group)
            next++;
        is_silent = run_group(mix, chain, first, next, samples, is_silent);
    }
    bool is_ringing = false;
    for (const member *one = chain->members; one < end; one++)
        is_ringing |= bell_effect_is_ringing(state_of(mix, one));
    chain->is_quiet = is_quiet && is_silent && !is_ringing;
    chain->frame += BELL_BLOCK_FRAMES;
    return !is_silent || is_ringing;
}

void bell_chain_stand_still(mixer *mix, effect_chain *chain) {
    catch_up(mix, chain);
    for (member *one = chain->members; one < chain->members + chain->count; one++) {
        bell_effect_finish_ramps(state_of(mix, one), mix->config.smooth_frames);
        age(one, BELL_BLOCK_FRAMES);
    }
    chain->frame += BELL_BLOCK_FRAMES;
    chain->ducking_frame += BELL_BLOCK_FRAMES;
}

void bell_chain_reset(mixer *mix, effect_chain *chain) {
    for (const member *one = chain->members; one < chain->members + chain->count; one++)
        bell_effect_reset(state_of(mix, one));
    chain->is_quiet = true;
}

void bell_chain_describe(const effect_chain *chain, wire_packet *packet, uint32_t id, uint32_t bus_resource) {
    if (!chain->channel_count)
        return;
    wire_arrange *command = bell_packet_append(packet, WIRE_EFFECTS, WIRE_ARRANGE, id,
                                               sizeof *command + chain->count * sizeof(wire_member));
    *command = (wire_arrange){command->command,
                              bus_resource,
                              chain->output_resource,
                              (uint16_t)chain->channel_count,
                              chain->spreads_mono,
                              chain->is_held,
                              chain->count};
    for (uint32_t index = 0; index < chain->count; index++) {
        const member *one = &chain->members[index];
        command->members[index] = (wire_member){
            one->resource,       one->group, one->side_chain_resource, one->fade_frames, one->life_frames,
            one->has_side_chain, false,      one->fades_slowly};
    }
}

void bell_chain_archive(archive *store, effect_chain *chain) {
    BELL_ARCHIVE_COUNT(store, "frame", chain->frame, UINT64_MAX);
    BELL_ARCHIVE_COUNT(store, "ducking_frame", chain->ducking_frame, UINT64_MAX);
    BELL_ARCHIVE_COUNT(store, "is_quiet", chain->is_quiet, true);
    for (member *one = chain->members; one < chain->members + chain->count; one++) {
        bell_archive_enter(store, "member");
        BELL_ARCHIVE_COUNT(store, "rank", one->rank, WIRE_MAX_MEMBERS);
        BELL_ARCHIVE_COUNT(store, "is_new", one->is_new, true);
        BELL_ARCHIVE_COUNT(store, "is_moving", one->is_moving, true);
        BELL_ARCHIVE_COUNT(store, "is_leaving", one->is_leaving, true);
        BELL_ARCHIVE_COUNT(store, "is_engaged", one->is_engaged, true);
        BELL_ARCHIVE_COUNT(store, "is_revealed", one->is_revealed, true);
        bell_archive_leave(store);
    }
}
