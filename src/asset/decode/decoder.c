// Serves any range of frames from the spans that a codec decodes.
#include "asset/decode/decoder.h"

#include "asset/codecs/codec.h"
#include "asset/codecs/facts.h"
#include "asset/codecs/speakers.h"

#include <math.h>
#include <string.h>

enum {
    NEAR_FRAMES = 16384, // Decoding through this many is about as cheap as a seek.
    NEAR_SECONDS = 10,   // The same, where each step of a search is a request to a server.
    BATCH_FRAMES = 256,
};

#define NOWHERE INT64_MAX

// If the byte source failed, that is the error to report, not what the parser concluded from the missing
// bytes.
static bell_result outcome(file_decoder *decoder, bell_result result, bell_error *error) {
    if (decoder->reader.failure.code != BELL_OK) {
        decoder->error = decoder->reader.failure;
        result = decoder->error.code;
    }
    if (result != BELL_OK && error)
        *error = decoder->error;
    return result;
}

static bell_result read_headers(file_decoder *decoder) {
    BELL_TRY(bell_open_by_content(decoder));
    // Converters copy the tag for a mask into other formats, and keep it when they mix down.
    const uint32_t mask = decoder->tags.speaker_mask;
    if (strcmp(decoder->facts.format, "flac") == 0 &&
        (uint32_t)__builtin_popcount(mask) <= decoder->facts.channel_count)
        bell_speakers_from_mask(decoder, mask);
    bell_speakers_finish(decoder);
    return bell_facts_finish(decoder);
}

bell_result bell_decode_open(byte_source *source, const decode_setup *setup, file_decoder **decoder,
                             bell_error *error) {
    const size_t window_bytes = (size_t)bell_min64(source->byte_count, BELL_PEEK_BYTES);
    file_decoder *self = bell_allocate(setup->allocator, sizeof *self + window_bytes);
    if (!self)
        return BELL_FAIL_MEMORY(error, "a decoder");
    *self = (file_decoder){
        .allocator = *setup->allocator,
        .custom_formats = setup->custom_formats,
        .watch = setup->watch,
        .shelf = setup->shelf,
        .reader = {.source = source, .end = source->byte_count, .window = (uint8_t *)(self + 1)},
        .gap_start = NOWHERE,
    };
    const bell_result result = outcome(self, read_headers(self), error);
    if (result == BELL_OK)
        *decoder = self;
    else
        bell_decode_close(self);
    return result;
}

const audio_facts *bell_decode_facts(const file_decoder *decoder) {
    return &decoder->facts;
}

bell_result bell_decode_expect(const file_decoder *decoder, uint32_t rate, uint32_t channel_count,
                               uint32_t frame_count, bell_error *error) {
    const audio_facts *facts = &decoder->facts;
    if (facts->rate != rate || facts->channel_count != channel_count || facts->frame_count != frame_count)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, "Call bell_clip_reload, and play it again.",
                         "the file's rate, channels or length have changed since the clip was loaded");
    return BELL_OK;
}

static int64_t end_of(const decoded_span *span) {
    return span->first_frame + span->frame_count;
}

void bell_decode_avoid_searches(file_decoder *decoder, bool avoids) {
    decoder->avoids_searches = avoids && decoder->methods->searches;
}

// Decodes until the span holds `frame`, or lies beyond it because the file lacks it.
static bell_result decode_up_to(file_decoder *decoder, uint32_t frame) {
    decoded_span *span = &decoder->span;
    const uint32_t near_frames = decoder->avoids_searches ? NEAR_SECONDS * decoder->facts.rate : NEAR_FRAMES;
    if (frame < decoder->gap_start || frame > end_of(span) + near_frames) {
        BELL_TRY(decoder->methods->seek(decoder->codec, frame));
        *span = (decoded_span){.first_frame = frame};
    }
    while (end_of(span) <= frame && decoder->reader.failure.code == BELL_OK) {
        *span = (decoded_span){0};
        BELL_TRY(decoder->methods->next(decoder->codec, span));
        if (span->frame_count == 0)
            span->first_frame = decoder->facts.frame_count;
        decoder->gap_start = span->first_frame < frame ? span->first_frame : frame;
    }
    return decoder->reader.failure.code;
}

static inline void copy_spaced(float *restrict to, const float *restrict from, size_t stride,
                               uint32_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = from[i * stride];
}

