// Encodes a sound with libFLAC.
#include "encode/encoders.h"

#include "io/text.h"

#if BELL_WITH_FLAC

#include "encode/comments.h"

#include <FLAC/metadata.h>
#include <FLAC/stream_encoder.h>
#include <string.h>

enum {
    SMALLEST_LEVEL = 8
};

typedef struct flac_writer {
    const source_sound *sound;
    uint32_t bits;
    FILE *out;
    FLAC__StreamEncoder *library;
} flac_writer;

static FLAC__StreamEncoderWriteStatus write_bytes(const FLAC__StreamEncoder *library, const FLAC__byte *bytes,
                                                  size_t byte_count, uint32_t frame_count, uint32_t block,
                                                  void *out) {
    (void)library, (void)frame_count, (void)block;
    return fwrite(bytes, 1, byte_count, out) == byte_count ? FLAC__STREAM_ENCODER_WRITE_STATUS_OK
                                                           : FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
}

// The library goes back at the end to note the size of the largest block, which spares a decoder a search.
static FLAC__StreamEncoderSeekStatus seek(const FLAC__StreamEncoder *library, FLAC__uint64 offset,
                                          void *out) {
    (void)library;
    return fseeko(out, (off_t)offset, SEEK_SET) == 0 ? FLAC__STREAM_ENCODER_SEEK_STATUS_OK
                                                     : FLAC__STREAM_ENCODER_SEEK_STATUS_ERROR;
}

static FLAC__StreamEncoderTellStatus tell(const FLAC__StreamEncoder *library, FLAC__uint64 *offset,
                                          void *out) {
    (void)library;
    *offset = (FLAC__uint64)ftello(out);
    return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
}

static bool fail_in_library(const flac_writer *self, bell_error *error) {
    if (ferror(self->out))
        return fail_on_file(error, "write a temporary file", self->sound->path);
    return fail_with(error, BELL_ERROR_UNSUPPORTED, "Choose another encoding.", "%s: libFLAC failed with %s",
                     self->sound->path, FLAC__stream_encoder_get_resolved_state_string(self->library));
}

static void add_comment(void *block, const char *comment) {
    const FLAC__StreamMetadata_VorbisComment_Entry entry = {(uint32_t)strlen(comment), (FLAC__byte *)comment};
    or_exit(FLAC__metadata_object_vorbiscomment_append_comment(block, entry, true) ? block : NULL);
}

static bool write_samples(void *user, float *samples, uint32_t frame_count, bell_error *error) {
    const flac_writer *self = user;
    int32_t codes[SOUND_BATCH_FRAMES * BELL_MAX_CHANNELS];
    for (size_t i = 0; i < (size_t)frame_count * self->sound->info.channel_count; i++)
        codes[i] = sample_to_integer(samples[i], self->bits);
    return FLAC__stream_encoder_process_interleaved(self->library, codes, frame_count) ||
           fail_in_library(self, error);
}

static bool start(const flac_writer *self, FLAC__StreamMetadata *comments) {
    FLAC__StreamEncoder *library = self->library;
    FLAC__stream_encoder_set_channels(library, self->sound->info.channel_count);
    FLAC__stream_encoder_set_sample_rate(library, self->sound->info.sample_rate);
    FLAC__stream_encoder_set_bits_per_sample(library, self->bits);
    FLAC__stream_encoder_set_compression_level(library, SMALLEST_LEVEL);
    FLAC__stream_encoder_set_streamable_subset(library, false); // It leaves out some sample rates.
    FLAC__stream_encoder_set_metadata(library, &comments, 1);
    return FLAC__stream_encoder_init_stream(library, write_bytes, seek, tell, NULL, self->out) ==
           FLAC__STREAM_ENCODER_INIT_STATUS_OK;
}

bool encode_flac(const source_sound *sound, uint32_t bits, FILE *out, bell_error *error) {
    flac_writer self = {sound, bits, out, or_exit(FLAC__stream_encoder_new())};
    FLAC__StreamMetadata *comments = or_exit(FLAC__metadata_object_new(FLAC__METADATA_TYPE_VORBIS_COMMENT));
    comments_visit(sound, sound->info.sample_rate, true, add_comment, comments);
    const bool is_done = (start(&self, comments) || fail_in_library(&self, error)) &&
                         sound_visit(sound, "Encoding", write_samples, &self, error) &&
                         (FLAC__stream_encoder_finish(self.library) || fail_in_library(&self, error));
    FLAC__stream_encoder_delete(self.library);
    FLAC__metadata_object_delete(comments);
    return is_done;
}

#else

bool encode_flac(const source_sound *sound, uint32_t bits, FILE *out, bell_error *error) {
    (void)bits, (void)out;
    return fail_with(error, BELL_ERROR_UNSUPPORTED, "Install libFLAC and build with -DBELL_WITH_FLAC=ON.",
                     "%s: this build cannot encode FLAC", sound->path);
}

#endif
