// The depth that each codec gives a file, which decides whether a clip is held in 16 bits.
#include "base/memory.h"
#include "support/made_file.h"
#include "support/mocks/mock_files.h"

enum {
    BLOCK_FRAMES = 4096
};

static bool is_exact_in_16_bits(const decoded *file) {
    for (size_t i = 0; i < (size_t)file->facts->frame_count * file->facts->channel_count; i++) {
        const double scaled = file->samples[i] * 32768.0;
        if (scaled != floor(scaled) || scaled < INT16_MIN || scaled > INT16_MAX)
            return false;
    }
    return true;
}

// The depth must be known from the headers alone, and the samples must bear it out.
static void check_depth(file_content content, sample_depth depth) {
    decoded *file = decode_made(content);
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    file_decoder *unread;
    assert_ok(
        bell_decode_open(&file->memory.source, &(decode_setup){.allocator = &allocator}, &unread, NULL));
    assert_int_equal(bell_decode_facts(unread)->depth, depth);
    assert_int_equal(file->facts->depth, depth);
    assert_true(depth != DEPTH_16_BITS || is_exact_in_16_bits(file));
    assert_string_equal(file->facts->warning, "");
    bell_decode_close(unread);
    decoded_free(file);
}

#define check_files(depth, ...)                                                                              \
    for (const char *const *name = (const char *[]){__VA_ARGS__, NULL}; *name; name++)                       \
    check_depth(file_read(path_join(AUDIO_FILES, *name).text), depth)

static void wav_and_aiff_go_by_their_encoding(void **state) {
    (void)state;
    check_files(DEPTH_16_BITS, "wav/u8.wav", "wav/s16.wav", "wav/alaw.wav", "wav/mulaw.wav",
                "wav/ima_adpcm_mono.wav", "wav/ima_adpcm_stereo.wav", "wav/ms_adpcm_mono.wav",
                "wav/ms_adpcm_stereo.wav", "aiff/s8.aiff", "aiff/s16.aiff", "aiff/sowt.aif", "aiff/ulaw.aifc",
                "aiff/ima4.aifc");
    check_files(DEPTH_DEEPER, "wav/s24.wav", "wav/s24_in_32.wav", "wav/s32.wav", "wav/f32.wav", "wav/f64.wav",
                "aiff/s24.aiff", "aiff/fl32.aifc");
    check_depth(made_wav(made_wav_format(1, 1, 2, 12), TEXT("\xF0\x7F\x10\x80"), TEXT("")), DEPTH_16_BITS);
    check_depth(made_wav(made_wav_format(1, 1, 3, 20), TEXT("\xF0\xFF\x7F"), TEXT("")), DEPTH_DEEPER);
}

static void lossy_formats_are_lossy_in_any_container(void **state) {
    (void)state;
    skip_without(VORBIS);
    skip_without(OPUS);
    skip_without(MP3);
    check_files(DEPTH_LOSSY, "gapless/loop.ogg", "gapless/loop.opus", "gapless/loop_cbr.mp3",
                "wav/mp3_inside.wav");
}

static file_content with_checksum(file_content content, uint32_t polynomial, uint32_t byte_count,
                                  size_t offset, bool big_endian) {
    uint64_t sum = 0;
    for (size_t i = 0; i < content.byte_count; i++) {
        sum ^= (uint64_t)content.bytes[i] << 8 * (byte_count - 1);
        for (int bit = 0; bit < 8; bit++)
            sum = sum << 1 ^ (sum >> (8 * byte_count - 1) & 1) * polynomial;
    }
    const file_content tail = made_bytes(content.bytes + offset, content.byte_count - offset);
    return JOIN(made_head(content, offset), made_number(sum, byte_count, big_endian),
                made_tail(tail, tail.byte_count ? byte_count : 0));
}

/// A FLAC stream of ramps that are stored verbatim.
typedef struct flac_shape {
    uint32_t bits, block_count, rate, channel_count;
} flac_shape;

static file_content flac_header(flac_shape shape, bool is_last) {
    const uint64_t format = (uint64_t)shape.rate << 44 | (uint64_t)(shape.channel_count - 1) << 41 |
                            (uint64_t)(shape.bits - 1) << 36 | shape.block_count * BLOCK_FRAMES;
    return JOIN(TEXT("fLaC"), BIG(is_last << 7, 1), BIG(34, 3), BIG(BLOCK_FRAMES, 2), BIG(BLOCK_FRAMES, 2),
                made_zeros(3), BIG(3 * BLOCK_FRAMES * shape.channel_count + 16, 3), BIG(format, 8),
                made_zeros(16));
}

static file_content flac_block(flac_shape shape, uint32_t number) {
    const uint32_t width = shape.bits / 8, code = shape.bits == 16 ? 4 : 6;
    file_content block = with_checksum(
        JOIN(TEXT("\xFF\xF8\xC0"), BIG((shape.channel_count - 1) << 4 | code << 1, 1), BIG(number, 1)), 7, 1,
        5, true);
    for (uint32_t c = 0; c < shape.channel_count; c++) {
        const file_content samples = made_zeros(BLOCK_FRAMES * width);
        for (size_t i = 0; i < samples.byte_count; i++)
            samples.bytes[i] = (uint8_t)(i % 101);
        block = JOIN(block, TEXT("\2"), samples);
    }
    return with_checksum(block, 0x8005, 2, block.byte_count, true);
}

