// Works out a dial's value for one subject: that subject's own, or else its source's.
#include "base/maths.h"
#include "base/random.h"
#include "control/engine.h"

#include <math.h>

static double dot(bell_vec3 a, bell_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static double direction_degrees(const listener_frame *listener, bell_vec3 position) {
    const bell_vec3 ear = listener->given.position;
    const bell_vec3 way = {position.x - ear.x, position.y - ear.y, position.z - ear.z};
    // Adding 0 makes a negative zero positive, so that straight behind is 180.
    return bell_atan2(dot(way, listener->right) + 0.0, dot(way, listener->forward)) * (180 / BELL_PI);
}

static double noise_at(const dial_record *dial, uint64_t seed, double cycle) {
    random_source random = {seed};
    for (const char *letter = dial->name; *letter; letter++)
        random.state = bell_random_bits(&random) ^ (unsigned char)*letter;
    random.state += (uint64_t)cycle;
    return bell_random_between(&random, -1, 1);
}

// Each starts at 0 and rises, but for the square, which starts at 1.
static double wave_at(const dial_record *dial, uint64_t seed, double seconds) {
    const double cycles = seconds * dial->options.frequency_hz, whole = floor(cycles), phase = cycles - whole;
    switch (dial->options.wave) {
    case BELL_WAVE_SQUARE:
        return phase < 0.5 ? 1 : -1;
    case BELL_WAVE_TRIANGLE:
        return phase < 0.25 ? 4 * phase : phase < 0.75 ? 2 - 4 * phase : 4 * phase - 4;
    case BELL_WAVE_SAW:
        return phase < 0.5 ? 2 * phase : 2 * phase - 2;
    case BELL_WAVE_NOISE: {
        const double from = noise_at(dial, seed, whole), to = noise_at(dial, seed, whole + 1);
        return from + (to - from) * phase * phase * (3 - 2 * phase);
    }
    default:
        return bell_sin(2 * BELL_PI * phase);
    }
}

static double held_level(const bell_dial_options *envelope, double seconds) {
    if (seconds < envelope->attack_seconds)
        return seconds / envelope->attack_seconds;
    seconds -= envelope->attack_seconds;
    return seconds < envelope->decay_seconds ? 1 + (envelope->sustain - 1) * seconds / envelope->decay_seconds
                                             : envelope->sustain;
}

static double envelope_at(const bell_dial_options *envelope, const dial_subject *subject, double seconds) {
    if (!subject->is_released || seconds <= subject->release_seconds)
        return held_level(envelope, seconds);
    const double left = envelope->release_seconds - (seconds - subject->release_seconds);
    return left > 0 ? held_level(envelope, subject->release_seconds) * left / envelope->release_seconds : 0;
}

static double read_source(bell_engine *engine, const dial_record *dial, const dial_subject *subject) {
    const listener_frame *listener = &engine->world.listener;
    const bool is_placed = subject->is_placed && engine->world.has_listener;
    const double seconds =
        subject->ahead_seconds +
        (subject->is_voice ? subject->age_seconds : (double)engine->frame / engine->config.rate);
    switch (dial->options.source) {
    case BELL_DIAL_GAME:
        return dial->motion.audible_value;
    case BELL_DIAL_DISTANCE:
        return is_placed ? bell_spatial_distance(listener, subject->position) : 0;
    case BELL_DIAL_SPEED:
        return sqrt(dot(subject->velocity, subject->velocity));
    case BELL_DIAL_DIRECTION:
        return is_placed ? direction_degrees(listener, subject->position) : 0;
    default:
        break;
    }
    engine->dials.has_moving |= engine->is_updating;
    return dial->options.source == BELL_DIAL_AGE   ? seconds
           : dial->options.source == BELL_DIAL_LFO ? wave_at(dial, subject->seed, seconds)
                                                   : envelope_at(&dial->options, subject, seconds);
}

const bell_dial_value *bell_dial_given(const dial_record *dial, const dial_subject *subject) {
    for (uint32_t i = subject->given_count; i-- > 0;)
        if (strcmp(subject->given[i].dial, dial->name) == 0)
            return &subject->given[i];
    return NULL;
}

double bell_dial_read(bell_engine *engine, const dial_record *dial, const dial_subject *subject) {
    const bell_dial_value *given = subject->given_count ? bell_dial_given(dial, subject) : NULL;
    if (given)
        return given->state ? (double)bell_table_get(&dial->states, BELL_NAME_KEY(given->state)) - 1
                            : (float)given->value;
    for (uint32_t i = 0; i < subject->own_count; i++) {
        const voice_dial *own = &subject->own[i];
        const double elapsed = subject->age_seconds - own->start_seconds;
        if (own->dial != dial)
            continue;
        if (elapsed >= own->seconds)
            return own->to;
        engine->dials.has_moving |= engine->is_updating;
        return own->from + ((double)own->to - own->from) * fmax(elapsed, 0) / own->seconds;
    }
    // A play comes between updates, and must see what the game has just set at once.
    if (subject->is_voice && dial->options.source == BELL_DIAL_GAME && dial->motion.seconds_left == 0)
        return dial->motion.value;
    return read_source(engine, dial, subject);
}
