// Continues a sound past its ends, as its loops would.
#include "encode/margins.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

// A file that names no loop may be looped whole all the same. It is taken for such a one if both its ends can
// be heard, and are within 12 dB of each other.
#define END_SECONDS 0.02
#define FAINTEST_POWER 1e-7
#define WIDEST_POWER_RATIO 16

// Fills a margin with the loop as it leads up to its start, or as it goes on from there.
static bool repeat_loop(const source_sound *sound, bell_loop loop, bool leads_up, float **margin,
                        bell_error *error) {
    const size_t rate = sound->info.sample_rate, width = sound->info.channel_count;
    const uint32_t count = fewer_frames(loop.end_frame - loop.start_frame, sound->info.sample_rate);
    float *part = or_exit(malloc(count * width * sizeof *part));
    const bool is_read =
        sound_read(sound, leads_up ? loop.end_frame - count : loop.start_frame, count, part, error);
    const size_t phase = leads_up ? count - rate % count : 0;
    *margin = or_exit(calloc(rate * width, sizeof **margin));
    for (size_t i = 0; is_read && i < rate; i++)
        memcpy(*margin + i * width, part + (phase + i) % count * width, width * sizeof *part);
    free(part);
    return is_read;
}

static double power_of(const float *samples, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)samples[i] * samples[i];
    return sum / (double)count;
}

static bool have_like_levels(const sound_margins *margins, const bell_decoder_info *info) {
    const size_t count =
        (size_t)fewer_frames((uint32_t)(END_SECONDS * info->sample_rate), (info->frame_count + 1) / 2) *
        info->channel_count;
    const double first = power_of(margins->after, count),
                 last = power_of(margins->before + (size_t)info->sample_rate * info->channel_count - count,
                                 count);
    return first > FAINTEST_POWER && first < last * WIDEST_POWER_RATIO && last < first * WIDEST_POWER_RATIO;
}

bool margins_find(sound_margins *margins, const source_sound *sound, bell_error *error) {
    const bell_decoder_info *info = &sound->info;
    const bell_loop loop =
        info->loop_count ? info->loops[0] : (bell_loop){0, info->frame_count, BELL_LOOP_FORWARD};
    *margins = (sound_margins){0};
    if (loop.mode != BELL_LOOP_FORWARD)
        return true;
    if ((loop.start_frame == 0 && !repeat_loop(sound, loop, true, &margins->before, error)) ||
        (loop.end_frame == info->frame_count && !repeat_loop(sound, loop, false, &margins->after, error)))
        return false;
    if (!info->loop_count && margins->before && margins->after && !have_like_levels(margins, info))
        margins_free(margins);
    return true;
}

static void copy_margin(float *to, const float *margin, size_t first, size_t count) {
    if (margin)
        memcpy(to, margin + first, count * sizeof *to);
    else
        memset(to, 0, count * sizeof *to);
}

bool margins_read(const sound_margins *margins, const source_sound *sound, int64_t first_frame,
                  uint32_t frame_count, float *samples, bell_error *error) {
    const size_t width = sound->info.channel_count;
    const int64_t length = sound->info.frame_count, end = first_frame + frame_count;
    for (int64_t frame = first_frame, stop; frame < end; frame = stop) {
        stop = frame < 0 && end > 0 ? 0 : frame < length && end > length ? length : end;
        const uint32_t count = (uint32_t)(stop - frame);
        float *to = samples + (size_t)(frame - first_frame) * width;
        if (frame < 0)
            copy_margin(to, margins->before, (size_t)(frame + sound->info.sample_rate) * width,
                        count * width);
        else if (frame >= length)
            copy_margin(to, margins->after, (size_t)(frame - length) * width, count * width);
        else if (!sound_read(sound, (uint32_t)frame, count, to, error))
            return false;
    }
    return true;
}

void margins_free(sound_margins *margins) {
    free(margins->before);
    free(margins->after);
    *margins = (sound_margins){0};
}
