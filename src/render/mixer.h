// The render half: takes packets, gives sound and reports. Nothing here allocates, locks or calls the system.
#ifndef BELL_RENDER_MIXER_H
#define BELL_RENDER_MIXER_H

#include "wire/config.h"
#include "wire/packet.h"
#include "wire/report.h"

typedef struct mixer mixer;

/// Told, on the mixer's thread, of all that decides the output. It is under the same rules as the mixer.
typedef struct mixer_observer mixer_observer;
struct playhead;
struct mixer_observer {
    /// A packet has been applied.
    void (*packet)(mixer_observer *self, mixer *mix, const wire_packet *packet);
    /// What a slot's stream or ring holds for the block that starts at `frame`.
    void (*feed)(mixer_observer *self, uint64_t frame, uint32_t slot_number, const struct playhead *play);
    /// The planar block that ends at `frame`.
    void (*block)(mixer_observer *self, uint64_t frame, const float *samples);
};

/// How much aligned memory a mixer needs. It owns no other, so freeing that memory is the end of it.
size_t bell_mixer_bytes(void);

/// Builds a mixer, off the audio thread.
mixer *bell_mixer_init(void *memory, const wire_config *config, bell_isa isa);

/// Moves the table of resources into a larger one, which is zeroed and must last until the next move. A mixer
/// starts with room for WIRE_FIRST_RESOURCES ids.
void bell_mixer_move_table(mixer *mix, void **table, uint32_t room);

/// Sets an observer, or none. Any thread may call it. The one before must last until a packet that is sent
/// after this call has been applied.
void bell_mixer_set_observer(mixer *mix, mixer_observer *observer);

/// Applies a whole packet. `memories` has the memory for each WIRE_BIND in it, in order.
void bell_mixer_apply(mixer *mix, const wire_packet *packet, void *const *memories);

/// Writes interleaved frames. It mixes whole blocks, and keeps what is left over for the next call.
void bell_mixer_render(mixer *mix, float *samples, uint32_t frame_count);

/// For a host that only ever takes whole blocks: mixes one, and gives its planar channels.
const float *bell_mixer_render_block(mixer *mix);

/// How many frames are left over. At 0, the next frame starts a block.
uint32_t bell_mixer_frames_in_hand(const mixer *mix);

/// Has the streams ask now for what the next block needs, so that an offline host can fetch it first.
void bell_mixer_request_windows(mixer *mix);

/// Writes a report, in as much memory as control asked for along with the last packet.
void bell_mixer_report(mixer *mix, wire_report *report);

#endif
