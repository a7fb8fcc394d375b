// Releases a voice: asks for its end, which comes once its loops have played out.
#include "base/maths.h"
#include "control/voices/dials.h"
#include "control/voices/group.h"
#include "control/voices/steer.h"

static void end_loops(bell_engine *engine, voice_record *voice, uint64_t tick) {
    group_root *whole = bell_voice_as_root(voice);
    if (whole)
        whole->needs_plan = true;
    else if (tick > bell_voice_now(engine, voice) && voice->life != VOICE_WAITING)
        bell_steer_loop_end(engine, voice, tick);
    else
        bell_steer_loop(engine, voice, (loop_request){.mode = voice->loop_mode}, (loop_span){0});
}

bell_result bell_voice_release_at(bell_engine *engine, bell_voice handle, uint64_t frame) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "frame", frame));
    BELL_TRY(bell_voice_need_extras(engine, voice));
    voice_extras *extras = voice->extras;
    if (extras->is_released)
        return BELL_OK;
    const uint64_t now = bell_voice_now(engine, voice),
                   tick = bell_max64(bell_voice_tick_at(engine, voice, frame), now);
    const double age = bell_voice_age(engine, voice) + (double)(tick - now) / engine->config.rate;
    if (!extras->owner || !extras->owner->on_release(engine, voice, tick))
        end_loops(engine, voice, tick);
    extras->is_released = true;
    extras->release_seconds = fmax(age, 0);
    return BELL_OK;
}

bell_result bell_voice_release(bell_engine *engine, bell_voice voice) {
    return bell_voice_release_at(engine, voice, 0);
}
