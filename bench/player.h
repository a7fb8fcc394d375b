// One face for Bellcote and OpenAL Soft, so that a workload gives both the same work.
#ifndef BENCH_PLAYER_H
#define BENCH_PLAYER_H

#include "wav.h"

enum {
    CLIP_COUNT = 64,
    CLIP_SECONDS = 2,
    REVERB_COUNT = 2,
    STREAM_COUNT = 2
};

static const float reverb_decay_seconds[REVERB_COUNT] = {1.2f, 2.5f};

typedef struct player_setup {
    const int16_t *clips;   ///< CLIP_COUNT clips of CLIP_SECONDS, end to end.
    const char *music_path; ///< A file from write_noise for up to STREAM_COUNT voices, or NULL.
    uint32_t clip_rate;
    uint32_t voice_count;
    uint32_t real_count; ///< How many of the voices are mixed. Only Bellcote can mix fewer than all.
    uint32_t bus_count;  ///< Buses to share the voices among, or 0. Only Bellcote has them.
    bool is_positioned;  ///< By position with inverse distance, or else by pan.
    bool is_stereo;      ///< The clips have two channels, and each goes straight to its speaker.
    bool is_binaural;
    bool has_lowpass; ///< Every voice is behind a wall, which takes away its treble.
    bool has_effects; ///< Each bus sends to one of the reverbs in turn, and the output is limited.
    bell_resampler resampler;
    bell_isa isa;
} player_setup;

/// One of the clips.
static inline sound clip_of(const player_setup *setup, size_t index) {
    const uint32_t frame_count = CLIP_SECONDS * setup->clip_rate, channel_count = setup->is_stereo ? 2 : 1;
    return (sound){setup->clips + index * frame_count * channel_count, frame_count, channel_count,
                   setup->clip_rate};
}

typedef struct voice_setup {
    uint32_t clip, bus, offset_frames;
    float gain, pan, rate;
    bell_vec3 position;
    bool loops;
    bool is_stream; ///< It loops the music from its file, straight to the speakers, at rate 1.
} voice_setup;

typedef struct player player;

/// A stereo mixer at RATE. Voices are known by their index.
struct player {
    char name[96];
    /// Comes before a game frame's changes.
    void (*begin_tick)(player *self);
    void (*start)(player *self, uint32_t index, const voice_setup *voice);
    /// Moves the first `count` voices.
    void (*move)(player *self, const bell_vec3 *positions, uint32_t count);
    void (*move_listener)(player *self, bell_vec3 position);
    void (*stop_all)(player *self);
    /// Hands a game frame's changes to the mixer.
    void (*end_tick)(player *self);
    /// Mixes BLOCK_FRAMES interleaved frames.
    void (*render)(player *self, float *samples);
    /// How many voices it says that it is mixing.
    uint32_t (*count_mixed)(player *self);
    void (*close)(player *self);
};

typedef player *player_opener(const player_setup *setup);

/// Bellcote, pulled as a game's own audio callback would.
player_opener open_bellcote;

/// OpenAL Soft on a loopback device. Only one may be open at a time.
player_opener open_openal;

/// For messages.
static inline const char *name_of(player_opener *open) {
    return open == open_bellcote ? "Bellcote" : "OpenAL Soft";
}

/// The engine of a player from open_bellcote.
bell_engine *bellcote_engine(player *self);

/// The handle of one of its voices.
bell_voice bellcote_voice(player *self, uint32_t index);

/// How much memory its engine holds.
size_t bellcote_bytes(player *self);

#endif
