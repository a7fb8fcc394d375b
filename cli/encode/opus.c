// Encodes a sound with libopus, and wraps it in Ogg as RFC 7845 describes.
#include "encode/encoders.h"

#include "io/text.h"

#if BELL_WITH_OPUS_ENCODER

#include "encode/comments.h"
#include "encode/retimer.h"
#include "io/progress.h"

#include <math.h>
#include <ogg/ogg.h>
#include <opus_multistream.h>
#include <stdlib.h>
#include <string.h>

enum {
    RATE = 48000,
    PACKET_FRAMES = 960,
    MAX_PACKET_BYTES = 1280 * BELL_MAX_CHANNELS,
    // Before a loop's first frame the encoder hears this much of its end, so that its filters settle as they
    // will have when it comes to that end. The file keeps the last few of those packets, for the decoder's
    // sake.
    WARM_UP_PACKETS = 24,
    KEPT_WARM_UP_PACKETS = 4,
    // The noise of coding differs on the two sides of a loop's joint, which is a click unless it is faint
    // there.
    JOINT_KBPS_PER_CHANNEL = 256,
    JOINT_REACH_FRAMES = PACKET_FRAMES / 2,
    GAIN_STEPS_PER_DB = 256,
};

// The families of channel mapping.
enum {
    MONO_OR_STEREO = 0,
    SURROUND = 1,
};

// For each count of channels, where Opus keeps each of WAV's.
static const uint8_t channel_places[BELL_MAX_CHANNELS][BELL_MAX_CHANNELS] = {{0},
                                                                             {0, 1},
                                                                             {0, 2, 1},
                                                                             {0, 1, 2, 3},
                                                                             {0, 2, 1, 3, 4},
                                                                             {0, 2, 1, 5, 3, 4},
                                                                             {0, 2, 1, 6, 5, 3, 4},
                                                                             {0, 2, 1, 7, 5, 6, 3, 4}};

typedef struct opus_writer {
    const source_sound *sound;
    uint32_t kbps_per_channel;
    FILE *out;
    sound_margins margins;
    OpusMSEncoder *library;
    int family, stream_count, pair_count;
    uint8_t mapping[BELL_MAX_CHANNELS];
    int lookahead;    // How far the decoded frames lag those that went in.
    int gain;         // For the decoder to apply, in steps.
    int64_t length;   // In frames at RATE.
    int64_t pre_skip; // The decoded frames before the sound's first.
    ogg_stream_state ogg;
} opus_writer;

// The low-delay mode uses only CELT, the layer for music. Its decoder soon forgets its past, so a seek is
// exact and cheap, which in the layer for speech it is not.
static bool start_library(opus_writer *self, bell_error *error) {
    const int width = (int)self->sound->info.channel_count, mode = OPUS_APPLICATION_RESTRICTED_LOWDELAY;
    int status;
    self->family = width > 2 ? SURROUND : MONO_OR_STEREO;
    if (width <= 2 || sound_has_usual_speakers(self->sound)) {
        self->library = opus_multistream_surround_encoder_create(
            RATE, width, self->family, &self->stream_count, &self->pair_count, self->mapping, mode, &status);
    } else {
        // The surround encoder would take one of these channels for the LFE, and keep only its bass.
        for (; self->stream_count < width; self->stream_count++)
            self->mapping[self->stream_count] = (uint8_t)self->stream_count;
        self->library = opus_multistream_encoder_create(RATE, width, width, 0, self->mapping, mode, &status);
    }
    if (!self->library)
        return fail_with(error, BELL_ERROR_UNSUPPORTED, "Choose another encoding.",
                         "%s: libopus failed with %s", self->sound->path, opus_strerror(status));
    opus_multistream_encoder_ctl(self->library, OPUS_SET_COMPLEXITY(10));
    opus_multistream_encoder_ctl(self->library, OPUS_SET_VBR_CONSTRAINT(0));
    opus_multistream_encoder_ctl(self->library, OPUS_GET_LOOKAHEAD(&self->lookahead));
    return true;
}

