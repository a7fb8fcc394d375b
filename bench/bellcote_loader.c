// Bellcote as a loader. Each load is into a new engine.
#include "loader.h"

#include <stdlib.h>

typedef struct bellcote_loader {
    loader face;
    bell_engine *engine;
    uint64_t empty_bytes;
    bell_clip clips[];
} bellcote_loader;

static bellcote_loader *whole(loader *face) {
    return (bellcote_loader *)face;
}

static void open_engine(bellcote_loader *self) {
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    options.sample_rate = RATE;
    options.max_clip_bytes = (uint64_t)1 << 40;
    bell_error error;
    if (bell_open(&options, &self->engine, &error) != BELL_OK)
        fail("%s", error.message);
    self->empty_bytes = status_of(self->engine).memory_bytes;
}

static void load(loader *face) {
    bellcote_loader *self = whole(face);
    require(self->engine, bell_clips_load(self->engine, (const char *const *)face->files->paths,
                                          face->files->count, NULL, self->clips));
}

static loaded_sound describe(loader *face, uint32_t index) {
    bell_engine *engine = whole(face)->engine;
    const bell_clip clip = whole(face)->clips[index];
    bell_clip_info info = {.size = sizeof info};
    require(engine, bell_clip_get_info(engine, clip, &info));
    const size_t count = (size_t)info.frame_count * info.channel_count;
    float *samples = allocate(count, sizeof *samples);
    require(engine, bell_clip_read(engine, clip, 0, (uint32_t)info.frame_count, samples));
    const double power = energy(samples, count) / (double)count;
    free(samples);
    return (loaded_sound){(double)info.frame_count / info.sample_rate, power};
}

static double count_bytes(loader *face) {
    return (double)(status_of(whole(face)->engine).memory_bytes - whole(face)->empty_bytes);
}

static void unload(loader *face) {
    bell_close(whole(face)->engine);
    open_engine(whole(face));
}

static void close_loader(loader *face) {
    bell_close(whole(face)->engine);
    free(face);
}

loader *open_bellcote_loader(const sound_files *files) {
    bellcote_loader *self = allocate(1, sizeof *self + files->count * sizeof *self->clips);
    self->face = (loader){"Bellcote", files, load, describe, count_bytes, unload, close_loader};
    open_engine(self);
    return &self->face;
}
