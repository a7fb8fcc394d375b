// Builds effects' states: at once, or ahead on a loading thread for a preload.
#ifndef BELL_CONTROL_EFFECTS_BUILD_H
#define BELL_CONTROL_EFFECTS_BUILD_H

#include "asset/decode/clip_data.h"
#include "effects/effect.h"

/// The room for the copy of a design that follows its state.
size_t bell_effect_design_bytes(const effect_design *design);

/// Gives a state of the measured size, which is the current preload's if that has one of this design.
bell_result bell_effect_make_state(bell_engine *engine, const effect_design *design, sample_view response,
                                   size_t byte_count, effect_state **state);

/// Gives a design all of its response but the samples, which are read only when its state is built.
void bell_effect_describe_response(effect_design *design, const clip_data *data);

#endif
