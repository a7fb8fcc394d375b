// Answers questions about a voice.
#include "control/engine.h"

#include "base/sized.h"
#include "control/ranking/rank.h"
#include "control/voices/waiting.h"

bool bell_voice_is_alive(const bell_engine *engine, bell_voice voice) {
    return engine && bell_voice_get(&engine->voices, voice);
}

static bell_voice_state state_of(const bell_engine *engine, const voice_record *voice) {
    if (voice->life == VOICE_WAITING)
        return BELL_VOICE_WAITING;
    if (voice->motion.paused)
        return BELL_VOICE_PAUSED;
    return voice->motion.start_frame > engine->frame ? BELL_VOICE_SCHEDULED : BELL_VOICE_PLAYING;
}

bell_result bell_voice_get_info(bell_engine *engine, bell_voice handle, bell_voice_info *out) {
    voice_record *stored;
    BELL_TRY(bell_voice_resolve(engine, handle, &stored));
    // A copy catches up, so that asking cannot change how a ramp is rounded and with it the sound.
    voice_record voice = *stored;
    bell_voice_catch_up(engine, &voice);
    const ramp *values = voice.motion.values;
    const bell_voice_info info = {
        .size = sizeof info,
        .state = state_of(engine, &voice),
        .clip = voice.clip->handle,
        .bus = bell_bus_at(&engine->buses, voice.bus_index)->handle,
        .user_data = voice.user_data,
        .position_seconds = voice.life == VOICE_WAITING
                                ? bell_waiting_find(engine, &voice)->offset_seconds
                                : (double)voice.motion.position * 0x1p-32 / voice.clip->rate,
        .gain = values[MOTION_GAIN].target,
        .rate = values[MOTION_RATE].target,
        .detune_cents = values[MOTION_DETUNE].target,
        .pan = values[MOTION_PAN].target,
        .placement = voice.placement,
        .source = bell_voice_source(&engine->voices, &voice, UINT32_MAX),
        .priority = bell_voice_page(&engine->voices, voice.index)->priority[voice.index % VOICE_PAGE_SIZE],
        .loudness = bell_voice_loudness(engine, &voice),
        .loop = voice.motion.loop.end != 0,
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
