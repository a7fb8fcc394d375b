// Plays and measures a module through libopenmpt.
#define _GNU_SOURCE 1 // NOLINT(bugprone-reserved-identifier): how a program asks for RUSAGE_THREAD

#include "asset/codecs/module_player.h"

#if BELL_WITH_OPENMPT

#include "asset/codecs/module_survey.h"

#include <libopenmpt/libopenmpt.h>
#include <string.h>
#include <time.h>

#ifdef __linux__
#include <sys/resource.h>
#elif defined(_WIN32)
#include <windows.h>

#include <psapi.h>
#endif

#ifdef __wasi__
#define PROCESSOR_CLOCK CLOCK_MONOTONIC
#elif defined CLOCK_THREAD_CPUTIME_ID
#define PROCESSOR_CLOCK CLOCK_THREAD_CPUTIME_ID
#endif

enum {
    MAX_MINUTES = 60,
    SEARCH_FRAMES = 128, // Fewer than a row has, at any tempo that music is written in.
    MEBIBYTE = 1 << 20,
    READS_PER_CHECK = 64,
    LEAST_PAGE_BYTES = 4096,
};

// Seconds of the processor's time. Real modules take a hundredth of these.
#define OPENING_SECONDS 5.0
#define OPENING_SECONDS_PER_MEBIBYTE 1.0
#define WHOLE_SONG_SECONDS 60.0
// No thread fills BELL_MAX_UNPACKED_MODULE_BYTES of fresh pages in less, so until then they were another's.
#define LEAST_FILLING_SECONDS 0.02

#define HINT_SAVE_AGAIN "Check it in a tracker such as OpenMPT, and save or render it from there."

typedef struct song_position {
    int32_t order, row;
} song_position;

// The library parses through these reads, so they are where a parse can be stopped. From then on they give
// zeros, which leave it nothing to load. A short read would not do: some of its loops would never end.
typedef struct metered_input {
    module_player *player;
    size_t offset;
    uint64_t bytes_left; // Headers that point at the same bytes many times over would use these up.
    uint32_t read_count;
    double checked_time;
    uint64_t memory_before;
    bell_result result;
} metered_input;

static double processor_seconds(void) {
#ifdef PROCESSOR_CLOCK
    struct timespec now = {0};
    clock_gettime(PROCESSOR_CLOCK, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
#else
    return (double)clock() / CLOCKS_PER_SEC;
#endif
}

// The library has no hook for its allocations, but each fresh page that this thread fills is a fault. Windows
// counts only the whole process's pages. Where neither is counted it is 0.
static uint64_t memory_touched(void) {
#ifdef __linux__
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)usage.ru_minflt * LEAST_PAGE_BYTES;
#elif defined(_WIN32)
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.WorkingSetSize;
#elif defined(__wasi__)
    return (uint64_t)__builtin_wasm_memory_size(0) << 16;
#else
    return 0;
#endif
}

// A stream need only keep up. Anything else has someone waiting for the whole song.
static double allowed_seconds(const module_player *player) {
    const source_watch *watch = player->file->decoder->watch;
    const double played = player->is_silent ? 0 : (double)player->frame / MODULE_RATE;
    const bool is_capped = played > WHOLE_SONG_SECONDS && !(watch && watch->is_for_voice);
    return OPENING_SECONDS + OPENING_SECONDS_PER_MEBIBYTE * (double)player->file->byte_count / MEBIBYTE +
           (is_capped ? WHOLE_SONG_SECONDS : played);
}

// Counts the time from `*since`, which becomes now, and fails if the player should go no further.
static bell_result account(module_player *player, double *since) {
    file_decoder *decoder = player->file->decoder;
    const double now = processor_seconds();
    player->spent_seconds += now - *since;
    *since = now;
    if (bell_codec_is_cancelled(decoder))
        return BELL_ERROR_CANCELLED;
    if (player->spent_seconds > allowed_seconds(player))
        return BELL_FAIL(&decoder->error, BELL_ERROR_LIMIT, HINT_SAVE_AGAIN,
                         "the module is too complex: its first %u s took over %.0f s to work out",
                         player->frame / MODULE_RATE, allowed_seconds(player));
    return BELL_OK;
}

