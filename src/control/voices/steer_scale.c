// A voice's scale: the product of one pair of factors for each owner, over its own gain and rate.
#include "control/voices/steer.h"

#include <math.h>

// The index of an owner's factors, or the count if it has none.
static uint32_t place_of(const voice_extras *extras, const void *owner) {
    uint32_t place = 0;
    while (place < extras->factors.count && extras->factors.items[place].owner != owner)
        place++;
    return place;
}

static bool is_same(voice_scale a, voice_scale b) {
    return a.gain == b.gain && a.rate == b.rate;
}

// It is always worked out afresh, so a factor that has gone leaves no rounding behind.
static voice_scale product_of(const voice_extras *extras) {
    double gain = 1, rate = 1;
    for (uint32_t i = 0; i < extras->factors.count; i++) {
        gain *= extras->factors.items[i].scale.gain;
        rate *= extras->factors.items[i].scale.rate;
    }
    return (voice_scale){(float)fmin(gain, BELL_MAX_GAIN), (float)fmin(fmax(rate, MIN_RATE), MAX_RATE)};
}

static void remove_factor(voice_extras *extras, uint32_t place) {
    voice_factor *factor = &extras->factors.items[place];
    memmove(factor, factor + 1, (--extras->factors.count - place) * sizeof *factor);
}

bell_result bell_kit_scale_voice(bell_engine *engine, bell_voice handle, const void *owner, float gain,
                                 float rate) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_value(&engine->error, MOTION_GAIN, gain));
    BELL_TRY(bell_check_value(&engine->error, MOTION_RATE, rate));
    const voice_scale scale = {gain, rate};
    const uint32_t place = voice->extras ? place_of(voice->extras, owner) : 0;
    const bool is_new = !voice->extras || place == voice->extras->factors.count;
    if (is_same(scale, is_new ? BELL_NO_SCALE : voice->extras->factors.items[place].scale))
        return BELL_OK;
    BELL_TRY(bell_voice_need_extras(engine, voice));
    voice_extras *extras = voice->extras;
    if (!BELL_RESERVE(&engine->allocator, extras->factors, place + 1))
        return BELL_FAIL_MEMORY(&engine->error, "a voice's scale");
    extras->factors.count += is_new;
    extras->factors.items[place] = (voice_factor){owner, scale};
    if (is_same(scale, BELL_NO_SCALE))
        remove_factor(extras, place);

    bell_voice_catch_up(engine, voice);
    extras->scale = product_of(extras);
    bell_voice_touch(engine, voice, CHANGED_PLACE);
    return BELL_OK;
}

bell_result bell_voice_set_scale(bell_engine *engine, bell_voice voice, float gain, float rate) {
    return bell_kit_scale_voice(engine, voice, NULL, gain, rate);
}
