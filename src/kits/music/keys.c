// The keys by which the game and the dials find the voices of a channel.
#include "kits/music/music.h"

#include <stdio.h>
#include <string.h>

void bell_stem_key(char key[MAX_NAME_BYTES + 1], const char *channel, const char *stem) {
    snprintf(key, MAX_NAME_BYTES + 1, "%s%s%s", channel, *stem ? "/" : "", stem);
}

static const char *stem_name(const performance *piece, const stem_voice *stem) {
    return piece->track->options.stems[stem->stem].name;
}

static bell_result set_key(bell_engine *engine, const music_channel *channel, const performance *piece,
                           const stem_voice *stem, bool holds) {
    char key[MAX_NAME_BYTES + 1];
    bell_stem_key(key, channel->name, stem_name(piece, stem));
    return bell_voice_is_alive(engine, stem->voice)
               ? bell_voice_set_key(engine, stem->voice, holds ? key : NULL)
               : BELL_OK;
}

bell_result bell_performance_set_keys(bell_engine *engine, const music_channel *channel, performance *piece,
                                      bool holds, bell_error *error) {
    piece->has_keys = holds;
    EACH_VOICE (stem, piece)
        if (stem->is_front)
            BELL_TRY(bell_kit_copy_failure(engine, set_key(engine, channel, piece, stem, holds), error));
    return BELL_OK;
}

// The game may stop a voice, or play something else on its key.
static bool has_lost_key(const bell_engine *engine, const music_channel *channel, const performance *piece,
                         const stem_voice *stem) {
    char key[MAX_NAME_BYTES + 1];
    bell_stem_key(key, channel->name, stem_name(piece, stem));
    if (!bell_voice_is_alive(engine, stem->voice))
        return stem->is_cut;
    return bell_kit_find_voice(engine, key).id != stem->voice.id;
}

static void leave_intro(bell_engine *engine, const music_channel *channel, performance *piece,
                        stem_voice *intro) {
    stem_voice *stem = &piece->voices[intro->stem];
    if (piece->has_keys && has_lost_key(engine, channel, piece, intro)) {
        if (bell_voice_is_alive(engine, stem->voice))
            bell_voice_stop(engine, stem->voice, BELL_SMOOTH);
        return;
    }
    if (bell_performance_is_held(piece) || bell_performance_time(engine, piece) < piece->intro_seconds)
        return;
    // An intro that was paused alone has missed its time.
    if (intro->is_paused && bell_voice_is_alive(engine, intro->voice))
        bell_voice_stop(engine, intro->voice, 0);
    intro->is_front = false;
    stem->is_front = true;
    if (piece->has_keys)
        set_key(engine, channel, piece, stem, true);
}

bool bell_performance_follow_keys(bell_engine *engine, const music_channel *channel, performance *piece) {
    EACH_VOICE (stem, piece)
        if (stem->is_intro && stem->is_front)
            leave_intro(engine, channel, piece, stem);
    bool has_lost_one = false;
    EACH_VOICE (stem, piece) {
        if (!stem->is_front || !piece->has_keys)
            continue;
        if (has_lost_key(engine, channel, piece, stem))
            has_lost_one = true;
        else if (bell_voice_is_alive(engine, stem->voice))
            return false;
    }
    return has_lost_one;
}

typedef void key_visitor(const performance *piece, stem_voice *stem, void *user);

// Visits every voice that has held a key, or may come to. A channel's own name may have a slash in it.
static void visit_key(const bell_engine *engine, const char *key, key_visitor *visit, void *user) {
    char name[MUSIC_NAME_BYTES + 1];
    for (size_t length = 0; length <= MUSIC_NAME_BYTES; length++) {
        name[length] = 0;
        const bool is_end = !key[length];
        const music_channel *channel = is_end || key[length] == '/' ? bell_channel_find(engine, name) : NULL;
        for (performance *piece = channel ? channel->tracks : NULL; piece; piece = piece->next)
            EACH_VOICE (stem, piece)
                if (strcmp(stem_name(piece, stem), key + length + !is_end) == 0)
                    visit(piece, stem, user);
        if (is_end)
            return;
        name[length] = key[length];
    }
}

typedef struct heir_list {
    const bell_engine *engine;
    bell_voice *voices;
    size_t capacity, count;
} heir_list;

static void add_heir(const performance *piece, stem_voice *stem, void *user) {
    heir_list *list = user;
    const bool waits = stem->is_front ? piece->follows : !stem->is_intro;
    if (!waits || !bell_voice_is_alive(list->engine, stem->voice))
        return;
    if (list->count < list->capacity)
        list->voices[list->count] = stem->voice;
    list->count++;
}

size_t bell_music_list_heirs(const bell_engine *engine, const char *key, bell_voice *voices,
                             size_t capacity) {
    heir_list list = {engine, voices, capacity, 0};
    if (bell_music_find(engine))
        visit_key(engine, key, add_heir, &list);
    return list.count;
}

static void mark_cut(const performance *piece, stem_voice *stem, void *voice) {
    (void)piece;
    stem->is_cut |= stem->voice.id == ((const bell_voice *)voice)->id;
}

void bell_music_note_cut(const bell_engine *engine, const char *key, bell_voice voice) {
    visit_key(engine, key, mark_cut, &voice);
}
