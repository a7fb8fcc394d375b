// How long the game's thread is held up while a level's bank loads in the background, is reloaded and is
// unloaded.
//
// The game runs at 60 Hz by the clock. Times are elapsed ones, so a wait for a lock or for a core counts.
// Each figure is the worst of a lap, in the lap where that was least, since other programs take cores too.
#include "wav.h"

#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    CLIP_RATE = 44100,
    LONGEST_FRAMES = 70000, ///< So 291 sounds take 82 MB.
    SETTLING_TICKS = 10
};

typedef struct level {
    char folder[32], bank_path[64];
    FILE *bank_file;
    uint32_t sound_count;
    char recent_paths[3][PATH_MAX]; ///< In turn.
    bell_engine *engine;
    double worst_ns; ///< Since it was last taken.
} level;

typedef struct lap_times {
    double call_ns, update_ns, reload_ns, unload_ns, load_ns;
} lap_times;

// The field that names the sound so many before the newest.
static void write_file(const level *self, uint32_t back) {
    fputs("\"file\": \"", self->bank_file);
    for (const char *path = self->recent_paths[(self->sound_count - back) % 3]; *path; path++)
        fprintf(self->bank_file, *path == '"' || (unsigned char)*path < ' ' ? "\\u%04x" : "%c", *path);
    fputc('"', self->bank_file);
}

// A third of the cues are a file, a third pick one of three, and a third lay a sound that fades with distance
// over a pick of two. "@1" stands for the sound one before the newest.
static void add_cue(level *self, const char *path) {
    static const char *const forms[] = {
        "@0",
        ("\"sound\": {\"layers\": [{@0, \"gain\": {\"dial\": \"distance\", \"curve\": [[0, 1], [9, 0]]}},"
         " {\"random\": [{@1}, {@0}]}]}"),
        "\"sound\": {\"random\": [{@0}, {@1}, {@2}]}",
    };
    snprintf(self->recent_paths[self->sound_count % 3], PATH_MAX, "%s", path);
    fprintf(self->bank_file, "%s\"%u\": {", self->sound_count ? ",\n" : "", self->sound_count);
    for (const char *text = forms[self->sound_count % 3]; *text; text++)
        if (*text == '@')
            write_file(self, (uint32_t)(*++text - '0'));
        else
            fputc(*text, self->bank_file);
    fputc('}', self->bank_file);
    self->sound_count++;
}

static bool is_sound(const char *name) {
    static const char *const endings[] = {".wav", ".aiff", ".ogg", ".opus", ".flac", ".mp3"};
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < sizeof endings / sizeof *endings; i++)
        if (strcmp(ending, endings[i]) == 0)
            return true;
    return false;
}

// A folder that cannot be read has no sounds.
static void add_folder(level *self, const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char path[PATH_MAX];
        if (entry->d_name[0] == '.' ||
            snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) >= PATH_MAX)
            continue;
        (is_sound(entry->d_name) ? add_cue : add_folder)(self, path);
    }
    closedir(entries);
}

static void write_level(level *self, const char *sound_folder, uint32_t sound_count) {
    char path[PATH_MAX];
    if (sound_folder && !realpath(sound_folder, path))
        fail("cannot read %s", sound_folder);
    if (!mkdtemp(self->folder))
        fail("cannot make %s", self->folder);
    snprintf(self->bank_path, sizeof self->bank_path, "%s/XXXXXX", self->folder);
    self->bank_file = create_temporary(self->bank_path);
    fputs("{\"version\": 1, \"cues\": {\n", self->bank_file);
    if (sound_folder)
        add_folder(self, path);
    for (uint32_t i = 1; !sound_folder && i <= sound_count; i++) {
        snprintf(path, sizeof path, "%s/XXXXXX", self->folder);
        write_noise(path, CLIP_RATE, LONGEST_FRAMES * i / sound_count);
        add_cue(self, path);
    }
    fputs("}}\n", self->bank_file);
    if (fclose(self->bank_file) != 0)
        fail("cannot write %s", self->bank_path);
}

static void remove_level(const level *self) {
    DIR *entries = opendir(self->folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
    rmdir(self->folder);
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
    bell_status status = {.size = sizeof status};
    require(self->engine, bell_get_status(self->engine, &status));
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
    settle(self, self->sound_count);
    lap.update_ns = take_worst(self);
    TIMED(self, bell_bank_reload(self->engine, bank));
    await_bank(self, bank);
    settle(self, self->sound_count);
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
    level self = {.folder = "/tmp/bellcote-bench-XXXXXX"};
    write_level(&self, settings->sound_folder, size);
    if (!self.sound_count) {
        remove_level(&self);
        fail("%s has no sounds", settings->sound_folder);
    }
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
    remove_level(&self);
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
