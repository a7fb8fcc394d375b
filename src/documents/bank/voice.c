// How a voice plays, as a scene's action and an entity's source both say it.
#include "documents/bank/revision.h"

#define AT(member) STORED_IN(bell_play_options, member)
#define CLIP_TIME FROM(0, 1e6)

const field_shape bell_voice_shape = {
    RULES({"gain", RULE_FLOAT, AT(gain), FROM(0, BELL_MAX_GAIN)},
          {"rate", RULE_FLOAT, AT(rate), FROM(0.001, 64)},
          {"detune", RULE_FLOAT, AT(detune_cents), FROM(-9600, 9600)},
          {"pan", RULE_FLOAT, AT(pan), FROM(-1, 1)}, {"offset", RULE_DOUBLE, AT(offset_seconds), CLIP_TIME},
          {"loop", RULE_FLAG, AT(loop)}, {"loop_start", RULE_DOUBLE, AT(loop_start_seconds), CLIP_TIME},
          {"loop_end", RULE_DOUBLE, AT(loop_end_seconds), CLIP_TIME}, {"paused", RULE_FLAG, AT(paused)},
          {"fade", RULE_FLOAT, AT(fade_in_seconds), FROM(0, BELL_MAX_SECONDS)},
          {"occlusion", RULE_FLOAT, AT(source.occlusion), FROM(0, 1)},
          {"profile", RULE_NAME, .check = bell_check_profile_name},
          {"panning", RULE_CHOICE, AT(panning), .choices = bell_panning_names},
          {"priority", RULE_WHOLE, AT(priority), FROM(-1e9, 1e9)},
          {"bus", RULE_NAME, .check = bell_check_bus_name}, ),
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
