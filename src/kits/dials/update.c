// Passes the drives' outputs on to voices and settings.
#include "kits/dials/dial.h"

#include "base/maths.h"
#include "kits/music/music.h"
#include "options/ranges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A setting glides over the time between updates, but a stall must not make the next move slow.
#define LONGEST_GLIDE_SECONDS 0.1

static float output_of(bell_engine *engine, const driving_dial *dial, const dial_drive *drive,
                       bell_voice voice) {
    const curve_view line = bell_drive_curve(&drive->given);
    return bell_curve_at(&line, bell_kit_read_dial(engine, dial->name, voice));
}

void bell_dial_free(bell_engine *engine, driving_dial *dial, float seconds) {
    for (uint32_t i = 0; i < dial->drive_count; i++)
        if (dial->drives[i].override.id)
            bell_kit_remove_override(engine, dial->drives[i].override, seconds);
    bell_free(bell_get_allocator(engine), dial);
}

void bell_dials_free_retired(bell_engine *engine, dial_state *dials, float seconds) {
    while (dials->retired) {
        driving_dial *dial = dials->retired;
        dials->retired = dial->next_retired;
        bell_dial_free(engine, dial, seconds);
    }
}

// The order of the dials fixes the order in which their outputs multiply, and so the result's bits.
static int compare_bindings(const void *first, const void *second) {
    const dial_binding *a = first, *b = second;
    if (a->voice.id != b->voice.id)
        return a->voice.id < b->voice.id ? -1 : 1;
    if (a->dial != b->dial)
        return strcmp(a->dial->name, b->dial->name);
    return (a->drive_index > b->drive_index) - (a->drive_index < b->drive_index);
}

// Lists a drive's voices in the state's room. Without memory it lists none, and the next update tries again.
static size_t list_voices(bell_engine *engine, dial_state *dials, const bell_drive *drive) {
    const bool is_key = drive->kind >= BELL_DRIVE_KEY_GAIN;
    const size_t count = is_key ? 1 + bell_music_list_heirs(engine, drive->target, NULL, 0)
                                : bell_cue_list_voices(engine, drive->target, NULL, 0);
    if (!count || !BELL_RESERVE(bell_get_allocator(engine), dials->voices, count))
        return 0;
    if (!is_key)
        return bell_cue_list_voices(engine, drive->target, dials->voices.items, count);
    if (count > 1)
        bell_music_list_heirs(engine, drive->target, dials->voices.items, count);
    dials->voices.items[count - 1] = bell_kit_find_voice(engine, drive->target);
    return count - !dials->voices.items[count - 1].id;
}

static void bind_new_voices(bell_engine *engine, dial_state *dials, const driving_dial *dial,
                            size_t known_count) {
    for (uint32_t index = 0; index < dial->drive_count; index++) {
        const bell_drive *drive = &dial->drives[index].given;
        const size_t count = bell_drive_scales_voices(drive) ? list_voices(engine, dials, drive) : 0;
        for (size_t i = 0; i < count; i++) {
            const dial_binding binding = {dials->voices.items[i], dial, index};
            if (known_count &&
                bsearch(&binding, dials->bindings.items, known_count, sizeof binding, compare_bindings))
                continue;
            if (BELL_RESERVE(bell_get_allocator(engine), dials->bindings, dials->bindings.count + 1))
                dials->bindings.items[dials->bindings.count++] = binding;
        }
    }
}

static void drop_dead_bindings(bell_engine *engine, dial_state *dials) {
    size_t kept = 0;
    for (size_t i = 0; i < dials->bindings.count; i++) {
        const dial_binding binding = dials->bindings.items[i];
        if (!bell_voice_is_alive(engine, binding.voice))
            continue;
        if (!binding.dial->is_retired)
            dials->bindings.items[kept++] = binding;
        else
            bell_kit_scale_voice(engine, binding.voice, dials, 1, 1);
    }
    dials->bindings.count = (uint32_t)kept;
}

static void scale_voices(bell_engine *engine, const dial_state *dials) {
    double gain = 1, rate = 1;
    for (size_t i = 0; i < dials->bindings.count; i++) {
        const dial_binding *binding = &dials->bindings.items[i];
        const dial_drive *drive = &binding->dial->drives[binding->drive_index];
        const bool is_rate =
            drive->given.kind == BELL_DRIVE_CUE_RATE || drive->given.kind == BELL_DRIVE_KEY_RATE;
        *(is_rate ? &rate : &gain) *= output_of(engine, binding->dial, drive, binding->voice);
        if (i + 1 < dials->bindings.count && binding[1].voice.id == binding->voice.id)
            continue;
        bell_kit_scale_voice(engine, binding->voice, dials, (float)fmin(gain, BELL_MAX_GAIN),
                             (float)fmin(fmax(rate, MIN_RATE), MAX_RATE));
        gain = rate = 1;
    }
}

static void drive_settings(bell_engine *engine, const driving_dial *dial, double elapsed_seconds) {
    // Before the first frame there is nothing to glide from.
    const double glide =
        bell_get_frame(engine) ? fmin(fmax(elapsed_seconds, BELL_SMOOTH), LONGEST_GLIDE_SECONDS) : 0;
    for (const dial_drive *drive = dial->drives; drive < dial->drives + dial->drive_count; drive++)
        if (!bell_drive_scales_voices(&drive->given))
            bell_kit_set_override(engine, drive->override, output_of(engine, dial, drive, (bell_voice){0}),
                                  (float)glide);
}

void bell_dials_update(bell_engine *engine, const bell_event *event, void *state) {
    dial_state *dials = state;
    drop_dead_bindings(engine, dials);
    bell_name_map_sort(&dials->dials);
    const size_t known_count = dials->bindings.count;
    for (uint32_t i = 0; i < dials->dials.count; i++) {
        driving_dial *dial = dials->dials.items[i].item;
        if (event->kind == BELL_EVENT_UPDATE || !dial->has_outputs)
            drive_settings(engine, dial, event->time_seconds - dials->time_seconds);
        dial->has_outputs = true;
        bind_new_voices(engine, dials, dial, known_count);
    }
    bell_dials_free_retired(engine, dials, bell_get_frame(engine) ? BELL_SMOOTH : 0);
    dials->time_seconds = event->time_seconds;
    if (dials->bindings.count != known_count)
        qsort(dials->bindings.items, dials->bindings.count, sizeof *dials->bindings.items, compare_bindings);
    scale_voices(engine, dials);
}
