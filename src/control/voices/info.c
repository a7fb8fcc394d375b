// Answers questions about a voice, and about the stream or the pushed clip that feeds it.
#include "control/engine.h"

#include "base/sized.h"
#include "control/voices/group.h"
#include "control/voices/placement.h"
#include "control/voices/waiting.h"

bool bell_voice_is_alive(const bell_engine *engine, bell_voice voice) {
    return engine && bell_voice_get(&engine->voices, voice);
}

static bell_voice_state state_of(const bell_engine *engine, const voice_record *voice) {
    if (voice->life == VOICE_WAITING)
        return BELL_VOICE_WAITING;
    if (bell_stream_failure(voice))
        return BELL_VOICE_FAILED;
    if (voice->motion.paused || bell_voice_clock(engine, voice)->is_paused)
        return BELL_VOICE_PAUSED;
    return voice->motion.start_frame > bell_voice_now(engine, voice) ? BELL_VOICE_SCHEDULED
                                                                     : BELL_VOICE_PLAYING;
}

static double position_of(const bell_engine *engine, const voice_record *voice) {
    if (voice->life == VOICE_WAITING)
        return bell_waiting_find(engine, voice)->offset_seconds;
    const group_root *whole = bell_voice_as_root(voice);
    if (whole)
        return whole->has_new_seek ? voice->extras->seek.position_seconds
                                   : fmax(bell_group_time(voice) - whole->origin_time, 0) / voice->clip->rate;
    return (double)bell_loop_face_forward(voice->motion.loop, voice->motion.position) * 0x1p-32 /
           voice->clip->rate;
}

bell_result bell_voice_get_info(bell_engine *engine, bell_voice handle, bell_voice_info *out) {
    voice_record *stored;
    BELL_TRY(bell_voice_resolve(engine, handle, &stored));
    // Advances a copy. Advancing the voice itself would change how its ramps round, and so asking would
    // change the output.
    voice_record voice = *stored;
    bell_voice_catch_up(engine, &voice);
    const ramp *values = voice.motion.values;
    const bell_voice_info info = {
        .size = sizeof info,
        .state = state_of(engine, &voice),
        .clip = voice.clip->handle,
        .bus = bell_bus_at(&engine->buses, voice.bus_index)->handle,
        .user_data = voice.user_data,
        .position_seconds = position_of(engine, &voice),
        .gain = values[MOTION_GAIN].target,
        .rate = values[MOTION_RATE].target,
        .detune_cents = values[MOTION_DETUNE].target,
        .pan = values[MOTION_PAN].target,
        .placement = voice.placement,
        .source = bell_voice_source(&engine->voices, &voice, UINT32_MAX),
        .priority = bell_voice_page(&engine->voices, voice.index)->priority[voice.index % VOICE_PAGE_SIZE],
        .loudness = bell_voice_loudness(engine, &voice),
        .loop = bell_voice_loops(&voice),
        .is_virtual = voice.tally == TALLY_VIRTUAL,
        .is_stopping = voice.motion.stop_frame != BELL_NEVER,
        .panning = voice.panning,
        .resampler = voice.resampler,
    };
    return bell_sized_write(out, &info, "bell_voice_info", &engine->error);
}

bell_result bell_voice_list_routes(bell_engine *engine, bell_voice handle, bell_route *routes,
                                   size_t capacity, size_t *count) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_given(&engine->error, "count", count));
    if (capacity)
        BELL_TRY(bell_check_given(&engine->error, "routes", routes));
    const voice_extras *extras = voice->extras;
    *count = extras ? extras->route_count : 0;
    for (size_t i = 0; i < *count && i < capacity; i++)
        routes[i] = (bell_route){bell_bus_at(&engine->buses, extras->routes[i].bus_index)->handle,
                                 extras->routes[i].weight};
    return BELL_OK;
}

bell_result bell_voice_get_stream_info(bell_engine *engine, bell_voice handle, bell_stream_info *out) {
    BELL_REQUIRE_ENGINE(engine);
    if (!handle.id)
        return bell_fail_stale(engine, "voice", 0);
    bell_stream_info info = {.size = sizeof info, .state = BELL_STREAM_ENDED};
    const voice_record *voice = bell_voice_get(&engine->voices, handle);
    if (!voice)
        return bell_sized_write(out, &info, "bell_stream_info", &engine->error);
    if (!bell_clip_is_fed(voice->clip))
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "See bell_voice_get_info.",
                         "the voice's clip is in memory, not streamed");
    bell_voice_info plain = {.size = sizeof plain};
    BELL_TRY(bell_voice_get_info(engine, handle, &plain));
    info.state = bell_stream_state_of(engine, voice);
    info.position_seconds = plain.position_seconds;
    const voice_stream *stream = voice->extras ? voice->extras->stream : NULL;
    if (stream) {
        info.byte_count = stream->byte_count;
        info.read_count = stream->read_count;
        info.underrun_count = stream->underrun_count;
        info.is_seek_pending = stream->is_seek_pending && info.state == BELL_STREAM_BUFFERING;
        info.error = stream->error;
    }
    return bell_sized_write(out, &info, "bell_stream_info", &engine->error);
}

static bell_push_state push_state_of(const bell_engine *engine, const clip_record *clip, uint32_t queued) {
    if (clip->content->queue->ring->is_final && !queued)
        return BELL_PUSH_ENDED;
    const voice_record *voice = bell_voice_get(&engine->voices, clip->newest_voice);
    if (!voice || !voice->extras || !voice->extras->stream || voice->motion.paused)
        return BELL_PUSH_IDLE;
    if (bell_stream_state_of(engine, voice) == BELL_STREAM_PLAYING)
        return BELL_PUSH_PLAYING;
    return voice->extras->stream->underrun_count ? BELL_PUSH_STARVED : BELL_PUSH_IDLE;
}

bell_result bell_push_get_info(bell_engine *engine, bell_clip handle, bell_push_info *out) {
    clip_record *clip;
    BELL_TRY(bell_push_resolve(engine, handle, &clip));
    const push_queue *queue = clip->content->queue;
    const uint32_t queued = bell_push_queued_frames(queue);
    const bell_push_info info = {.size = sizeof info,
                                 .state = push_state_of(engine, clip, queued),
                                 .queued_frames = queued,
                                 .free_frames = queue->ring->is_final ? 0 : queue->limit_frames - queued,
                                 .played_frames = queue->written_frames - queued,
                                 .underrun_count = clip->content->underrun_count};
    return bell_sized_write(out, &info, "bell_push_info", &engine->error);
}