static file_content flac(uint32_t bits, uint32_t block_count) {
    const flac_shape shape = {bits, block_count, 44100, 1};
    file_content file = flac_header(shape, true);
    for (uint32_t i = 0; i < block_count; i++)
        file = JOIN(file, flac_block(shape, i));
    return file;
}

static file_content ogg_page(uint32_t serial, uint32_t number, uint32_t flags, uint64_t granule,
                             file_content packet) {
    const file_content lacing = made_zeros(packet.byte_count / 255);
    memset(lacing.bytes, 255, lacing.byte_count);
    return with_checksum(JOIN(TEXT("OggS\0"), BIG(flags, 1), LITTLE(granule, 8), LITTLE(serial, 4),
                              LITTLE(number, 4), made_zeros(4), BIG(lacing.byte_count + 1, 1), lacing,
                              BIG(packet.byte_count % 255, 1), packet),
                         0x04C11DB7, 4, 22, false);
}

static file_content ogg_flac(uint32_t serial, uint32_t bits, uint32_t rate, uint32_t channel_count) {
    const flac_shape shape = {bits, 1, rate, channel_count};
    return JOIN(ogg_page(serial, 0, 2, 0, JOIN(TEXT("\177FLAC\1\0\0\1"), flac_header(shape, false))),
                ogg_page(serial, 1, 0, 0, JOIN(TEXT("\x84\0\0\x08"), made_zeros(8))),
                ogg_page(serial, 2, 4, BLOCK_FRAMES, flac_block(shape, 0)));
}

static void flac_goes_by_its_deepest_part(void **state) {
    (void)state;
    skip_without(FLAC);
    check_files(DEPTH_16_BITS, "flac/s8_22050.flac", "flac/s16_44100.flac", "flac/in_ogg.oga");
    check_files(DEPTH_DEEPER, "flac/s24_96000.flac");
    // The longer ones are opened by looking at a few places.
    for (uint32_t count = 3; count < 100; count += 60) {
        check_depth(JOIN(flac(16, count), flac(16, count)), DEPTH_16_BITS);
        check_depth(JOIN(flac(16, count), flac(24, count)), DEPTH_DEEPER);
        check_depth(JOIN(flac(24, count), flac(16, count)), DEPTH_DEEPER);
        check_depth(JOIN(flac(16, count), flac(24, 1), flac(16, 2)), DEPTH_DEEPER);
    }
}

// The blocks are numbered straight through, and the deep one lies between the places that opening looks at.
static void a_clip_keeps_a_deep_block_that_only_reading_finds(void **state) {
    (void)state;
    skip_without(FLAC);
    const flac_shape shape = {16, 120, RATE, 1}, deep = {24, 120, RATE, 1};
    file_content content = flac_header(shape, true);
    for (uint32_t i = 0; i < shape.block_count; i++)
        content = JOIN(content, flac_block(i == 15 ? deep : shape, i));
    decoded *file = decode_made(content);
    assert_false(is_exact_in_16_bits(file));

    stage *scene = stage_open();
    bell_clip clip;
    assert_ok(bell_clip_load_bytes(scene->engine, content.bytes, content.byte_count,
                                   &CLIP_OPTIONS(.stream = true), &clip));
    assert_int_equal(stage_clip(scene, clip).storage, BELL_STORAGE_INT16);
    assert_ok(bell_clip_release(scene->engine, clip));
    assert_ok(bell_clip_load_bytes(scene->engine, content.bytes, content.byte_count, NULL, &clip));
    const size_t byte_count = sizeof(float) * file->facts->frame_count;
    assert_int_equal(stage_status(scene).clip_bytes, byte_count);
    float *samples = malloc(byte_count);
    assert_ok(bell_clip_read(scene->engine, clip, 0, file->facts->frame_count, samples));
    assert_memory_equal(samples, file->samples, byte_count);
    free(samples);
    stage_close(scene);
    decoded_free(file);
}

static void an_ogg_chain_is_in_floats_unless_its_links_agree(void **state) {
    (void)state;
    skip_without(FLAC);
    check_depth(JOIN(ogg_flac(1, 16, 44100, 1), ogg_flac(2, 16, 44100, 1)), DEPTH_16_BITS);
    check_depth(JOIN(ogg_flac(1, 16, 44100, 1), ogg_flac(2, 24, 44100, 1)), DEPTH_DEEPER);
    check_depth(JOIN(ogg_flac(1, 24, 44100, 1), ogg_flac(2, 16, 44100, 1)), DEPTH_DEEPER);
    skip_without(VORBIS);
    const char *const path = AUDIO_FILES "gapless/loop.ogg";
    decoded *vorbis = decode_path(path);
    const uint32_t rate = vorbis->facts->rate, channel_count = vorbis->facts->channel_count;
    decoded_free(vorbis);
    check_depth(JOIN(file_read(path), file_read(path)), DEPTH_LOSSY);
    check_depth(JOIN(file_read(path), ogg_flac(1, 16, rate, channel_count)), DEPTH_DEEPER);
    check_depth(JOIN(ogg_flac(1, 16, rate, channel_count), file_read(path)), DEPTH_DEEPER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wav_and_aiff_go_by_their_encoding),
        cmocka_unit_test(lossy_formats_are_lossy_in_any_container),
        cmocka_unit_test(flac_goes_by_its_deepest_part),
        cmocka_unit_test(a_clip_keeps_a_deep_block_that_only_reading_finds),
        cmocka_unit_test(an_ogg_chain_is_in_floats_unless_its_links_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
