// How long the game's thread is held up while a level's bank loads in the background, is reloaded and is
// unloaded.
//
// The game runs at 60 Hz by the clock. Times are elapsed ones, so a wait for a lock or for a core counts.
// Each figure is the worst of a lap, in the lap where that was least, since other programs take cores too.
#include "sound_files.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

enum {
    SETTLING_TICKS = 10
};

typedef struct level {
    char bank_path[32];
    sound_files sounds;
    bell_engine *engine;
    double worst_ns; ///< Since it was last taken.
} level;

typedef struct lap_times {
    double call_ns, update_ns, reload_ns, unload_ns, load_ns;
} lap_times;

static void write_file(FILE *bank, const char *path) {
    fputs("\"file\": \"", bank);
    for (; *path; path++)
        fprintf(bank, *path == '"' || *path == '\\' || (unsigned char)*path < ' ' ? "\\u%04x" : "%c", *path);
    fputc('"', bank);
}

// A third of the cues are a file, a third pick one of three, and a third lay a sound that fades with distance
// over a pick of two. "@1" stands for the sound one before the cue's own.
static void write_cue(FILE *bank, const sound_files *sounds, uint32_t index) {
    static const char *const forms[] = {
        "@0",
        ("\"sound\": {\"layers\": [{@0, \"gain\": {\"dial\": \"distance\", \"curve\": [[0, 1], [9, 0]]}},"
         " {\"random\": [{@1}, {@0}]}]}"),
        "\"sound\": {\"random\": [{@0}, {@1}, {@2}]}",
    };
    fprintf(bank, "%s\"%u\": {", index ? ",\n" : "", index);
    for (const char *text = forms[index % 3]; *text; text++)
        if (*text == '@')
            write_file(bank, sounds->paths[index - (uint32_t)(*++text - '0')]);
        else
            fputc(*text, bank);
    fputc('}', bank);
}

static void write_bank(level *self) {
    FILE *bank = create_temporary(self->bank_path);
    fputs("{\"version\": 1, \"cues\": {\n", bank);
    for (uint32_t i = 0; i < self->sounds.count; i++)
        write_cue(bank, &self->sounds, i);
    fputs("}}\n", bank);
    if (fclose(bank) != 0)
        fail("cannot write %s", self->bank_path);
}

#define TIMED(self, call)                                                                                    \
    do {                                                                                                     \
        const double call_start = wall_ns();                                                                 \
        require((self)->engine, call);                                                                       \
        (self)->worst_ns = fmax((self)->worst_ns, wall_ns() - call_start);                                   \
    } while (0)

static double take_worst(level *self) {
    const double worst_ns = self->worst_ns;
    self->worst_ns = 0;
    return worst_ns;
}

static void tick(level *self) {
    float samples[2 * TICK_FRAMES];
    TIMED(self, bell_update(self->engine, 1.0 / TICKS_PER_SECOND));
    require(self->engine, bell_render(self->engine, samples, TICK_FRAMES));
    nanosleep(&(struct timespec){.tv_nsec = 1000000000 / TICKS_PER_SECOND}, NULL);
}

static void settle(level *self, uint32_t clip_count) {
    for (int i = 0; i < SETTLING_TICKS; i++)
        tick(self);
    const bell_status status = status_of(self->engine);
    if (status.clip_count != clip_count || !status.clip_bytes != !clip_count)
        fail("Bellcote has %u clips, and should have %u", status.clip_count, clip_count);
}

static void await_bank(level *self, bell_bank bank) {
    bell_bank_info info = {.size = sizeof info};
    do {
        tick(self);
        TIMED(self, bell_bank_get_info(self->engine, bank, &info));
    } while (info.state == BELL_BANK_LOADING);
    if (info.error)
        fail("%s", info.error->message);
}

static lap_times play_lap(level *self, bool background) {
    lap_times lap;
    bell_bank bank;
    bell_bank_options options = bell_bank_defaults();
    options.background = background;
    const double start = wall_ns();
    TIMED(self, bell_bank_load(self->engine, self->bank_path, &options, &bank));
    lap.call_ns = take_worst(self);
    await_bank(self, bank);
    lap.load_ns = wall_ns() - start;
    settle(self, self->sounds.count);
    lap.update_ns = take_worst(self);
    TIMED(self, bell_bank_reload(self->engine, bank));
    await_bank(self, bank);
    settle(self, self->sounds.count);
    lap.reload_ns = take_worst(self);
    TIMED(self, bell_bank_unload(self->engine, bank));
    settle(self, 0);
    lap.unload_ns = take_worst(self);
    return lap;
}

static bell_result open_file(void *user, const char *path, void **opened, uint64_t *byte_count) {
    (void)user;
    FILE *file = *opened = fopen(path, "rb");
    if (!file)
        return BELL_ERROR_NOT_FOUND;
    fseek(file, 0, SEEK_END);
    *byte_count = (uint64_t)ftell(file);
    fseek(file, 0, SEEK_SET);
    return BELL_OK;
}

static int64_t read_file(void *user, void *file, void *bytes, size_t byte_count) {
    (void)user;
    return (int64_t)fread(bytes, 1, byte_count, file);
}

static bool seek_file(void *user, void *file, uint64_t offset) {
    (void)user;
    return fseek(file, (long)offset, SEEK_SET) == 0;
}

static void close_file(void *user, void *file) {
    (void)user;
    fclose(file);
}

static outcome measure(const bench_settings *settings, uint32_t size, bool is_single_threaded) {
    static const bell_file_system files = {open_file, read_file, seek_file, close_file, NULL};
    level self = {.bank_path = "/tmp/bellcote-bench-XXXXXX", .sounds = find_sound_files(settings, size)};
    write_bank(&self);
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    options.sample_rate = RATE;
    options.isa = settings->isa;
    options.file_system = is_single_threaded ? &files : NULL;
    options.single_threaded_files = is_single_threaded;
    bell_error error;
    if (bell_open(&options, &self.engine, &error) != BELL_OK)
        fail("%s", error.message);

    const double blocking_ns = play_lap(&self, false).call_ns, end = wall_ns() + settings->seconds * 1e9;
    lap_times best = play_lap(&self, true);
    while (wall_ns() < end) {
        const lap_times lap = play_lap(&self, true);
        best = (lap_times){fmin(best.call_ns, lap.call_ns), fmin(best.update_ns, lap.update_ns),
                           fmin(best.reload_ns, lap.reload_ns), fmin(best.unload_ns, lap.unload_ns),
                           fmin(best.load_ns, lap.load_ns)};
    }
    bell_close(self.engine);
    unlink(self.bank_path);
    free_sound_files(&self.sounds);
    return (outcome){.unit = "longest stall",
                     .ns = fmax(fmax(best.call_ns, best.update_ns), fmax(best.reload_ns, best.unload_ns)),
                     .figures = {{"call_ms", best.call_ns / 1e6},
                                 {"worst_update_ms", best.update_ns / 1e6},
                                 {"worst_reload_ms", best.reload_ns / 1e6},
                                 {"worst_unload_ms", best.unload_ns / 1e6},
                                 {"load_seconds", best.load_ns / 1e9},
                                 {"blocking_call_ms", blocking_ns / 1e6}}};
}

outcome run_level(const bench_settings *settings, uint32_t size) {
    return measure(settings, size, false);
}

outcome run_level_single_threaded(const bench_settings *settings, uint32_t size) {
    return measure(settings, size, true);
}