// Returns whether every sample was within the limit. The others become 0.
static bool copy_checked(float *restrict to, const float *restrict from, size_t stride, uint32_t count) {
    if (stride == 1)
        memcpy(to, from, count * sizeof *to);
    else if (stride == 2) // Spelled out, so that the compiler does it in vectors.
        copy_spaced(to, from, 2, count);
    else
        copy_spaced(to, from, stride, count);
    uint32_t good_count = 0;
    for (size_t i = 0; i < count; i++)
        good_count += fabsf(to[i]) <= BELL_MAX_SAMPLE;
    for (size_t i = 0; good_count < count && i < count; i++)
        to[i] = fabsf(to[i]) <= BELL_MAX_SAMPLE ? to[i] : 0;
    return good_count == count;
}

// Writes what the span, or the gap before it, has from `frame` on. Returns how many frames that is.
static uint32_t deliver(file_decoder *decoder, uint32_t frame, uint32_t most, float *const *channels,
                        uint32_t written) {
    const decoded_span *span = &decoder->span;
    const bool in_gap = frame < span->first_frame;
    const int64_t end = in_gap ? span->first_frame : end_of(span);
    const uint32_t count = (uint32_t)bell_min64((uint64_t)(end - frame), most);
    for (uint32_t c = 0; c < decoder->facts.channel_count; c++) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): codecs keep the channel count
        float *to = channels[c] + written;
        if (in_gap) {
            memset(to, 0, count * sizeof *to);
            bell_facts_warn(decoder, FLAW_DAMAGED);
        } else if (!copy_checked(
                       to, span->channels[decoder->sources[c]] + (frame - span->first_frame) * span->stride,
                       span->stride, count)) {
            bell_facts_warn(decoder, FLAW_BAD_SAMPLES);
        }
    }
    return count;
}

bell_result bell_decode_read(file_decoder *decoder, uint32_t first_frame, uint32_t frame_count,
                             float *const *channels, bell_error *error) {
    BELL_TRY(bell_check_range(error, "the end of a read", (double)first_frame + frame_count, 0,
                              decoder->facts.frame_count));
    decoder->reader.failure.code = BELL_OK;
    for (uint32_t written = 0; written < frame_count;) {
        const bell_result result = decode_up_to(decoder, first_frame + written);
        if (result != BELL_OK) {
            decoder->gap_start = NOWHERE;
            return outcome(decoder, result, error);
        }
        written += deliver(decoder, first_frame + written, frame_count - written, channels, written);
    }
    return BELL_OK;
}

bell_result bell_decode_read_interleaved(file_decoder *decoder, uint32_t first_frame, uint32_t frame_count,
                                         float *samples, bell_error *error) {
    const uint32_t channel_count = decoder->facts.channel_count;
    float batch[BELL_MAX_CHANNELS][BATCH_FRAMES], *channels[BELL_MAX_CHANNELS];
    for (uint32_t c = 0; c < BELL_MAX_CHANNELS; c++)
        channels[c] = batch[c];
    for (uint32_t done = 0, count; done < frame_count; done += count) {
        count = bell_min32(frame_count - done, BATCH_FRAMES);
        BELL_TRY(bell_decode_read(decoder, first_frame + done, count, channels, error));
        for (uint32_t c = 0; c < channel_count; c++)
            for (size_t i = 0; i < count; i++)
                samples[(done + i) * channel_count + c] = batch[c][i];
    }
    return BELL_OK;
}

// A window's scale depends on all of its samples, so they pass through floats.
bell_result bell_decode_window(file_decoder *decoder, uint32_t number, sample_view window,
                               bell_error *error) {
    float *floats =
        bell_allocate(&decoder->allocator, sizeof(float) * WIRE_WINDOW_FRAMES * window.channel_count);
    if (!floats)
        return BELL_FAIL_MEMORY(error, "a stream's buffer");
    float *channels[BELL_MAX_CHANNELS];
    for (size_t channel = 0; channel < window.channel_count; channel++)
        channels[channel] = floats + channel * WIRE_WINDOW_FRAMES;
    const uint32_t first = number * WIRE_WINDOW_FRAMES;
    const uint32_t count = bell_min32(WIRE_WINDOW_FRAMES, decoder->facts.frame_count - first);
    const bell_result result = bell_decode_read(decoder, first, count, channels, error);
    if (result == BELL_OK)
        bell_samples_write_window(window, 0, count, floats, WIRE_WINDOW_FRAMES);
    bell_free(&decoder->allocator, floats);
    return result;
}

void bell_decode_close(file_decoder *decoder) {
    if (!decoder)
        return;
    const bell_allocator allocator = decoder->allocator;
    if (decoder->codec)
        decoder->methods->close(decoder->codec);
    bell_free(&allocator, decoder->codec);
    bell_free(&allocator, decoder->loops.items);
    bell_free(&allocator, decoder->markers.items);
    bell_free(&allocator, decoder->listed_markers);
    bell_free(&allocator, decoder);
}
