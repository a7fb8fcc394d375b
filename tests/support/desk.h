// Helpers for tests of buses. A constant signal makes each output sample the gain of the way it came.
#ifndef TEST_SUPPORT_DESK_H
#define TEST_SUPPORT_DESK_H

#include "support/stage.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// A call on `scene` must fail with `code`, and its message must contain `part`.
#define assert_desk_refuses(scene, call, code, part)                                                         \
    do {                                                                                                     \
        assert_result(call, code);                                                                           \
        assert_contains(bell_last_error((scene)->engine)->message, part);                                    \
    } while (0)

bell_bus desk_add(stage *scene, const char *name, bell_bus parent);
bell_bus desk_find(stage *scene, const char *name);
bell_bus_info desk_info(stage *scene, bell_bus bus);

/// The gain from a bus's input to the output, by what the getters say. It leaves out effects and sliders.
double desk_gain_from(stage *scene, bell_bus bus);

/// The default description of a bus. `parent` may be NULL.
bell_bus_options desk_describe(const char *name, const char *parent);

/// A gain effect. `name` may be NULL.
bell_effect_options desk_gain(const char *name, float gain);

/// A delay with no dry signal.
bell_effect_options desk_echo(float seconds, float feedback);

/// Plays a clip on a bus, in a loop or once.
bell_voice desk_play(stage *scene, bell_bus bus, bell_clip clip, bool loop);

/// Loops the constant 1 on a bus.
bell_voice desk_hum(stage *scene, bell_bus bus);

/// Runs until short fades are over, and gives the last sample.
float desk_settle(stage *scene);

/// Checks that the left channel goes straight from `from` to `to`, over `frame_count` frames from `start`.
void desk_assert_line(const stage *scene, uint32_t start, uint32_t frame_count, double from, double to);

#endif