static bool write_packet(opus_writer *self, ogg_packet packet, bool ends_page, bell_error *error) {
    or_exit(ogg_stream_packetin(&self->ogg, &packet) == 0 ? self : NULL);
    for (ogg_page page;
         ends_page ? ogg_stream_flush(&self->ogg, &page) : ogg_stream_pageout(&self->ogg, &page);)
        if (!encoded_write(self->sound, self->out, page.header, (size_t)page.header_len, error) ||
            !encoded_write(self->sound, self->out, page.body, (size_t)page.body_len, error))
            return false;
    return true;
}

static void put_text(oggpack_buffer *header, const char *text) {
    for (; *text; text++)
        oggpack_write(header, (uint8_t)*text, 8);
}

static void put_comment(void *header, const char *comment) {
    oggpack_write(header, strlen(comment), 32);
    put_text(header, comment);
}

static void count_comment(void *count, const char *comment) {
    (void)comment;
    ++*(uint32_t *)count;
}

static void put_format(const opus_writer *self, oggpack_buffer *header) {
    const bell_decoder_info *info = &self->sound->info;
    put_text(header, "OpusHead\1");
    oggpack_write(header, info->channel_count, 8);
    oggpack_write(header, (uint32_t)self->pre_skip, 16);
    oggpack_write(header, info->sample_rate, 32);
    oggpack_write(header, (uint32_t)self->gain, 16);
    oggpack_write(header, (uint32_t)self->family, 8);
    if (self->family == MONO_OR_STEREO)
        return;
    oggpack_write(header, (uint32_t)self->stream_count, 8);
    oggpack_write(header, (uint32_t)self->pair_count, 8);
    for (uint32_t c = 0; c < info->channel_count; c++)
        oggpack_write(header, self->mapping[c], 8);
}

static void put_tags(const opus_writer *self, oggpack_buffer *header) {
    uint32_t count = 0;
    comments_visit(self->sound, RATE, false, count_comment, &count);
    put_text(header, "OpusTags");
    put_comment(header, "Bellcote");
    oggpack_write(header, count, 32);
    comments_visit(self->sound, RATE, false, put_comment, header);
}

static bool write_header(opus_writer *self, void (*put)(const opus_writer *, oggpack_buffer *),
                         bell_error *error) {
    oggpack_buffer header;
    oggpack_writeinit(&header);
    put(self, &header);
    const ogg_packet packet = {.packet = or_exit(oggpack_get_buffer(&header)),
                               .bytes = oggpack_bytes(&header)};
    const bool is_written = write_packet(self, packet, true, error);
    oggpack_writeclear(&header);
    return is_written;
}

static bool is_near(int64_t packet_start, int64_t frame) {
    return frame + JOINT_REACH_FRAMES > packet_start &&
           frame - JOINT_REACH_FRAMES < packet_start + PACKET_FRAMES;
}

// Only the first loop plays unless a game names other points.
static bool is_at_joint(const opus_writer *self, int64_t packet_start) {
    const bell_decoder_info *info = &self->sound->info;
    if (!info->loop_count)
        return self->margins.before && (is_near(packet_start, 0) || is_near(packet_start, self->length));
    const bell_loop loop = retimed_loop(info, info->loops[0], RATE);
    return is_near(packet_start, loop.start_frame) || is_near(packet_start, loop.end_frame);
}

