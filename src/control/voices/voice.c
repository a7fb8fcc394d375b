// The store of voices, and a voice's life from its play to its event.
#include "control/engine.h"

#include "base/assert.h"
#include "base/inline.h"
#include "base/maths.h"
#include "control/voices/dials.h"
#include "control/voices/group.h"
#include "control/voices/sends.h"

bell_result bell_voice_resolve(bell_engine *engine, bell_voice handle, voice_record **voice) {
    BELL_REQUIRE_ENGINE(engine);
    *voice = bell_voice_get(&engine->voices, handle);
    return *voice ? BELL_OK : bell_fail_stale(engine, "voice", handle.id);
}

bell_result bell_voices_reserve(bell_engine *engine) {
    voice_store *store = &engine->voices;
    if (bell_voices_have_room(store))
        return BELL_OK;
    if (store->used_count == BELL_MAX_VOICES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Stop some.", "the limit is %u voices",
                         BELL_MAX_VOICES);
    if (!BELL_RESERVE(&engine->allocator, store->pages, store->pages.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    voice_page *page = bell_allocate_zeroed(&engine->allocator, 1, sizeof *page);
    if (!page)
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    page->first_due_frame = BELL_NEVER;
    for (uint32_t i = 0; i < VOICE_PAGE_SIZE; i++)
        page->due_frame[i] = BELL_NEVER;
    store->pages.items[store->pages.count++] = page;
    return BELL_OK;
}

bell_result bell_voice_need_extras(bell_engine *engine, voice_record *voice) {
    if (voice->extras)
        return BELL_OK;
    if (!(voice->extras = bell_allocate_zeroed(&engine->allocator, 1, sizeof *voice->extras)))
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    bell_voice_begin_age(engine, voice);
    return BELL_OK;
}

bool bell_voice_loops(const voice_record *voice) {
    const group_root *whole = bell_voice_as_root(voice);
    return (whole ? whole->is_endless : voice->motion.loop.end != 0) &&
           !(voice->extras && voice->extras->is_released);
}

double bell_voice_base_speed(const bell_engine *engine, const voice_record *voice) {
    return (double)voice->clip->rate / engine->config.rate * bell_voice_scale(voice).rate;
}

// Only a voice that keeps time from a start frame loses anything by being late.
RARE static void wait_to_begin(voice_motion *motion, uint64_t from, uint64_t to) {
    const bool is_scheduled = motion->start_frame != 0;
    const uint64_t frame_count = bell_motion_run_clock(motion, from, to);
    if (!is_scheduled)
        motion->start_frame = 0;
    if (!is_scheduled || !motion->keeps_time)
        bell_motion_wait(motion, from, from + frame_count);
}

// When a voice's loop is to be taken off, or BELL_NEVER.
static uint64_t loop_end_tick(const voice_record *voice) {
    const uint64_t tick = voice->motion.loop.end && voice->extras ? voice->extras->loop_end_tick : 0;
    return tick ? tick : BELL_NEVER;
}

static void advance_to(const bell_engine *engine, voice_record *voice, const slot_record *slot,
                       uint64_t now) {
    const uint64_t from = voice->motion_frame;
    voice->motion_frame = now;
    voice_motion *motion = &voice->motion;
    const voice_motion before = *motion;
    const uint64_t frame_count =
        slot || voice->changes & CHANGED_POSITION
            ? bell_motion_advance_ramps(motion, from, now)
            : bell_motion_advance(motion, from, now, bell_voice_base_speed(engine, voice),
                                  voice->clip->frame_count);
    for (int i = 0; i < MOTION_VALUE_COUNT; i++)
        if (voice->changes & CHANGED_VALUE << i)
            motion->values[i] = before.values[i];
    // A real voice gets one more placement when its occlusion ramp ends, since a long update may have skipped
    // past the end.
    if (voice->occlusion.frames_left && !(voice->changes & CHANGED_OCCLUSION)) {
        bell_ramp_advance(&voice->occlusion, frame_count);
        voice->changes |= slot ? CHANGED_PLACE : 0;
    }
}

RARE static void run_to(const bell_engine *engine, voice_record *voice, const slot_record *slot,
                        uint64_t now) {
    if (loop_end_tick(voice) <= now) {
        voice_motion *motion = &voice->motion;
        advance_to(engine, voice, slot, bell_max64(loop_end_tick(voice), voice->motion_frame));
        motion->position = bell_loop_enter(motion->loop, (loop_span){0}, motion->position);
        motion->loop = (loop_span){0};
    }
    advance_to(engine, voice, slot, now);
}

void bell_voice_catch_up(const bell_engine *engine, voice_record *voice) {
    const uint64_t from = voice->motion_frame, now = bell_voice_now(engine, voice);
    const slot_record *slot = bell_voice_slot(engine, voice);
    if (from >= now || (slot && slot->is_starting))
        return;
    if (voice->life == VOICE_RUNNING) {
        run_to(engine, voice, slot, now);
        return;
    }
    voice->motion_frame = now;
    if (voice->motion.clock_frames != CLOCK_RUNS || voice->motion.stop_frame != BELL_NEVER)
        wait_to_begin(&voice->motion, from, now);
}

// How long a voice that has just been paused sounds on.
static uint32_t pause_fade_frames(const bell_engine *engine, const voice_record *voice) {
    const slot_record *slot = bell_voice_slot(engine, voice);
    const bool is_heard =
        slot && !slot->is_starting && voice->motion.start_frame < bell_voice_now(engine, voice);
    return is_heard ? slot->pause_frames : 0;
}

void bell_voice_settle_clock(const bell_engine *engine, voice_record *voice) {
    voice_motion *motion = &voice->motion;
    if (!motion->paused)
        motion->clock_frames = CLOCK_RUNS;
    else if (motion->clock_frames == CLOCK_RUNS)
        motion->clock_frames = pause_fade_frames(engine, voice);
}

uint64_t bell_kit_get_pause_frame(const bell_engine *engine, bell_voice handle) {
    const voice_record *voice = engine ? bell_voice_get(&engine->voices, handle) : NULL;
    if (!voice || !voice->motion.paused)
        return UINT64_MAX;
    const uint64_t now = bell_voice_now(engine, voice);
    const uint64_t tick = voice->motion.clock_frames == CLOCK_RUNS
                              ? now + pause_fade_frames(engine, voice)
                              : voice->motion_frame + voice->motion.clock_frames;
    return tick > now ? bell_bus_frame_at(engine, voice->bus_index, tick) : engine->frame;
}

void bell_voice_skip(const bell_engine *engine, voice_record *voice, uint64_t frame_count) {
    const uint64_t from = bell_max64(voice->motion.start_frame, bell_voice_now(engine, voice));
    voice_motion moved = voice->motion;
    moved.stop_frame = BELL_NEVER;
    bell_motion_advance(&moved, from, from + frame_count, bell_voice_base_speed(engine, voice),
                        voice->clip->frame_count);
    moved.stop_frame = voice->motion.stop_frame;
    voice->motion = moved;
    voice->changes |= ENTERS_MID_SOUND;
}

void bell_voice_touch(bell_engine *engine, voice_record *voice, uint32_t changes) {
    voice->changes |= changes;
    bell_page_touch(bell_voice_page(&engine->voices, voice->index), voice->index % VOICE_PAGE_SIZE);
}

// Between updates, control's clock is one game frame behind render's. The interrupted ramp is saved so that
// the next update can account for that frame: otherwise a value that is set on every frame would never move.
// If there is no memory to save it, only that frame's progress is lost.
void bell_voice_change_ramp(bell_engine *engine, voice_record *voice, ramp *line, float target,
                            uint32_t frame_count, uint32_t changed_flag, uint32_t jumped_flag) {
    voice_store *store = &engine->voices;
    if (line->frames_left && frame_count && !(voice->changes & changed_flag) && !engine->is_updating &&
        voice->motion.clock_frames &&
        BELL_RESERVE(&engine->allocator, store->overtaken, store->overtaken.count + 1)) {
        store->overtaken.items[store->overtaken.count++] = (overtaken_ramp){
            bell_voice_handle(voice), line, *line, bell_voice_now(engine, voice), jumped_flag};
    }
    bell_change_ramp(line, target, frame_count);
    bell_voice_touch(engine, voice, frame_count ? changed_flag : changed_flag | jumped_flag);
}

void bell_voices_advance_overtaken(bell_engine *engine) {
    voice_store *store = &engine->voices;
    for (uint32_t i = 0; i < store->overtaken.count; i++) {
        overtaken_ramp *entry = &store->overtaken.items[i];
        const voice_record *voice = bell_voice_get(store, entry->voice);
        if (voice && !(voice->changes & entry->jumped_flag))
            bell_change_wait(entry->line, &entry->running,
                             bell_max64(bell_voice_now(engine, voice), entry->tick) - entry->tick);
    }
    store->overtaken.count = 0;
}

void bell_voices_touch_all(bell_engine *engine) {
    for (uint32_t index = 0; index < engine->voices.used_count; index++)
        bell_voice_touch(engine, bell_voice_at(&engine->voices, index), 0);
}

static voice_tally tally_of(const bell_engine *engine, const voice_record *voice) {
    if (voice->life <= VOICE_WAITING || voice->is_part)
        return voice->life == VOICE_WAITING ? TALLY_WAITING : TALLY_NONE;
    if (voice->motion.paused)
        return TALLY_PAUSED;
    const slot_record *slot = bell_voice_slot(engine, voice);
    if (slot)
        return slot->is_withdrawn ? TALLY_VIRTUAL : TALLY_REAL;
    return voice->life == VOICE_FRESH ? TALLY_UNRANKED : TALLY_VIRTUAL;
}

void bell_voice_recount(bell_engine *engine, voice_record *voice) {
    BELL_ASSERT(voice->tally == TALLY_NONE || engine->voices.tallies[voice->tally]);
    engine->voices.tallies[voice->tally]--;
    voice->tally = (uint8_t)tally_of(engine, voice);
    engine->voices.tallies[voice->tally]++;
}

static void set_due(bell_engine *engine, const voice_record *voice, uint64_t frame) {
    voice_page *page = bell_voice_page(&engine->voices, voice->index);
    page->due_frame[voice->index % VOICE_PAGE_SIZE] = frame;
    page->first_due_frame = bell_min64(page->first_due_frame, frame);
}

// `slack` is a share of a frame, in 32 bits.
static bool nears_end_by(const bell_engine *engine, voice_record *voice, uint64_t frame, uint32_t slack) {
    if (voice->life == VOICE_WAITING || voice->clip->source_kind == WIRE_SOURCE_PUSHED ||
        voice->motion.loop.end)
        return false;
    bell_voice_catch_up(engine, voice);
    voice_motion motion = voice->motion;
    motion.clock_frames = motion.paused ? 0 : CLOCK_RUNS;
    bell_motion_advance(&motion, bell_voice_now(engine, voice), frame, bell_voice_base_speed(engine, voice),
                        voice->clip->frame_count);
    const group_root *whole = bell_voice_as_root(voice);
    if (whole)
        return bell_group_time(voice) +
                   (double)(motion.position + slack - voice->motion.position) * 0x1p-32 >=
               whole->end_time;
    return (motion.position + slack) >> 32 >= voice->clip->frame_count;
}

bool bell_voice_ends_by(const bell_engine *engine, voice_record *voice, uint64_t tick) {
    return nears_end_by(engine, voice, tick, 0);
}

bool bell_kit_voice_ends_by(const bell_engine *engine, bell_voice handle, uint64_t frame) {
    const voice_record *voice = engine ? bell_voice_get(&engine->voices, handle) : NULL;
    if (!voice)
        return false;
    voice_record copy = *voice; // So that asking does not change how its ramps round.
    const uint64_t horizon = engine->frame + (1ULL << 40); // Months ahead. The work grows with the distance.
    frame = bell_min64(bell_max64(frame, engine->frame), horizon);
    return nears_end_by(engine, &copy, bell_voice_tick_at(engine, voice, frame), 1U << 31);
}

void bell_voice_schedule_end(bell_engine *engine, voice_record *voice) {
    const voice_motion *motion = &voice->motion;
    uint64_t due =
        bell_voice_has_run_out(voice) ? 0 : bell_min64(bell_motion_stop_end(motion), loop_end_tick(voice));
    // A pause may put the start off until after a fixed stop, which then has no fade.
    if (motion->paused && motion->stop_timing == STOP_FIXED)
        due = bell_min64(due, motion->stop_frame);
    if (due && !motion->loop.end && !motion->paused && !bell_voice_group(voice)) {
        // While the speed ramps there is no closed form, so it is looked at again on every update.
        const bool is_ramping =
            motion->values[MOTION_RATE].frames_left || motion->values[MOTION_DETUNE].frames_left;
        const uint64_t distance = ((uint64_t)voice->clip->frame_count << 32) - motion->position;
        const uint64_t step = bell_motion_step(motion, bell_voice_base_speed(engine, voice), 0);
        const uint64_t frames = is_ramping ? 1 : (distance + step - 1) / step;
        due = bell_min64(due, bell_max64(voice->motion_frame, motion->start_frame) + frames);
    }
    const uint64_t now = bell_voice_now(engine, voice);
    if (due > now && due != BELL_NEVER)
        due = engine->frame + bell_max64((due - now) / engine->buses.top_rate, 1);
    else if (due <= now)
        due = 0;
    set_due(engine, voice, due);
}

void bell_voice_end(bell_engine *engine, voice_record *voice) {
    BELL_ASSERT(voice->life > VOICE_OVER);
    if (bell_stream_failure(voice))
        voice->end_reason = BELL_END_FAILED;
    // Its clip has run out before a stop that was scheduled.
    if (voice->end_reason == BELL_END_STOPPED && voice->life == VOICE_RUNNING &&
        voice->motion.stop_frame > bell_voice_now(engine, voice))
        voice->end_reason = BELL_END_FINISHED;
    if (voice->is_part || bell_voice_group(voice))
        bell_group_note_end(engine, voice);
    if (voice->slot != VOICE_NO_SLOT)
        bell_slot_release(engine, voice);
    if (voice->extras && voice->extras->holds_key)
        bell_table_remove(&engine->voices.keys, BELL_NAME_KEY(voice->extras->key));
    if (bell_voice_owner(voice))
        bell_voice_owner(voice)->on_stop(engine, voice);
    voice->life = VOICE_OVER;
    bell_voice_page(&engine->voices, voice->index)->gain[voice->index % VOICE_PAGE_SIZE] = 0;
    bell_voice_recount(engine, voice);
    set_due(engine, voice, 0);
}

void bell_voice_fail(bell_engine *engine, voice_record *voice) {
    engine->voices.failure = engine->error;
    voice->end_reason = BELL_END_FAILED;
    bell_voice_end(engine, voice);
}

const bell_error *bell_voice_end_error(const bell_engine *engine, const voice_record *voice) {
    if (voice->end_reason == BELL_END_FAILED)
        return bell_stream_failure(voice) ? bell_stream_failure(voice) : &engine->voices.failure;
    return voice->end_reason == BELL_END_UNLOADED ? voice->clip->error : NULL;
}

// Frees all but the clip, the extras, the key and the stream's error, which the event still needs.
static void release_record(bell_engine *engine, voice_record *voice) {
    if (!voice->is_part) {
        bell_bus_at(&engine->buses, voice->bus_index)->user_count--;
        bell_profile_drop(engine, voice->profile);
    }
    if (voice->extras) {
        for (uint32_t i = 0; i < voice->extras->route_count; i++)
            bell_bus_at(&engine->buses, voice->extras->routes[i].bus_index)->user_count--;
        bell_sends_free(engine, voice->extras->sends);
        bell_chain_free(engine, voice->extras->inserts.chain);
        bell_tap_group_free(engine, voice->extras->inserts.taps);
        bell_free(&engine->allocator, voice->extras->factors.items);
        bell_voice_dials_free(engine, voice->extras);
        if (voice->extras->group)
            bell_resource_retire(engine, voice->extras->group->input_resource);
    }
    voice->life = VOICE_FREE;
    voice->is_part = false;
    voice->has_follower = voice->has_muted_markers = false;
    voice->next_free = engine->voices.first_free;
    engine->voices.first_free = voice->index;
    engine->voices.free_count++;
}

static void free_voice(bell_engine *engine, voice_record *voice, bool fires_event) {
    clip_record *clip = voice->clip;
    voice_extras *extras = voice->extras;
    char *key = extras ? extras->key : NULL;
    voice_stream *stream = extras ? extras->stream : NULL;
    bell_event event = {.kind = BELL_EVENT_VOICE_ENDED,
                        .voice = bell_voice_handle(voice),
                        .clip = clip->handle,
                        .user_data = voice->user_data,
                        .name = key,
                        .error = bell_voice_end_error(engine, voice),
                        .reason = voice->end_reason};
    release_record(engine, voice);
    if (extras && extras->owner)
        extras->owner->on_end(engine, extras, &event, fires_event);
    bell_free(&engine->allocator, extras);
    if (fires_event)
        bell_events_fire(engine, &event);
    bell_free(&engine->allocator, key);
    bell_free(&engine->allocator, stream);
    bell_clip_drop(engine, clip);
}

static void visit_due(bell_engine *engine, voice_page *page, uint32_t i) {
    voice_record *voice = &page->records[i];
    if (voice->life == VOICE_RUNNING && voice->slot == VOICE_NO_SLOT) {
        bell_voice_catch_up(engine, voice);
        if (!bell_voice_has_run_out(voice)) {
            bell_voice_schedule_end(engine, voice);
            return;
        }
        bell_voice_end(engine, voice);
    }
    page->due_frame[i] = BELL_NEVER;
    if (voice->life == VOICE_OVER)
        free_voice(engine, voice, !voice->is_part);
}

void bell_voices_end_due(bell_engine *engine) {
    for (uint32_t number = 0; number < engine->voices.pages.count; number++) {
        voice_page *page = engine->voices.pages.items[number];
        if (page->first_due_frame > engine->frame)
            continue;
        uint64_t first_due = page->first_due_frame = BELL_NEVER;
        for (uint32_t i = 0; i < VOICE_PAGE_SIZE; i++) {
            if (page->due_frame[i] <= engine->frame)
                visit_due(engine, page, i);
            first_due = bell_min64(first_due, page->due_frame[i]);
        }
        // A handler may have ended a voice that the loop had passed.
        page->first_due_frame = page->first_due_frame ? first_due : 0;
    }
}

void bell_voices_destroy(bell_engine *engine) {
    voice_store *store = &engine->voices;
    for (uint32_t index = 0; index < store->used_count; index++)
        if (bell_voice_at(store, index)->life > VOICE_OVER)
            bell_voice_end(engine, bell_voice_at(store, index));
    for (uint32_t index = 0; index < store->used_count; index++)
        if (bell_voice_at(store, index)->life == VOICE_OVER)
            free_voice(engine, bell_voice_at(store, index), false);
    bell_free(&engine->allocator, store->group_clips);
    for (uint32_t number = 0; number < store->pages.count; number++)
        bell_free(&engine->allocator, store->pages.items[number]);
    bell_free(&engine->allocator, store->pages.items);
    bell_free(&engine->allocator, store->waiting.items);
    bell_free(&engine->allocator, store->overtaken.items);
    bell_free(&engine->allocator, store->entries.items);
    bell_table_free(&store->keys, &engine->allocator);
}
