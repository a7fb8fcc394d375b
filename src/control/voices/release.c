// Releases a voice: asks for its end, which comes once its loops have played out.
#include "base/maths.h"
#include "control/voices/dials.h"
#include "control/voices/group.h"
#include "control/voices/steer.h"

bell_result bell_voice_release_at(bell_engine *engine, bell_voice handle, uint64_t frame) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "frame", frame));
    BELL_TRY(bell_voice_need_extras(engine, voice));
    voice_extras *extras = voice->extras;
    if (extras->is_released)
        return BELL_OK;
    const uint64_t now = bell_voice_now(engine, voice), tick = bell_max64(bell_voice_tick_at(engine, voice, frame), now);
    group_root *whole = bell_voice_as_root(voice);
    if (whole)
        whole->needs_plan = true;
    else if (tick > now && voice->life != VOICE_WAITING)
        bell_steer_loop_end(engine, voice, tick);
    else
        bell_steer_loop(engine, voice, (loop_request){.mode = voice->loop_mode}, (loop_span){0});
    extras->is_released = true;
    extras->release_seconds = fmax(bell_voice_age(engine, voice) + (double)(tick - now) / engine->config.rate, 0);
    if (extras->owner)
        extras->owner->on_loop(engine, voice, false);
    return BELL_OK;
}

bell_result bell_voice_release(bell_engine *engine, bell_voice voice) {
    return bell_voice_release_at(engine, voice, 0);
}
