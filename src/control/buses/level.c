// Moves a bus's levels, and opens and shuts its outlets.
#include "control/engine.h"

#include "base/assert.h"

void bell_bus_touch(bus_graph *graph, bus_record *bus) {
    if (bus->is_busy)
        return;
    bus->is_busy = true;
    bus->next_busy = graph->first_busy;
    graph->first_busy = bus;
}

// If the line is set at once or with BELL_DECLICK and then ramped in the same update, the ramp must start
// from the value that was set. So both are remembered until the packet is sent.
void bell_bus_move(bell_engine *engine, bus_record *bus, bus_level *level, level_line line, float target,
                   uint32_t frame_count) {
    const unsigned bit = 1U << line;
    if (!(level->changed_bits & bit))
        level->running[line] = level->copy.lines[line];
    if (frame_count == BELL_DECLICK) {
        frame_count = engine->config.smooth_frames;
        level->quiet_values[line] = target;
        level->quiet_bits |= bit;
    } else if (!frame_count) {
        level->running[line] = bell_ramp_still(target);
        level->jumped_bits |= bit;
        level->quiet_bits &= ~bit;
    }
    bell_change_ramp(&level->copy.lines[line], target, frame_count);
    bell_line_set_clocked(&level->copy, line, false);
    level->changed_bits |= bit;
    bell_bus_touch(&engine->buses, bus);
}

void bell_bus_fade(bell_engine *engine, bus_record *bus, bus_level *level, level_line line, float target,
                   uint32_t frame_count) {
    bell_bus_move(engine, bus, level, line, target, frame_count);
    const bool is_switch = level == &bus->values[BUS_UNMUTED] || level == &bus->values[BUS_UNPAUSED];
    bell_line_set_clocked(&level->copy, line,
                          !is_switch && level->copy.lines[line].frames_left > engine->config.smooth_frames);
}

void bell_bus_set_own(bell_engine *engine, bus_record *bus, bus_level *level, float target,
                      uint32_t frame_count) {
    if (level->is_overridden)
        level->game_value = target;
    else
        bell_bus_fade(engine, bus, level, LINE_OWN, target, frame_count);
}

void bell_bus_set_override(bell_engine *engine, bus_record *bus, bus_level *level, const float *override,
                           uint32_t frame_count) {
    level->game_value = bell_level_own(level);
    level->is_overridden = override != NULL;
    const float target = override ? *override : level->game_value;
    if (target != level->copy.lines[LINE_OWN].target)
        bell_bus_move(engine, bus, level, LINE_OWN, target, frame_count);
}

static outlet_record *find(const bus_record *bus, const bus_record *to, outlet_kind kind) {
    for (uint32_t i = 0; i < bus->outlets.count; i++)
        if (bus->outlets.items[i].to == to && bus->outlets.items[i].kind == kind)
            return &bus->outlets.items[i];
    return NULL;
}

outlet_record *bell_bus_send_to(const bus_record *bus, const bus_record *to) {
    for (uint32_t i = 0; i < bus->outlets.count; i++)
        if (bus->outlets.items[i].to == to && bell_outlet_is_send(&bus->outlets.items[i]))
            return &bus->outlets.items[i];
    return NULL;
}

const outlet_record *bell_bus_parent_outlet(const bus_record *bus) {
    return find(bus, bus->parent, OUTLET_PARENT);
}

bell_result bell_bus_reserve_outlets(bell_engine *engine, bus_record *bus, uint32_t count) {
    if (!BELL_RESERVE(&engine->allocator, bus->outlets, bus->outlets.count + count))
        return BELL_FAIL_MEMORY(&engine->error, "a bus's sends");
    return BELL_OK;
}

static void move_gate(bell_engine *engine, bus_record *bus, outlet_record *outlet, float gate,
                      uint32_t frame_count) {
    bell_bus_fade(engine, bus, &outlet->level, LINE_GATE, gate, frame_count);
    engine->buses.has_new_shape = engine->buses.has_stale_sliders = true;
}

void bell_bus_shut(bell_engine *engine, bus_record *bus, outlet_record *outlet, uint32_t frame_count) {
    move_gate(engine, bus, outlet, 0, frame_count);
}

// An outlet that is still fading out here may already be gone in render, so every line of its level is sent
// again.
static outlet_record *open_outlet(bell_engine *engine, bus_record *bus, bus_record *to, outlet_kind kind,
                                  float gain, uint32_t frame_count) {
    outlet_record *outlet = find(bus, to, kind);
    if (!outlet) {
        BELL_ASSERT(bus->outlets.count < bus->outlets.capacity);
        outlet = &bus->outlets.items[bus->outlets.count++];
        *outlet = (outlet_record){
            .to = to, .kind = kind, .is_unsent = true, .level = {.copy = bell_level_still(0, gain)}};
    }
    outlet->level.changed_bits = (1U << LINE_COUNT) - 1;
    move_gate(engine, bus, outlet, 1, frame_count);
    return outlet;
}

void bell_bus_open_parent(bell_engine *engine, bus_record *bus, bus_record *parent, uint32_t frame_count) {
    if (bus->parent == parent)
        return;
    // Every earlier parent fades out over the same time, so that the parents' gains always sum to 1.
    for (uint32_t i = 0; i < bus->outlets.count; i++)
        if (bus->outlets.items[i].kind == OUTLET_PARENT && bus->outlets.items[i].to != parent)
            bell_bus_shut(engine, bus, &bus->outlets.items[i], frame_count);
    bus->parent = parent;
    open_outlet(engine, bus, parent, OUTLET_PARENT, 1, frame_count);
}

void bell_bus_open_send(bell_engine *engine, bus_record *bus, bus_record *to, float gain, bool pre_fader,
                        uint32_t frame_count) {
    const outlet_kind kind = pre_fader ? OUTLET_PRE_FADER : OUTLET_POST_FADER;
    outlet_record *send = bell_bus_send_to(bus, to);
    if (send && send->kind == kind && bell_level_own(&send->level) == gain &&
        !bell_level_is_moving(&send->level.copy))
        return;
    if (send && send->kind != kind)
        bell_bus_shut(engine, bus, send, frame_count);
    if (!send || send->kind != kind) {
        const bool is_described = send && send->is_described;
        send = open_outlet(engine, bus, to, kind, gain, frame_count);
        send->is_described = is_described;
        // A send that is restored while it fades out has missed any modulation since its removal.
        send->level.is_overridden = false;
        bell_bus_move(engine, bus, &send->level, LINE_SHARE, 1, BELL_DECLICK);
        bell_bus_move(engine, bus, &send->level, LINE_OFFSET, 0, BELL_DECLICK);
        engine->buses.has_new_targets = true;
    } else if (send->level.copy.lines[LINE_GATE].frames_left) {
        bell_bus_fade(engine, bus, &send->level, LINE_GATE, 1, frame_count);
    }
    bell_bus_set_own(engine, bus, &send->level, gain, frame_count);
}
