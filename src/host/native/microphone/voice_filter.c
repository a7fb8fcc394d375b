// Cleans a microphone's sound through speexdsp, which needs the echo lined up for it.
#include "host/native/microphone/voice_filter.h"

#include "base/error.h"

#if BELL_WITH_SPEEX

#include "base/maths.h"
#include "base/memory.h"
#include "dsp/analysis/echo_aligner.h"

#include <math.h>
#include <speex/speex_echo.h>
#include <speex/speex_preprocess.h>

// The canceller models an echo path this many pieces long. A longer one would adapt more slowly.
enum {
    PIECES_A_SECOND = 100,
    TAIL_PIECES = 15,
    MAX_PIECE_FRAMES = 192000 / PIECES_A_SECOND
};

struct voice_filter {
    bell_allocator allocator;
    echo_aligner *aligner;
    SpeexEchoState *canceller;
    SpeexPreprocessState *cleaner;
    uint32_t frame_count;
    bool cancel_echo, cleans;
};

bell_result bell_voice_filter_open(const bell_allocator *allocator, uint32_t rate, voice_filter **opened,
                                   bell_error *error) {
    voice_filter *filter = bell_allocate_zeroed(allocator, 1, sizeof *filter);
    echo_aligner *aligner = bell_echo_aligner_create(allocator, rate);
    if (!filter || !aligner) {
        bell_free(allocator, filter);
        bell_echo_aligner_free(aligner, allocator);
        return BELL_FAIL_MEMORY(error, "cleaning the microphone's sound");
    }
    int hz = (int)rate;
    const int frame_count = hz / PIECES_A_SECOND;
    *filter = (voice_filter){*allocator,
                             aligner,
                             speex_echo_state_init(frame_count, TAIL_PIECES * frame_count),
                             speex_preprocess_state_init(frame_count, hz),
                             (uint32_t)frame_count,
                             false,
                             false};
    speex_echo_ctl(filter->canceller, SPEEX_ECHO_SET_SAMPLING_RATE, &hz);
    bell_voice_filter_switch(filter, true, true, true);
    *opened = filter;
    return BELL_OK;
}

uint32_t bell_voice_filter_frames(const voice_filter *filter) {
    return filter->frame_count;
}

void bell_voice_filter_switch(voice_filter *filter, bool cancel_echo, bool suppress_noise,
                              bool control_gain) {
    int denoise = suppress_noise, agc = control_gain;
    filter->cancel_echo = cancel_echo;
    filter->cleans = suppress_noise || control_gain;
    speex_preprocess_ctl(filter->cleaner, SPEEX_PREPROCESS_SET_DENOISE, &denoise);
    speex_preprocess_ctl(filter->cleaner, SPEEX_PREPROCESS_SET_AGC, &agc);
    // With this, noise suppression also takes out what is left of the echo, and gain control does not raise
    // it.
    speex_preprocess_ctl(filter->cleaner, SPEEX_PREPROCESS_SET_ECHO_STATE,
                         cancel_echo ? filter->canceller : NULL);
}

void bell_voice_filter_played(voice_filter *filter, const float *mono, uint32_t frame_count) {
    bell_echo_aligner_play(filter->aligner, mono, frame_count);
}

static void to_integers(int16_t *out, const float *samples, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        out[i] = (int16_t)lrintf(bell_clampf(samples[i] * 32768, -32767, 32767));
}

void bell_voice_filter_process(voice_filter *filter, float *mono) {
    // The aligner runs even while it is not needed, so that switching on finds it in step.
    float reference[MAX_PIECE_FRAMES];
    const bool has_jumped = bell_echo_aligner_align(filter->aligner, mono, reference, filter->frame_count);
    int16_t heard[MAX_PIECE_FRAMES], played[MAX_PIECE_FRAMES], cancelled[MAX_PIECE_FRAMES], *result = heard;
    to_integers(heard, mono, filter->frame_count);
    if (filter->cancel_echo) {
        to_integers(played, reference, filter->frame_count);
        speex_echo_cancellation(filter->canceller, heard, played, result = cancelled);
    }
    if (has_jumped)
        speex_echo_state_reset(filter->canceller);
    if (filter->cleans)
        speex_preprocess_run(filter->cleaner, result);
    for (uint32_t i = 0; (filter->cancel_echo || filter->cleans) && i < filter->frame_count; i++)
        mono[i] = (float)result[i] / 32768;
}

void bell_voice_filter_close(voice_filter *filter) {
    if (!filter)
        return;
    const bell_allocator allocator = filter->allocator;
    speex_preprocess_state_destroy(filter->cleaner);
    speex_echo_state_destroy(filter->canceller);
    bell_echo_aligner_free(filter->aligner, &allocator);
    bell_free(&allocator, filter);
}

#else

bell_result bell_voice_filter_open(const bell_allocator *allocator, uint32_t rate, voice_filter **opened,
                                   bell_error *error) {
    (void)allocator, (void)rate, (void)opened;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                     "Install speexdsp and build with BELL_WITH_SPEEX, or switch all three off.",
                     "this build has no echo cancellation, noise suppression or gain control");
}

// No filter can exist, so these are never reached.

uint32_t bell_voice_filter_frames(const voice_filter *filter) {
    (void)filter;
    return 0;
}

void bell_voice_filter_switch(voice_filter *filter, bool cancel_echo, bool suppress_noise,
                              bool control_gain) {
    (void)filter, (void)cancel_echo, (void)suppress_noise, (void)control_gain;
}

void bell_voice_filter_played(voice_filter *filter, const float *mono, uint32_t frame_count) {
    (void)filter, (void)mono, (void)frame_count;
}

void bell_voice_filter_process(voice_filter *filter, float *mono) {
    (void)filter, (void)mono;
}

void bell_voice_filter_close(voice_filter *filter) {
    (void)filter;
}

#endif