// The silent player comes first and loads no samples, so what it takes is for patterns.
static bell_result check_parse(metered_input *input) {
    module_player *player = input->player;
    BELL_TRY(account(player, &input->checked_time));
    if (player->is_silent && player->spent_seconds >= LEAST_FILLING_SECONDS &&
        memory_touched() > input->memory_before + BELL_MAX_UNPACKED_MODULE_BYTES)
        return BELL_FAIL_MODULE_SIZE(&player->file->decoder->error);
    return BELL_OK;
}

static size_t read_input(void *user, void *bytes, size_t byte_count) {
    metered_input *input = user;
    const module_file *file = input->player->file;
    const size_t count = (size_t)bell_min64(byte_count, file->byte_count - input->offset);
    if (input->result == BELL_OK && count > input->bytes_left)
        input->result = BELL_FAIL(&file->decoder->error, BELL_ERROR_FORMAT, HINT_SAVE_AGAIN,
                                  "damaged module: its headers point at the same bytes again and again");
    if (input->result == BELL_OK && (++input->read_count % READS_PER_CHECK == 0 || count >= BELL_FETCH_BYTES))
        input->result = check_parse(input);
    if (input->result == BELL_OK)
        memcpy(bytes, file->bytes + input->offset, count);
    else
        memset(bytes, 0, count);
    input->offset += count;
    input->bytes_left -= bell_min64(count, input->bytes_left);
    return count;
}

static int seek_input(void *user, int64_t offset, int whence) {
    metered_input *input = user;
    const size_t end = input->player->file->byte_count;
    const uint64_t goal = (uint64_t)offset + (whence == OPENMPT_STREAM_SEEK_SET   ? 0
                                              : whence == OPENMPT_STREAM_SEEK_CUR ? input->offset
                                                                                  : end);
    if (goal > end)
        return -1;
    input->offset = (size_t)goal;
    return 0;
}

static int64_t tell_input(void *user) {
    return (int64_t)((metered_input *)user)->offset;
}

void bell_player_stop(module_player *player) {
    if (player->library)
        openmpt_module_destroy(player->library);
    player->library = NULL;
    player->frame = 0;
}

static bell_result fail_in_library(const module_file *file, int code) {
    if (code == OPENMPT_ERROR_OUT_OF_MEMORY)
        return BELL_FAIL_MEMORY(&file->decoder->error, "the module");
    return BELL_FAIL(&file->decoder->error, BELL_ERROR_FORMAT, HINT_SAVE_AGAIN,
                     "damaged module: libopenmpt cannot read it");
}

bell_result bell_player_start(module_player *player, const module_file *file) {
    bell_player_stop(player);
    *player = (module_player){.file = file, .is_silent = player->is_silent};
    const char *skips = player->is_silent ? "1" : "0";
    // To continue is to stop with no fade, and to go on from the restart position if asked again.
    const openmpt_module_initial_ctl settings[] = {{"load.skip_subsongs_init", "1"},
                                                   {"load.skip_samples", skips},
                                                   {"load.skip_plugins", skips},
                                                   {"play.at_end", "continue"},
                                                   {NULL, NULL}};
    metered_input input = {.player = player,
                           .bytes_left = 8 * (uint64_t)file->byte_count + (uint64_t)16 * MEBIBYTE,
                           .checked_time = processor_seconds(),
                           .memory_before = memory_touched()};
    int code = OPENMPT_ERROR_OK;
    player->library = openmpt_module_create2((openmpt_stream_callbacks){read_input, seek_input, tell_input},
                                             &input, openmpt_log_func_silent, NULL, openmpt_error_func_store,
                                             NULL, &code, NULL, settings);
    if (input.result == BELL_OK)
        input.result = player->library ? account(player, &input.checked_time) : fail_in_library(file, code);
    if (input.result != BELL_OK)
        bell_player_stop(player);
    return input.result;
}