// Makes the packet that decodes to the frames from `start`. Returns its length, or 0 on a failure.
static int encode_packet(const opus_writer *self, retimer *input, int64_t start, uint8_t *bytes,
                         bell_error *error) {
    const uint32_t width = self->sound->info.channel_count;
    float samples[PACKET_FRAMES * BELL_MAX_CHANNELS], ordered[PACKET_FRAMES * BELL_MAX_CHANNELS];
    if (!retimer_read(input, start + self->lookahead, PACKET_FRAMES, samples, error))
        return 0;
    const float scale = (float)pow(10, -self->gain / (20.0 * GAIN_STEPS_PER_DB));
    for (size_t i = 0; i < PACKET_FRAMES; i++)
        for (uint32_t c = 0; c < width; c++)
            ordered[i * width + channel_places[width - 1][c]] = samples[i * width + c] * scale;
    const uint32_t kbps = is_at_joint(self, start) ? JOINT_KBPS_PER_CHANNEL : self->kbps_per_channel;
    opus_multistream_encoder_ctl(self->library, OPUS_SET_BITRATE((opus_int32)(1000 * kbps * width)));
    // The first packet that is kept cannot lean on those before it.
    opus_multistream_encoder_ctl(self->library, OPUS_SET_PREDICTION_DISABLED(start <= -self->pre_skip));
    const int count =
        opus_multistream_encode_float(self->library, ordered, PACKET_FRAMES, bytes, MAX_PACKET_BYTES);
    return count > 0 ? count
                     : fail_with(error, BELL_ERROR_UNSUPPORTED, "Choose another encoding.",
                                 "%s: libopus failed with %s", self->sound->path, opus_strerror(count));
}

// The last granule position trims the last packet to the sound's exact length.
static bool write_audio(opus_writer *self, bell_error *error) {
    retimer *input = retimer_create(self->sound, &self->margins, RATE);
    progress line = progress_start("Encoding");
    bool is_going = true;
    for (int64_t start = self->margins.before ? -WARM_UP_PACKETS * PACKET_FRAMES : -self->pre_skip;
         is_going && start < self->length; start += PACKET_FRAMES) {
        uint8_t bytes[MAX_PACKET_BYTES];
        const bool is_last = start + PACKET_FRAMES >= self->length;
        const ogg_packet packet = {.packet = bytes,
                                   .bytes = encode_packet(self, input, start, bytes, error),
                                   .e_o_s = is_last,
                                   .granulepos =
                                       self->pre_skip + (is_last ? self->length : start + PACKET_FRAMES)};
        is_going =
            packet.bytes > 0 && (start < -self->pre_skip || write_packet(self, packet, is_last, error));
        progress_update(&line, start > 0 ? (uint64_t)start : 0, (uint64_t)self->length);
    }
    progress_end(&line);
    retimer_free(input);
    return is_going;
}

static bool write_file(opus_writer *self, bell_error *error) {
    // The encoder clips what is far over full scale, so that goes in quieter and the decoder restores it.
    self->gain = (int)fmin(ceil(20 * log10(fmax(self->sound->peak, 1)) * GAIN_STEPS_PER_DB), INT16_MAX);
    self->pre_skip = self->margins.before ? KEPT_WARM_UP_PACKETS * PACKET_FRAMES : self->lookahead;
    or_exit(ogg_stream_init(&self->ogg, 1) == 0 ? self : NULL);
    const bool is_written = write_header(self, put_format, error) && write_header(self, put_tags, error) &&
                            write_audio(self, error);
    ogg_stream_clear(&self->ogg);
    return is_written;
}

bool encode_opus(const source_sound *sound, uint32_t kbps_per_channel, FILE *out, bell_error *error) {
    opus_writer self = {sound, kbps_per_channel, out, .length = (int64_t)retimed_length(&sound->info, RATE)};
    if (self.length > BELL_MAX_CLIP_FRAMES)
        return fail_with(error, BELL_ERROR_LIMIT, "Split it, or choose another encoding.",
                         "%s: at 48 kHz it would have more than %u frames", sound->path,
                         BELL_MAX_CLIP_FRAMES);
    if (!start_library(&self, error))
        return false;
    const bool is_done = margins_find(&self.margins, sound, error) && write_file(&self, error);
    margins_free(&self.margins);
    opus_multistream_encoder_destroy(self.library);
    return is_done;
}

#else

bool encode_opus(const source_sound *sound, uint32_t kbps_per_channel, FILE *out, bell_error *error) {
    (void)kbps_per_channel, (void)out;
    return fail_with(error, BELL_ERROR_UNSUPPORTED,
                     "Install libopus and libogg, and build with -DBELL_WITH_OPUS=ON.",
                     "%s: this build cannot encode Opus", sound->path);
}

#endif
