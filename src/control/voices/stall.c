// Keeps one-shots from piling up while the output stalls.
#include "control/voices/stall.h"

#include "base/maths.h"

// A one-shot that is no later than this still starts with its attack.
#define GRACE_SECONDS 0.04f

// A voice that keeps time from a given frame is in step with others, which wait.
bool bell_stall_spoils(const bell_engine *engine, const voice_record *voice) {
    const voice_motion *motion = &voice->motion;
    const voice_store *store = &engine->voices;
    const bool is_unheard =
        voice->serial - store->unheard_serial < store->next_serial - store->unheard_serial;
    return is_unheard && !voice->is_part && !bell_voice_loops(voice) && !motion->paused &&
           !bell_voice_clock(engine, voice)->is_paused && !(motion->keeps_time && motion->start_frame) &&
           voice->clip->source_kind != WIRE_SOURCE_PUSHED;
}

void bell_voice_take_back(bell_engine *engine, voice_record *voice) {
    if (voice->slot != VOICE_NO_SLOT)
        bell_slot_release(engine, voice);
    voice->life = VOICE_FRESH;
    bell_voice_page(&engine->voices, voice->index)->gain[voice->index % VOICE_PAGE_SIZE] = 0;
    bell_voice_touch(engine, voice, 0);
    bell_voice_recount(engine, voice);
}

static void take_back(bell_engine *engine) {
    voice_store *store = &engine->voices;
    for (uint32_t index = 0; index < store->used_count; index++) {
        voice_record *voice = bell_voice_at(store, index);
        if (voice->life == VOICE_RUNNING && bell_stall_spoils(engine, voice))
            bell_voice_take_back(engine, voice);
    }
}

static void keep_game_time(bell_engine *engine, voice_record *voice) {
    const uint32_t frame_count = (uint16_t)(engine->pace.game_block - voice->pace_block) * BELL_BLOCK_FRAMES;
    if (!(voice->changes & ENTERS_MID_SOUND) && frame_count <= bell_frames_of(engine, GRACE_SECONDS))
        return;
    const uint64_t now = bell_voice_now(engine, voice);
    voice_motion *motion = &voice->motion;
    voice->pace_block = engine->pace.game_block;
    bell_voice_catch_up(engine, voice);
    bell_voice_settle_clock(engine, voice);
    // A game that schedules "as soon as is safe" names the same frame all through a stall, so only the part
    // of a wait that lies beyond that is counted down.
    const uint64_t soon = now + engine->pace.stall_frames;
    const uint64_t waited =
        motion->start_frame > soon ? bell_min64(motion->start_frame - soon, frame_count) : 0;
    motion->start_frame -= waited;
    if (waited < frame_count)
        bell_voice_skip(engine, voice, frame_count - waited);
    if (motion->stop_timing == STOP_LIMIT)
        motion->stop_frame -= bell_min64(frame_count, motion->stop_frame);
    if (motion->stop_frame <= now || bell_voice_has_run_out(voice))
        bell_voice_end(engine, voice);
}

void bell_stall_advance(bell_engine *engine) {
    voice_store *store = &engine->voices;
    pace *clocks = &engine->pace;
    // An output opens or wakes for the first sound, which is heard whole however long that takes.
    if (!clocks->still_frames)
        store->unheard_serial = clocks->is_watched ? store->unsent_serial : store->next_serial;
    const bool is_needed =
        store->unsent_serial != store->next_serial || (clocks->has_moved && engine->has_played);
    clocks->is_watched = !engine->is_locked && (clocks->is_watched || is_needed);
    store->unsent_serial = store->next_serial;
    if (clocks->is_stalled)
        take_back(engine);
    for (uint32_t number = 0; clocks->is_stalled && number < store->pages.count; number++) {
        voice_page *page = store->pages.items[number];
        for (uint32_t word = 0; word < VOICE_PAGE_SIZE / 64; word++) {
            for (uint64_t bits = page->touched_bits[word]; bits; bits &= bits - 1) {
                voice_record *voice = &page->records[word * 64 + (uint32_t)__builtin_ctzll(bits)];
                if (bell_stall_holds(engine, voice))
                    keep_game_time(engine, voice);
            }
        }
    }
}
