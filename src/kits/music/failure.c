// Notices the tracks and stingers whose voices have failed, and keeps the cause for bell_music_get_info.
#include "kits/music/music.h"

static bool has_voice(const performance *piece, bell_voice voice) {
    for (uint32_t i = 0; i < piece->stem_count; i++)
        if (piece->stems[i].voice.id == voice.id)
            return true;
    return false;
}

static void mark(performance *list, const bell_event *ended) {
    for (; list; list = list->next)
        if (has_voice(list, ended->voice))
            list->failure = *ended->error;
}

void bell_music_note_ended_voice(bell_engine *engine, const bell_event *event, void *state) {
    (void)engine;
    const music_state *music = state;
    for (uint32_t i = 0; event->reason == BELL_END_FAILED && i < music->channels.count; i++) {
        music_channel *channel = music->channels.items[i].item;
        mark(channel->tracks, event);
        mark(channel->stingers, event);
    }
}

static bool has_failed(bell_engine *engine, performance *piece) {
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        const bell_voice voice = piece->stems[i].voice;
        bell_voice_info info = {.size = sizeof info};
        if (!bell_voice_is_alive(engine, voice) || bell_voice_get_info(engine, voice, &info) != BELL_OK ||
            info.state != BELL_VOICE_FAILED)
            continue;
        bell_stream_info stream = {.size = sizeof stream};
        if (bell_voice_get_stream_info(engine, voice, &stream) == BELL_OK)
            piece->failure = stream.error;
    }
    return piece->failure.code != BELL_OK;
}

performance **bell_channel_find_failure(bell_engine *engine, music_channel *channel, performance *current) {
    // A track that another is about to replace is left to that one.
    performance **link = &channel->tracks;
    if (current && has_failed(engine, current)) {
        while (*link != current)
            link = &(*link)->next;
        return link;
    }
    for (link = &channel->stingers; *link; link = &(*link)->next)
        if (has_failed(engine, *link))
            return link;
    return NULL;
}
