// A delay by a fixed number of whole frames.
#include "dsp/delay_line.h"

#include "base/assert.h"
#include "base/maths.h"

static void exchange(float *restrict samples, float *restrict stored, uint32_t count, bool is_held) {
    for (uint32_t i = 0; i < count; i++) {
        const float oldest = stored[i];
        stored[i] = samples[i];
        samples[i] = is_held ? oldest : 0;
    }
}

bool bell_delay_line_process(delay_line *line, float *samples, bool is_silent) {
    BELL_ASSERT(!line->frame_count || line->cursor < line->frame_count);
    float *stored = (float *)(line + 1);
    for (uint32_t done = 0; line->frame_count && done < BELL_BLOCK_FRAMES;) {
        const uint32_t count = bell_min32(BELL_BLOCK_FRAMES - done, line->frame_count - line->cursor);
        for (uint32_t channel = 0; channel < line->channel_count; channel++)
            exchange(samples + channel * BELL_BLOCK_FRAMES + done,
                     stored + channel * line->frame_count + line->cursor, count,
                     line->held_frames == line->frame_count);
        done += count;
        line->cursor = (line->cursor + count) % line->frame_count;
        line->held_frames = bell_min32(line->held_frames + count, line->frame_count);
    }
    line->sound_frames = is_silent ? line->sound_frames - bell_min32(line->sound_frames, BELL_BLOCK_FRAMES)
                                   : line->frame_count;
    return line->sound_frames > 0;
}

void bell_delay_line_archive(archive *store, const char *name, delay_line *line) {
    if (!line->frame_count)
        return;
    bell_archive_enter(store, name);
    BELL_ARCHIVE_COUNT(store, "cursor", line->cursor, line->frame_count - 1);
    BELL_ARCHIVE_COUNT(store, "sound_frames", line->sound_frames, line->frame_count);
    if (BELL_ARCHIVE_COUNT(store, "held_frames", line->held_frames, line->frame_count))
        bell_archive_floats(store, "samples", line + 1,
                            bell_delay_line_bytes(line->frame_count, line->channel_count));
    bell_archive_leave(store);
}
