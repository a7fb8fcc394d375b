// Writes the commands for a real voice's sends.
#include "control/engine.h"
#include "control/voices/group.h"
#include "control/voices/placement.h"
#include "control/voices/sends.h"

// Out of the world there is no distance for a send to come before.
static bool skips_distance(const voice_record *voice, const voice_send *send) {
    return send->is_pre_fader && voice->placement == BELL_PLACEMENT_WORLD && !bell_voice_sums_placed(voice);
}

void bell_sends_write(const bell_engine *engine, wire_packet *packet, const voice_record *voice,
                      bool starts) {
    voice_sends *sends = bell_voice_sends(voice);
    bell_sends_catch_up(engine, voice);
    sends->tick = bell_voice_now(engine, voice);
    wire_send_gain gains[WIRE_MAX_SENDS];
    uint32_t count = 0;
    for (const voice_send *send = sends->items; send < sends->items + bell_sends_total(sends); send++)
        if (bell_send_bus(&engine->buses, send))
            gains[count++] =
                (wire_send_gain){bell_send_bus(&engine->buses, send)->resource, skips_distance(voice, send),
                                 bell_ramp_at(&send->gain, 0), send->gain.target};
    wire_send *command = bell_packet_append(packet, WIRE_SLOTS, WIRE_SEND, voice->slot,
                                            sizeof *command + count * sizeof *gains);
    *command = (wire_send){command->command, bell_bus_at(&engine->buses, voice->bus_index)->resource,
                           starts || voice->changes & JUMPED_SENDS, sends->frames_left, count};
    memcpy(command->sends, gains, count * sizeof *gains);
}

void bell_sends_write_place(const bell_engine *engine, wire_packet *packet, const voice_record *voice,
                            uint32_t glide_blocks) {
    const voice_sends *sends = bell_voice_sends(voice);
    for (uint32_t i = 0; i < bell_sends_total(sends); i++) {
        if (skips_distance(voice, &sends->items[i])) {
            wire_place *place =
                bell_packet_append(packet, WIRE_SLOTS, WIRE_PLACE_SENDS, voice->slot, sizeof *place);
            bell_voice_place_pre_fader(engine, voice, glide_blocks, &place->placement);
            return;
        }
    }
}