// Floats come from the library's mixer with no dither.
static uint32_t play(module_player *player, uint32_t frame_count, module_block *block) {
    block->first_frame = player->frame;
    block->frame_count = (uint32_t)openmpt_module_read_float_stereo(player->library, MODULE_RATE, frame_count,
                                                                    block->channels[0], block->channels[1]);
    player->frame += block->frame_count;
    return block->frame_count;
}

bell_result bell_player_render(module_player *player, module_block *block) {
    double since = processor_seconds();
    play(player, MODULE_BLOCK_FRAMES, block);
    const int code = openmpt_module_error_get_last(player->library);
    if (code == OPENMPT_ERROR_OK)
        return account(player, &since);
    bell_player_stop(player);
    return fail_in_library(player->file, code);
}

// That of the last frame played.
static song_position position_of(const module_player *player) {
    return (song_position){openmpt_module_get_current_order(player->library),
                           openmpt_module_get_current_row(player->library)};
}

static bool is_at(const module_player *player, song_position goal) {
    const song_position position = position_of(player);
    return position.order == goal.order && position.row == goal.row;
}

// Plays from the start up to `*frame`, and then in steps until one ends in the row. `*frame` becomes the
// start of that step, or 0 if there is none.
static bell_result find_row(module_player *player, song_position goal, uint32_t step_frames,
                            module_block *scratch, uint32_t *frame) {
    BELL_TRY(bell_player_start(player, player->file));
    double since = processor_seconds();
    for (uint32_t checked_frame = 0;;) {
        const bool is_near = player->frame >= *frame;
        const uint32_t count =
            is_near ? step_frames : bell_min32(MODULE_BLOCK_FRAMES, *frame - player->frame);
        if (!play(player, count, scratch) || (is_near && is_at(player, goal))) {
            *frame = scratch->frame_count ? scratch->first_frame : 0;
            return BELL_OK;
        }
        if (player->frame - checked_frame >= MODULE_BLOCK_FRAMES) {
            checked_frame = player->frame;
            BELL_TRY(account(player, &since));
        }
    }
}

static uint64_t pattern_bytes_of(openmpt_module *library) {
    uint64_t row_count = 0;
    for (int32_t i = 0; i < openmpt_module_get_num_patterns(library); i++)
        row_count += (uint64_t)openmpt_module_get_pattern_num_rows(library, i);
    return row_count * (uint64_t)openmpt_module_get_num_channels(library) * BELL_MODULE_CELL_BYTES;
}

static bell_result measure(module_player *player, module_block *scratch, module_length *length) {
    file_decoder *decoder = player->file->decoder;
    // For the kinds of module that the survey does not know, this is known for sure only once they are
    // parsed.
    const uint64_t pattern_bytes = pattern_bytes_of(player->library);
    if (pattern_bytes > BELL_MAX_UNPACKED_MODULE_BYTES)
        return BELL_FAIL_MODULE_SIZE(&decoder->error);
    do {
        BELL_TRY(bell_player_render(player, scratch));
        if (player->frame > MAX_MINUTES * 60 * MODULE_RATE)
            return BELL_FAIL(&decoder->error, BELL_ERROR_LIMIT, HINT_SAVE_AGAIN,
                             "the module plays for over %d minutes, which is the limit, and may never end",
                             MAX_MINUTES);
    } while (scratch->frame_count);
    *length = (module_length){.frame_count = player->frame, .pattern_bytes = pattern_bytes};
    if (!length->frame_count || !play(player, 1, scratch))
        return BELL_OK;
    const song_position restart = position_of(player);
    if (restart.order == 0 && restart.row == 0)
        return BELL_OK;
    BELL_TRY(find_row(player, restart, SEARCH_FRAMES, scratch, &length->restart_frame));
    return length->restart_frame ? find_row(player, restart, 1, scratch, &length->restart_frame) : BELL_OK;
}

bell_result bell_module_measure(const module_file *file, module_block *scratch, module_length *length) {
    module_player player = {.is_silent = true};
    BELL_TRY(bell_player_start(&player, file));
    const bell_result result = measure(&player, scratch, length);
    bell_player_stop(&player);
    return result;
}

#endif
