// Helpers for tests of buses.
#include "support/desk.h"

bell_bus desk_add(stage *scene, const char *name, bell_bus parent) {
    bell_bus bus;
    assert_ok(bell_bus_create(scene->engine, name, parent, &bus));
    return bus;
}

bell_bus desk_find(stage *scene, const char *name) {
    bell_bus bus;
    assert_ok(bell_bus_find(scene->engine, name, &bus));
    return bus;
}

bell_bus_info desk_info(stage *scene, bell_bus bus) {
    bell_bus_info info = {.size = sizeof info};
    assert_ok(bell_bus_get_info(scene->engine, bus, &info));
    return info;
}

bell_bus_options desk_describe(const char *name, const char *parent) {
    bell_bus_options options = bell_bus_defaults();
    options.name = name;
    options.parent = parent;
    return options;
}

bell_effect_options desk_gain(const char *name, float gain) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_GAIN);
    options.name = name;
    options.gain = gain;
    return options;
}

bell_effect_options desk_echo(float seconds, float feedback) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DELAY);
    options.time_seconds = options.max_time_seconds = seconds;
    options.feedback = feedback;
    options.wet = 1;
    options.dry = 0;
    return options;
}

bell_voice desk_play(stage *scene, bell_bus bus, bell_clip clip, bool loop) {
    bell_play_options options = bell_play_defaults();
    options.bus = bus;
    options.loop = loop;
    return stage_play(scene, clip, &options);
}

bell_voice desk_hum(stage *scene, bell_bus bus) {
    return desk_play(scene, bus, stage_constant(scene, 1, 4096), true);
}

float desk_settle(stage *scene) {
    stage_run(scene, 3 * TICK);
    return stage_at(scene, scene->frame_count - 1, LEFT);
}

void desk_assert_line(const stage *scene, uint32_t start, uint32_t frame_count, double from, double to) {
    for (uint32_t i = 0; i <= frame_count; i++)
        assert_near(stage_at(scene, start + i, LEFT), from + (to - from) * i / frame_count, 2e-6);
}

double desk_gain_from(stage *scene, bell_bus bus) {
    const bell_bus_info info = desk_info(scene, bus);
    bell_send sends[BELL_MAX_SENDS];
    size_t count;
    assert_ok(bell_bus_list_sends(scene->engine, bus, sends, BELL_MAX_SENDS, &count));
    double gain = info.volume * (info.parent.id ? desk_gain_from(scene, info.parent) : 1);
    for (uint32_t i = 0; i < count; i++)
        gain += sends[i].gain * (sends[i].pre_fader ? 1 : info.volume) *
                desk_gain_from(scene, desk_find(scene, sends[i].to));
    return info.muted ? 0 : gain * info.trim * (info.wet + info.dry);
}
