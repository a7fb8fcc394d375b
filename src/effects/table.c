// The list of the types of effect.
#include "effects/descriptor.h"

// A type's constant, and the name of its descriptor.
#define EFFECTS(ROW)                                                                                         \
    ROW(BELL_EFFECT_GAIN, bell_gain_effect)                                                                  \
    ROW(BELL_EFFECT_PAN, bell_pan_effect)                                                                    \
    ROW(BELL_EFFECT_LOWPASS, bell_lowpass_effect)                                                            \
    ROW(BELL_EFFECT_HIGHPASS, bell_highpass_effect)                                                          \
    ROW(BELL_EFFECT_BANDPASS, bell_bandpass_effect)                                                          \
    ROW(BELL_EFFECT_NOTCH, bell_notch_effect)                                                                \
    ROW(BELL_EFFECT_ALLPASS, bell_allpass_effect)                                                            \
    ROW(BELL_EFFECT_PEAKING, bell_peaking_effect)                                                            \
    ROW(BELL_EFFECT_LOWSHELF, bell_lowshelf_effect)                                                          \
    ROW(BELL_EFFECT_HIGHSHELF, bell_highshelf_effect)                                                        \
    ROW(BELL_EFFECT_IIR, bell_iir_effect)                                                                    \
    ROW(BELL_EFFECT_DELAY, bell_delay_effect)                                                                \
    ROW(BELL_EFFECT_SHAPER, bell_shaper_effect)                                                              \
    ROW(BELL_EFFECT_DISTORTION, bell_distortion_effect)                                                      \
    ROW(BELL_EFFECT_COMPRESSOR, bell_compressor_effect)                                                      \
    ROW(BELL_EFFECT_LIMITER, bell_limiter_effect)                                                            \
    ROW(BELL_EFFECT_CONVOLUTION, bell_convolution_effect)                                                    \
    ROW(BELL_EFFECT_REVERB, bell_reverb_effect)                                                              \
    ROW(BELL_EFFECT_SHAPED_REVERB, bell_shaped_reverb_effect)                                                \
    ROW(BELL_EFFECT_CUSTOM, bell_custom_effect)                                                              \
    ROW(BELL_EFFECT_DUCK, bell_duck_effect)

#define DECLARE(type, descriptor) extern const effect_descriptor descriptor;
#define LIST(type, descriptor) [type] = &(descriptor),

EFFECTS(DECLARE)

static const effect_descriptor *const descriptors[] = {EFFECTS(LIST)};

uint32_t bell_effect_type_count(void) {
    return sizeof descriptors / sizeof(void *);
}

const effect_descriptor *bell_effect_descriptor(bell_effect_type type) {
    return (uint32_t)type < bell_effect_type_count() ? descriptors[type] : NULL;
}

const char *bell_effect_type_name(bell_effect_type type) {
    const effect_descriptor *descriptor = bell_effect_descriptor(type);
    return descriptor ? descriptor->name : NULL;
}
