// The public decoder, and files through the game's file system and the operating system's.
#include <bellcote/decoder.h>

#include "support/decoded.h"
#include "support/mocks/counting_allocator.h"
#include "support/named_pipe.h"
#include "support/test.h"

// One file, which gives a few bytes at a time.
typedef struct slow_file {
    file_content content;
    size_t position;
    bool is_broken;
    int open_count;
} slow_file;

static bell_result slow_open(void *user, const char *path, void **file, uint64_t *byte_count) {
    slow_file *self = *file = user;
    if (strcmp(path, "pak:theme") != 0)
        return BELL_ERROR_NOT_FOUND;
    self->position = 0;
    self->open_count++;
    *byte_count = self->content.byte_count;
    return BELL_OK;
}

static int64_t slow_read(void *user, void *file, void *bytes, size_t byte_count) {
    (void)user;
    slow_file *self = file;
    const size_t count = byte_count < 777 ? byte_count : 777;
    memcpy(bytes, self->content.bytes + self->position, count);
    self->position += count;
    return self->is_broken ? -1 : (int64_t)count;
}

static bool slow_seek(void *user, void *file, uint64_t offset) {
    (void)user;
    ((slow_file *)file)->position = (size_t)offset;
    return true;
}

static void slow_close(void *user, void *file) {
    (void)user;
    ((slow_file *)file)->open_count--;
}

static bell_decoder_info info_of(const bell_decoder *decoder) {
    bell_decoder_info info = {.size = sizeof info};
    assert_ok(bell_decoder_get_info(decoder, &info, NULL));
    return info;
}

static void reads_are_interleaved_and_stop_at_the_end(void **state) {
    skip_without(VORBIS);
    (void)state;
    decoded *straight = decode_path(AUDIO_FILES "vorbis/layout_5_1.ogg");
    bell_decoder *decoder;
    assert_ok(
        bell_decoder_open_bytes(straight->content.bytes, straight->content.byte_count, NULL, &decoder, NULL));
    static float samples[3000][6];
    uint32_t count;
    assert_result(bell_decoder_seek(decoder, 12008, NULL), BELL_ERROR_ARGUMENT);
    assert_ok(bell_decoder_seek(decoder, 10000, NULL));
    assert_ok(bell_decoder_read(decoder, samples[0], 3000, &count, NULL));
    assert_int_equal(count, 2007);
    for (uint32_t i = 0; i < count * 6; i++)
        assert_true(samples[i / 6][i % 6] == straight->samples[i % 6 * 12007 + 10000 + i / 6]);
    assert_int_equal(info_of(decoder).position_frame, 12007);
    assert_ok(bell_decoder_read(decoder, samples[0], 3000, &count, NULL));
    assert_int_equal(count, 0);
    bell_decoder_close(decoder);
    decoded_free(straight);
}

static void the_games_files_and_memory_are_used(void **state) {
    skip_without(FLAC);
    (void)state;
    decoded *straight = decode_path(LONG_AUDIO "bare.flac");
    slow_file file = {.content = straight->content};
    counting_allocator counter;
    counting_allocator_init(&counter);
    bell_decoder_options options = bell_decoder_defaults();
    options.allocator = &counter.allocator;
    options.file_system = &(bell_file_system){slow_open, slow_read, slow_seek, slow_close, &file};
    bell_decoder *decoder;
    bell_error error;
    assert_result(bell_decoder_open("pak:other", &options, &decoder, &error), BELL_ERROR_NOT_FOUND);
    assert_ok(bell_decoder_open("pak:theme", &options, &decoder, &error));
    assert_at_least(counter.live_bytes, 1);

    float samples[100];
    uint32_t count;
    assert_ok(bell_decoder_seek(decoder, 100000, NULL));
    file.is_broken = true;
    assert_result(bell_decoder_read(decoder, samples, 100, &count, &error), BELL_ERROR_IO);
    assert_contains(error.message, "pak:theme: cannot read");
    file.is_broken = false;
    assert_ok(bell_decoder_read(decoder, samples, 100, &count, &error));
    assert_memory_equal(samples, straight->samples + 100000, sizeof samples);

    bell_decoder_close(decoder);
    assert_int_equal(file.open_count, 0);
    assert_int_equal(counter.live_bytes, 0);
    decoded_free(straight);
}

static void a_path_that_is_no_file_gets_the_systems_reason(void **state) {
    bell_decoder *decoder = NULL;
    bell_error error;
    const test_path path = path_join(*state, "hit.wav");
    assert_result(bell_decoder_open(path.text, NULL, &decoder, &error), BELL_ERROR_NOT_FOUND);
    assert_contains(error.message, "hit.wav: cannot open the file: No such file");
    assert_result(bell_decoder_open(*state, NULL, &decoder, &error), BELL_ERROR_IO);
    assert_contains(error.message, "Is a directory");
    const named_pipe pipe = pipe_open(*state);
    assert_result(bell_decoder_open(pipe.path.text, NULL, &decoder, &error), BELL_ERROR_IO);
    assert_contains(error.message, "it is a pipe");
    pipe_close(&pipe);
    assert_null(decoder);
}

static void wrong_arguments_are_refused(void **state) {
    (void)state;
    bell_decoder *decoder;
    bell_decoder_options options = {0};
    assert_result(bell_decoder_open("a.wav", &options, &decoder, NULL), BELL_ERROR_ARGUMENT);
    options = bell_decoder_defaults();
    options.file_system = &(bell_file_system){.open = slow_open};
    assert_result(bell_decoder_open("a.wav", &options, &decoder, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_decoder_open(NULL, NULL, &decoder, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_decoder_open_bytes(NULL, 1, NULL, &decoder, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_decoder_open_bytes(NULL, 0, NULL, &decoder, NULL), BELL_ERROR_FORMAT);
    assert_result(bell_decoder_seek(NULL, 0, NULL), BELL_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_are_interleaved_and_stop_at_the_end),
        cmocka_unit_test(the_games_files_and_memory_are_used),
        temp_folder_test(a_path_that_is_no_file_gets_the_systems_reason),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
