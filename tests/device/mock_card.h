// A sound card for ALSA, as a plug-in, with no server behind it. Like most it takes only 16-bit stereo at 48
// kHz.
#ifndef TEST_DEVICE_MOCK_CARD_H
#define TEST_DEVICE_MOCK_CARD_H

#include <stdatomic.h>
#include <stdint.h>

enum {
    CARD_RATE = 48000,
    CARD_FRAMES = 60 * CARD_RATE
};

typedef struct mock_card {
    atomic_bool is_unplugged;
    /// The snd_pcm_state_t that a running stream falls into next, as the kernel would put it there, or 0.
    atomic_int next_state;
    atomic_int open_count;
    _Atomic uint32_t frame_count;
    int16_t left[CARD_FRAMES]; ///< All that has been written to it.
} mock_card;

/// The test and ALSA load one copy of the plug-in.
__attribute__((visibility("default"))) extern mock_card the_card;

#endif
