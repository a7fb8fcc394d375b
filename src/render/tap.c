// Copies the sound at a point of a voice or bus into reports.
#include "render/tap.h"

void bell_taps_apply(mixer *mix, const wire_command *command) {
    (void)mix, (void)command;
}

void bell_taps_listen(mixer *mix, tap_set *taps, bool is_after_effects, const float *samples,
                      uint32_t channel_count, float gain) {
    (void)mix, (void)taps, (void)is_after_effects, (void)samples, (void)channel_count, (void)gain;
}

void bell_taps_finish_block(mixer *mix) {
    (void)mix;
}

uint32_t bell_taps_report(mixer *mix, void *section) {
    (void)mix, (void)section;
    return 0;
}
