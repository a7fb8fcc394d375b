// Voices that wait for their clip to load.
#include "control/voices/waiting.h"

#include "base/assert.h"
#include "control/voices/steer.h"

#include <math.h>

bell_result bell_waiting_reserve(bell_engine *engine) {
    voice_store *store = &engine->voices;
    if (store->tallies[TALLY_WAITING] >= engine->options.max_waiting_voices)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL,
                         "max_waiting_voices is %u, and that many are waiting",
                         engine->options.max_waiting_voices);
    if (!BELL_RESERVE(&engine->allocator, store->waiting, store->waiting.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    return BELL_OK;
}

static bool is_wanted_now(const bell_engine *engine, const voice_record *voice) {
    return !bell_voice_loops(voice) && !voice->motion.paused && !bell_voice_clock(engine, voice)->is_paused &&
           voice->motion.start_frame <= bell_voice_now(engine, voice);
}

// Playing a one-shot late is worse than not at all. A stream, a loop, and a voice that is paused or scheduled
// for later are worth waiting for.
static bool is_due(const bell_engine *engine, const voice_record *voice) {
    return !bell_clip_is_worth_a_wait(voice->clip) && is_wanted_now(engine, voice);
}

void bell_waiting_add(bell_engine *engine, const voice_record *voice, const bell_play_options *options) {
    BELL_ASSERT(engine->voices.waiting.count < engine->voices.waiting.capacity);
    const bool could_pile_up =
        engine->is_locked && is_wanted_now(engine, voice) && voice->clip->source_kind != WIRE_SOURCE_PUSHED;
    if (could_pile_up)
        bell_bus_at(&engine->buses, voice->bus_index)->locked_time = engine->time;
    engine->voices.waiting.items[engine->voices.waiting.count++] =
        (waiting_voice){.voice = bell_voice_handle(voice),
                        .offset_seconds = options->offset_seconds,
                        .loop_start_seconds = options->loop_start_seconds,
                        .loop_end_seconds = options->loop_end_seconds,
                        .seconds_left = options->wait_seconds,
                        .time = engine->time,
                        .locked_time = could_pile_up ? engine->time : -1,
                        .serial = voice->serial,
                        .is_due = engine->is_updating && is_due(engine, voice)};
}

waiting_voice *bell_waiting_find(const bell_engine *engine, const voice_record *voice) {
    BELL_ASSERT(voice->life == VOICE_WAITING);
    // The entries are in the order of their plays. Serials wrap, so they are counted from the first.
    waiting_voice *entries = engine->voices.waiting.items;
    uint32_t low = 0;
    for (uint32_t high = engine->voices.waiting.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (entries[middle].serial - entries->serial <= voice->serial - entries->serial)
            low = middle;
        else
            high = middle;
    }
    BELL_ASSERT(entries[low].voice.id == bell_voice_handle(voice).id);
    return &entries[low];
}

// Of the streams that waited for an unlock, the latest on a bus starts whole. The others keep their distance
// from it, so that they do not all start at once.
static void keep_distance(bell_engine *engine, voice_record *voice, const waiting_voice *entry) {
    const double seconds = bell_bus_at(&engine->buses, voice->bus_index)->locked_time - entry->locked_time;
    if (entry->locked_time < 0 || seconds <= 0 || !is_wanted_now(engine, voice))
        return;
    bell_voice_skip(engine, voice, bell_frames_of(engine, (float)fmin(seconds, BELL_MAX_SECONDS)));
    if (bell_voice_has_run_out(voice))
        bell_voice_end(engine, voice);
}

static void start(bell_engine *engine, voice_record *voice, const waiting_voice *entry) {
    const loop_request request = {voice->motion.loop.end != 0, entry->loop_start_seconds,
                                  entry->loop_end_seconds, voice->loop_mode};
    if (bell_loop_resolve(engine, voice->clip, &request, &voice->motion.loop) != BELL_OK ||
        bell_chain_fit_input(engine, bell_voice_chain(voice), voice->clip->channel_count) != BELL_OK) {
        bell_voice_fail(engine, voice);
        return;
    }
    voice->motion.position = bell_clip_position(voice->clip, voice->motion.loop, entry->offset_seconds);
    voice->life = VOICE_FRESH;
    voice->pace_block = engine->pace.game_block;
    bell_voice_touch(engine, voice, 0);
    bell_voice_recount(engine, voice);
    keep_distance(engine, voice, entry);
}

// The frame in which a voice was played or became due does not count, however long it was.
static bool is_too_late(const bell_engine *engine, const voice_record *voice, waiting_voice *entry) {
    if (entry->is_due)
        entry->seconds_left -= engine->time - entry->time;
    entry->time = engine->time;
    entry->is_due = is_due(engine, voice) && (entry->is_due || engine->is_updating);
    return entry->is_due && entry->seconds_left <= 0;
}

static void advance_voice(bell_engine *engine, voice_record *voice, waiting_voice *entry) {
    bell_voice_catch_up(engine, voice);
    bell_voice_settle_clock(engine, voice);
    if (voice->motion.stop_frame <= bell_voice_now(engine, voice)) {
        bell_voice_end(engine, voice);
    } else if (voice->clip->state == CLIP_READY && !engine->is_locked) {
        start(engine, voice, entry);
    } else if (voice->clip->state == CLIP_VOID || is_too_late(engine, voice, entry)) {
        voice->end_reason = BELL_END_UNLOADED;
        bell_voice_end(engine, voice);
    }
}

void bell_waiting_advance(bell_engine *engine) {
    voice_store *store = &engine->voices;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->waiting.count; i++) {
        voice_record *voice = bell_voice_get(store, store->waiting.items[i].voice);
        if (voice)
            advance_voice(engine, voice, &store->waiting.items[i]);
        if (voice && voice->life == VOICE_WAITING)
            store->waiting.items[kept++] = store->waiting.items[i];
    }
    store->waiting.count = kept;
}
