// What a media element needs to know of the voice that it follows, and how it tells that voice of a failure.
#include "host/wasm/host.h"

#include "control/voices/play.h"

/// The newest voice of a clip, or a null handle if it has none that is alive.
BELL_EXPORT(bell_page_voice_of) bell_voice bell_page_voice_of(bell_engine *engine, bell_clip clip);

/// Whether a living voice has begun to fade to a stop.
BELL_EXPORT(bell_page_voice_is_fading) bool bell_page_voice_is_fading(bell_engine *engine, bell_voice voice);

/// A living voice's gain times its fades, when its clock has run for `seconds` since the last update.
BELL_EXPORT(bell_page_voice_level)
float bell_page_voice_level(bell_engine *engine, bell_voice voice, float seconds);

/// Gives up a living voice of a pushed clip, as a stream is given up. Returns false if the mixer has yet to
/// be told of the voice.
BELL_EXPORT(bell_page_fail_voice)
bool bell_page_fail_voice(bell_engine *engine, bell_voice voice, const bell_error *error);

bell_voice bell_page_voice_of(bell_engine *engine, bell_clip clip) {
    const clip_entry *entry = bell_pool_get(&engine->clips.pool, clip.id);
    const bell_voice voice = entry ? entry->record->newest_voice : (bell_voice){0};
    return bell_voice_is_alive(engine, voice) ? voice : (bell_voice){0};
}

bool bell_page_voice_is_fading(bell_engine *engine, bell_voice voice) {
    return bell_voice_is_stopping_by(engine, bell_voice_get(&engine->voices, voice), 0);
}

float bell_page_voice_level(bell_engine *engine, bell_voice handle, float seconds) {
    voice_record voice = *bell_voice_get(&engine->voices, handle);
    bell_voice_catch_up(engine, &voice);
    voice_motion *motion = &voice.motion;
    const uint64_t now = bell_voice_now(engine, &voice), then = now + bell_frames_of(engine, seconds);
    bell_motion_advance_ramps(motion, now, then);
    return bell_ramp_at(&motion->values[MOTION_GAIN], 0) *
           bell_fade_level(motion->fade_in_curve, bell_ramp_at(&motion->fade_in, 0)) *
           bell_motion_stop_level(motion, then);
}

bool bell_page_fail_voice(bell_engine *engine, bell_voice handle, const bell_error *error) {
    const voice_extras *extras = bell_voice_get(&engine->voices, handle)->extras;
    if (extras && extras->stream)
        extras->stream->error = *error;
    return extras && extras->stream;
}
