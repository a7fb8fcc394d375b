// Resamples with a Kaiser-windowed sinc, along a line that bends at each loop point.
#include "encode/retimer.h"

#include "io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In frames of the lower rate. The filter is flat to 88% of the band, and 90 dB down at its edge.
enum {
    HALF_LENGTH = 48,
    POINTS_PER_FRAME = 512,
    POINT_COUNT = HALF_LENGTH * POINTS_PER_FRAME,
};

static const double pi = 3.14159265358979323846, cutoff = 0.94, kaiser_beta = 9;

/// A frame of the sound, and the new frame that falls exactly on it.
typedef struct pin {
    int64_t from, to;
} pin;

struct retimer {
    const source_sound *sound;
    const sound_margins *margins;
    double step;   // The sound's frames in each new one.
    double band;   // The part of the sound's band that the new rate has room for.
    int64_t reach; // The filter's half length, in the sound's frames.
    pin *pins;     // In order.
    size_t pin_count;
    size_t pins_passed;
    float *held; // The sound's frames from `held_first` up to `held_end`.
    int64_t held_first, held_end;
    float response[POINT_COUNT + 1]; // From the filter's centre outwards.
};

uint64_t retimed_frame(const bell_decoder_info *info, uint64_t frame, uint32_t rate) {
    return (frame * rate + info->sample_rate / 2) / info->sample_rate;
}

static uint64_t retimed_end(const bell_decoder_info *info, uint32_t end_frame, uint32_t rate) {
    const uint64_t end = retimed_frame(info, end_frame, rate);
    return end ? end : 1;
}

uint64_t retimed_length(const bell_decoder_info *info, uint32_t rate) {
    return retimed_end(info, info->frame_count, rate);
}

bell_loop retimed_loop(const bell_decoder_info *info, bell_loop loop, uint32_t rate) {
    const uint32_t start = (uint32_t)retimed_frame(info, loop.start_frame, rate),
                   end = (uint32_t)retimed_end(info, loop.end_frame, rate);
    return (bell_loop){fewer_frames(start, end - 1), end, loop.mode};
}

static int compare_pins(const void *first, const void *second) {
    const pin *a = first, *b = second;
    return (a->from > b->from) - (a->from < b->from);
}

static void place_pins(retimer *self, uint32_t rate) {
    const bell_decoder_info *info = &self->sound->info;
    self->pin_count = 2 + 2 * (size_t)info->loop_count;
    self->pins = or_exit(calloc(self->pin_count, sizeof *self->pins));
    self->pins[1].from = info->frame_count;
    for (size_t i = 0; i < info->loop_count; i++) {
        self->pins[2 + 2 * i].from = info->loops[i].start_frame;
        self->pins[3 + 2 * i].from = info->loops[i].end_frame;
    }
    qsort(self->pins, self->pin_count, sizeof *self->pins, compare_pins);
    for (size_t i = 0; i < self->pin_count; i++)
        self->pins[i].to = (int64_t)retimed_frame(info, (uint64_t)self->pins[i].from, rate);
}

static double bessel_i0(double x) {
    double term = 1, sum = 1;
    for (int k = 1; k <= 24; k++)
        sum += term *= x * x / (4 * k * k);
    return sum;
}

static void design_filter(retimer *self) {
    const double scale = self->band * cutoff / bessel_i0(kaiser_beta);
    for (int i = 0; i < POINT_COUNT; i++) {
        const double x = (double)i / POINT_COUNT, angle = pi * cutoff * i / POINTS_PER_FRAME;
        self->response[i] =
            (float)(scale * (i ? sin(angle) / angle : 1) * bessel_i0(kaiser_beta * sqrt(1 - x * x)));
    }
}

retimer *retimer_create(const source_sound *sound, const sound_margins *margins, uint32_t rate) {
    retimer *self = or_exit(calloc(1, sizeof *self));
    self->sound = sound;
    self->margins = margins;
    self->step = (double)sound->info.sample_rate / rate;
    self->band = fmin(1, 1 / self->step);
    self->reach = (int64_t)ceil(HALF_LENGTH / self->band);
    self->held_first = self->held_end = INT32_MIN;
    // The pins move either end of a read by less than a frame.
    const size_t held_frames = (size_t)((RETIMER_MAX_FRAMES + 2) * self->step) + 2 * (size_t)self->reach + 2;
    self->held = or_exit(malloc(held_frames * sound->info.channel_count * sizeof *self->held));
    place_pins(self, rate);
    design_filter(self);
    return self;
}

// Where a new frame lies in the sound. Frames come in order.
static double position_of(retimer *self, int64_t frame) {
    while (self->pins_passed < self->pin_count && self->pins[self->pins_passed].to <= frame)
        self->pins_passed++;
    const pin *last = &self->pins[self->pins_passed ? self->pins_passed - 1 : 0], *next = last + 1;
    const bool is_within = self->pins_passed > 0 && self->pins_passed < self->pin_count;
    const double step =
        is_within ? (double)(next->from - last->from) / (double)(next->to - last->to) : self->step;
    return (double)last->from + (double)(frame - last->to) * step;
}

// Keeps what is held already, so that the decoder never has to seek back.
static bool hold(retimer *self, int64_t first, int64_t end, bell_error *error) {
    const size_t width = self->sound->info.channel_count;
    const size_t kept = self->held_end > first ? (size_t)(self->held_end - first) : 0;
    if (kept)
        memmove(self->held, self->held + (size_t)(first - self->held_first) * width,
                kept * width * sizeof(float));
    self->held_first = first;
    self->held_end = end;
    return margins_read(self->margins, self->sound, first + (int64_t)kept,
                        (uint32_t)(end - first - (int64_t)kept), self->held + kept * width, error);
}

static void filter_at(const retimer *self, double position, float *frame) {
    const size_t width = self->sound->info.channel_count;
    const int64_t first = (int64_t)floor(position) - self->reach + 1;
    const float *from = self->held + (size_t)(first - self->held_first) * width;
    memset(frame, 0, width * sizeof *frame);
    for (int64_t tap = first; tap < first + 2 * self->reach; tap++, from += width) {
        const double point = fabs((double)tap - position) * self->band * POINTS_PER_FRAME;
        if (point >= POINT_COUNT)
            continue;
        const float *near = &self->response[(int)point];
        const float weight = near[0] + (float)(point - (int)point) * (near[1] - near[0]);
        for (size_t c = 0; c < width; c++)
            frame[c] += weight * from[c];
    }
}

bool retimer_read(retimer *self, int64_t first_frame, uint32_t frame_count, float *samples,
                  bell_error *error) {
    if (self->step == 1)
        return margins_read(self->margins, self->sound, first_frame, frame_count, samples, error);
    double positions[RETIMER_MAX_FRAMES] = {0};
    for (uint32_t i = 0; i < frame_count; i++)
        positions[i] = position_of(self, first_frame + i);
    if (!hold(self, (int64_t)floor(positions[0]) - self->reach + 1,
              (int64_t)floor(positions[frame_count - 1]) + self->reach + 1, error))
        return false;
    for (size_t i = 0; i < frame_count; i++)
        filter_at(self, positions[i], samples + i * self->sound->info.channel_count);
    return true;
}

void retimer_free(retimer *self) {
    free(self->pins);
    free(self->held);
    free(self);
}
