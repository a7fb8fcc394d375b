// How a voice plays, as a scene's action and an entity's source both say it.
#include "documents/bank/trees.h"

const field_shape bell_voice_sends_shape = {
    RULES({"sends", RULE_LIST, FROM(0, BELL_MAX_VOICE_SENDS),
           OF(.kind = RULE_OBJECT, .shape = &bell_send_shape), .check = bell_check_sends}, ),
};

const field_shape bell_voice_shape = {
    RULES({"bus", RULE_NAME, .check = bell_check_bus_name},
          {"profile", RULE_NAME, .check = bell_check_profile_name},
          {.kind = RULE_INCLUDE, .shape = &bell_voice_sends_shape}, VOICE_DIALS_RULE, ),
};

void bell_check_loop_points(const field *voice) {
    const double start = bell_number_in(voice->value, "loop_start", -1),
                 end = bell_number_in(voice->value, "loop_end", 1e300);
    if (start >= end || end == 0)
        bell_complain(voice, BELL_ERROR_ARGUMENT, NULL, "the loop is empty: it ends at %g s", end);
}

void bell_check_loop_start(const field *voice, bell_clip clip) {
    const field start = bell_field(voice, "loop_start");
    bell_clip_info info = {.size = sizeof info};
    if (start.value && bell_clip_get_info(bell_engine_of(voice), clip, &info) == BELL_OK &&
        info.state == BELL_CLIP_READY &&
        bell_value_get_number(start.value) * info.sample_rate + 0.5 >= info.frame_count)
        bell_complain(&start, BELL_ERROR_ARGUMENT, NULL, "is %g s, but the clip lasts %g s",
                      bell_value_get_number(start.value), (double)info.frame_count / info.sample_rate);
}
