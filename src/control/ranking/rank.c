// Chooses the voices that are heard.
#include "control/ranking/rank.h"

#include "base/inline.h"
#include "base/maths.h"
#include "control/engine.h"
#include "control/ranking/shortlist.h"
#include "control/voices/dials.h"
#include "control/voices/group.h"
#include "control/voices/sends.h"
#include "control/voices/stall.h"

// Hysteresis: a voice that is already audible counts as this much louder, so that near equals do not swap
// back and forth.
#define AUDIBLE_BONUS 1.25f
// A voice that is scheduled further ahead than this gets a slot outside the budget, so that it starts on time
// even if the game stalls.
#define HORIZON_SECONDS 0.1f
// Each such slot costs the mixer a little on every block. Beyond this many, a voice gets none until it is
// within the horizon.
#define EARLY_SLOTS 1024
// Widens the upper bounds on loudness a little, so that rounding never rules a voice out wrongly.
#define SLACK 1.001f
// A summary costs as much as several scans and may turn out useless, so a page is summarized at most once in
// this many updates.
#define SUMMARY_PERIOD 16
// A summary leaves out the voices that have this share of the loudness that is needed, so that it outlasts a
// walk.
#define NEAR_SHARE 0.8f
// With more voices left out than this, a scan of the whole page is quicker.
#define MOST_LEFT_OUT 48

typedef struct ranking {
    bell_engine *engine;
    shortlist best;
    uint32_t horizon_frames;
} ranking;

static int32_t priority_of(const bell_engine *engine, const voice_record *voice) {
    return bell_voice_page(&engine->voices, voice->index)->priority[voice->index % VOICE_PAGE_SIZE];
}

// No part is ranked, so the clock is always a bus's.
static uint64_t now_of(const bell_engine *engine, const voice_record *voice) {
    return bell_bus_now(engine, voice->bus_index);
}

static bool is_beyond_horizon(const ranking *rank, const voice_record *voice) {
    return voice->motion.start_frame > now_of(rank->engine, voice) + rank->horizon_frames;
}

static bool is_on_paused_bus(const bell_engine *engine, const voice_record *voice) {
    return bell_voice_clock(engine, voice)->is_paused;
}

// A new voice's time does not begin while the output stalls, or while its bus is paused.
static bool is_held_back(const bell_engine *engine, const voice_record *voice) {
    return voice->life == VOICE_FRESH && (is_on_paused_bus(engine, voice) || bell_stall_holds(engine, voice));
}

// A stop cannot fade on a clock that stands still. If it was asked for during the pause, the voice just ends.
static bool ends_in_pause(const bell_engine *engine, const voice_record *voice) {
    return voice->motion.stop_timing == STOP_FIXED && voice->motion.stop_frame <= now_of(engine, voice) &&
           (bell_voice_clock(engine, voice)->is_stopped || voice->life == VOICE_FRESH);
}

// A pushed clip is consumed as it plays, so it cannot keep time without a slot.
static bool is_outside_budget(const ranking *rank, const voice_record *voice) {
    return is_beyond_horizon(rank, voice) || voice->clip->source_kind == WIRE_SOURCE_PUSHED;
}

static inline void offer(ranking *rank, const voice_record *voice, float bonus) {
    const float loudness = bell_voice_loudness(rank->engine, voice);
    if (loudness > SILENT)
        bell_shortlist_offer(&rank->best,
                             (rank_entry){bell_rank_score(priority_of(rank->engine, voice), loudness * bonus),
                                          voice->serial, voice->index});
}

static void offer_slotted(ranking *rank) {
    bell_engine *engine = rank->engine;
    for (uint32_t number = 0; number < engine->slots.records.count; number++) {
        slot_record *slot = &engine->slots.records.items[number];
        voice_record *voice = slot->voice;
        if (!voice || slot->is_part)
            continue;
        if (voice->occlusion.frames_left)
            bell_voice_catch_up(engine, voice);
        if (bell_voice_clock(engine, voice)->is_stopped && ends_in_pause(engine, voice)) {
            bell_voice_end(engine, voice);
            continue;
        }
        if (voice->motion.paused || is_on_paused_bus(engine, voice) || is_outside_budget(rank, voice)) {
            slot->is_chosen = !slot->is_withdrawn;
            continue;
        }
        slot->is_chosen = false;
        const bool is_heard = !slot->is_withdrawn && voice->motion.start_frame <= now_of(engine, voice);
        offer(rank, voice, is_heard ? AUDIBLE_BONUS : 1);
    }
}

static uint32_t lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static bool has_touched(const voice_page *page) {
    uint64_t bits = 0;
    for (uint32_t word = 0; word < VOICE_PAGE_SIZE / 64; word++)
        bits |= page->touched_bits[word];
    return bits;
}

// Starts a changed voice's changes at the present frame, not at the time of the call. Its upper bounds in the
// page are out of date, so it is offered to the shortlist here and not by the scan.
static bell_result begin_changes(ranking *rank, voice_page *page, voice_record *voice) {
    bell_engine *engine = rank->engine;
    if (voice->life < VOICE_FRESH || voice->is_part)
        return BELL_OK;
    const uint64_t now = now_of(engine, voice);
    bell_voice_catch_up(engine, voice);
    bell_voice_settle_clock(engine, voice);
    voice_motion *motion = &voice->motion;
    if (voice->life == VOICE_FRESH && motion->keeps_time && motion->start_frame &&
        motion->start_frame < now && !motion->paused) {
        bell_voice_skip(engine, voice, now - motion->start_frame);
        voice->life = VOICE_RUNNING;
        bell_voice_recount(engine, voice);
    }
    if (voice->life == VOICE_FRESH && voice->extras)
        bell_voice_begin_age(engine, voice);
    if (voice->changes & CHANGED_STOP)
        motion->stop_frame = bell_max64(motion->stop_frame, now);
    if (is_on_paused_bus(engine, voice) && ends_in_pause(engine, voice)) {
        bell_voice_end(engine, voice);
        return BELL_OK;
    }
    if (voice->slot != VOICE_NO_SLOT || is_held_back(engine, voice))
        return BELL_OK;
    page->gain[voice->index % VOICE_PAGE_SIZE] = 0;
    if (bell_voice_has_run_out(voice) || is_on_paused_bus(engine, voice) ||
        (voice->motion.paused && voice->clip->source_kind != WIRE_SOURCE_PUSHED))
        return BELL_OK;
    if (!is_outside_budget(rank, voice))
        offer(rank, voice, 1);
    else if (voice->clip->source_kind == WIRE_SOURCE_PUSHED ||
             engine->slots.used_count - engine->slots.part_count < engine->voices.budget + EARLY_SLOTS)
        return bell_slot_assign(engine, voice);
    return BELL_OK;
}

// Stores the upper bounds on loudness that the scan reads, for a voice that stays virtual.
static void set_bounds(bell_engine *engine, const voice_record *voice) {
    voice_page *page = bell_voice_page(&engine->voices, voice->index);
    const uint32_t i = voice->index % VOICE_PAGE_SIZE;
    const send_levels sent = bell_voice_sends(voice) ? bell_sends_gain(engine, voice) : (send_levels){0};
    const group_root *whole = bell_voice_as_root(voice);
    const bool fades_with_distance = voice->placement == BELL_PLACEMENT_WORLD &&
                                     !bell_voice_is_tapped(voice) && sent.pre_fader == 0 &&
                                     !(whole && (whole->reach > 0 || whole->least_world_gain > 0));
    const float loudest =
        bell_voice_own_gain(engine, voice) * bell_maxf(bell_maxf(sent.post_fader, sent.pre_fader), 1);
    const float gain = bell_maxf(loudest, bell_voice_is_tapped(voice) ? 2 * SILENT : 0) * SLACK;
    page->gain[i] = voice->motion.paused || bell_voice_has_run_out(voice) ? 0 : gain;
    page->carry[i] = fades_with_distance && gain > 0 ? gain * voice->profile->bounds.carry : INFINITY;
    page->range[i] = fades_with_distance ? voice->profile->bounds.range * SLACK : INFINITY;
    bell_page_leave_out(&page->summary, i);
}

static void finish_changes(bell_engine *engine, voice_record *voice) {
    if (voice->life < VOICE_FRESH || voice->slot != VOICE_NO_SLOT)
        return;
    if (is_held_back(engine, voice)) {
        bell_voice_touch(engine, voice, 0);
        return;
    }
    voice->life = VOICE_RUNNING;
    voice->changes = 0;
    if (voice->is_part)
        return;
    bell_voice_recount(engine, voice);
    bell_voice_schedule_end(engine, voice);
    set_bounds(engine, voice);
}

static bell_result begin_touched(ranking *rank) {
    const voice_store *store = &rank->engine->voices;
    for (uint32_t number = 0; number < store->pages.count; number++) {
        voice_page *page = store->pages.items[number];
        if (!has_touched(page))
            continue;
        for (uint32_t word = 0; word < VOICE_PAGE_SIZE / 64; word++)
            for (uint64_t bits = page->touched_bits[word]; bits; bits &= bits - 1)
                BELL_TRY(begin_changes(rank, page, &page->records[word * 64 + lowest_bit(bits)]));
    }
    return BELL_OK;
}

// Only the voices that are held back stay touched.
static void finish_touched(bell_engine *engine) {
    for (uint32_t number = 0; number < engine->voices.pages.count; number++) {
        voice_page *page = engine->voices.pages.items[number];
        if (!has_touched(page))
            continue;
        for (uint32_t word = 0; word < VOICE_PAGE_SIZE / 64; word++) {
            uint64_t bits = page->touched_bits[word];
            for (page->touched_bits[word] = 0; bits; bits &= bits - 1)
                finish_changes(engine, &page->records[word * 64 + lowest_bit(bits)]);
        }
    }
}

// What a voice's upper bounds must reach, before bus gains, for it to have a chance of the shortlist.
typedef struct threshold {
    int32_t priority;
    float loudness;
    float silent; ///< The loudness that is enough for a voice of higher priority.
} threshold;

static threshold threshold_of(const ranking *rank) {
    const float max_audibility = rank->engine->buses.max_audibility, silent = SILENT / max_audibility;
    return (threshold){bell_rank_score_priority(rank->best.min_score),
                       bell_maxf(bell_rank_score_loudness(rank->best.min_score) / max_audibility, silent),
                       silent};
}

// Whether the voices that a page's summary covers have no chance, and the others are few.
static bool is_summary_enough(const world *space, const page_summary *summary, threshold least) {
    const float needed = summary->top_priority < least.priority   ? INFINITY
                         : summary->top_priority > least.priority ? least.silent
                                                                  : least.loudness;
    return space->has_listener && summary->left_out.count <= MOST_LEFT_OUT &&
           bell_page_is_quieter(summary, &space->listener, needed);
}

// Whether a voice's bounds allow it onto the shortlist. It has no branches, so that compilers can vectorize a
// scan.
static inline int32_t is_candidate(const world *space, const voice_page *page, uint32_t i, threshold least) {
    const bell_vec3 offset =
        bell_spatial_offset(&space->listener, (bell_vec3){page->x[i], page->y[i], page->z[i]});
    const float squared = bell_dot(offset, offset) * (float)space->has_listener;
    const float needed = page->priority[i] > least.priority ? least.silent : least.loudness;
    return (page->priority[i] >= least.priority) & (page->gain[i] >= needed) &
           (page->carry[i] * page->carry[i] >= needed * needed * squared) &
           (page->range[i] * page->range[i] >= squared);
}

// Returns a page's candidates. Unless that has been done in this period, it summarizes the rest anew.
RARE static voice_subset scan_page(const world *space, voice_page *page, threshold least, uint32_t period) {
    const bool summarizes = space->has_listener && period != page->summary.period;
    const float share = summarizes ? NEAR_SHARE : 1;
    least = (threshold){least.priority, least.loudness * share, least.silent * share};
    int32_t flags[VOICE_PAGE_SIZE], any = 0;
    for (uint32_t i = 0; i < VOICE_PAGE_SIZE; i++)
        any |= flags[i] = is_candidate(space, page, i, least);
    voice_subset found = {0};
    for (uint32_t i = 0; any && i < VOICE_PAGE_SIZE; i++)
        if (flags[i])
            bell_subset_add(&found, i);
    if (summarizes) {
        page->summary = bell_page_summarize(page, &space->listener, &found);
        page->summary.period = period;
    }
    return found;
}

static void offer_among(ranking *rank, const voice_page *page, const voice_subset *subset, threshold least) {
    for (uint32_t word = 0; word < VOICE_PAGE_SIZE / 64; word++) {
        for (uint64_t bits = subset->bits[word]; bits; bits &= bits - 1) {
            const uint32_t i = word * 64 + lowest_bit(bits);
            const voice_record *voice = &page->records[i];
            if (is_candidate(&rank->engine->world, page, i, least) && !is_beyond_horizon(rank, voice) &&
                !is_on_paused_bus(rank->engine, voice))
                offer(rank, voice, 1);
        }
    }
}

static void offer_virtual(ranking *rank) {
    const bell_engine *engine = rank->engine;
    bell_shortlist_prune(&rank->best);
    threshold least = threshold_of(rank);
    for (uint32_t number = 0; number < engine->voices.pages.count; number++) {
        voice_page *page = engine->voices.pages.items[number];
        const voice_subset *subset = &page->summary.left_out;
        voice_subset found;
        if (!is_summary_enough(&engine->world, &page->summary, least)) {
            // The pages' periods begin in turn, which spreads the summaries over the updates.
            found = scan_page(&engine->world, page, least,
                              (uint32_t)(engine->sequence + number) / SUMMARY_PERIOD);
            subset = &found;
        }
        if (subset->count) {
            offer_among(rank, page, subset, least);
            least = threshold_of(rank);
        }
    }
}

static bell_result assign_slots(ranking *rank) {
    bell_engine *engine = rank->engine;
    bell_shortlist_prune(&rank->best);
    for (uint32_t i = 0; i < rank->best.count; i++) {
        voice_record *voice = bell_voice_at(&engine->voices, rank->best.entries[i].index);
        if (voice->slot == VOICE_NO_SLOT)
            BELL_TRY(bell_slot_assign(engine, voice));
        else
            engine->slots.records.items[voice->slot].is_chosen = true;
    }
    for (uint32_t number = 0; number < engine->slots.records.count; number++) {
        slot_record *slot = &engine->slots.records.items[number];
        if (slot->voice && slot->is_withdrawn == slot->is_chosen && !slot->is_part) {
            slot->is_withdrawn = !slot->is_chosen;
            bell_voice_recount(engine, slot->voice);
        }
    }
    return BELL_OK;
}

bell_result bell_rank_voices(bell_engine *engine) {
    voice_store *store = &engine->voices;
    const uint32_t capacity = 2 * bell_min32(store->budget, store->used_count) + 1;
    if (!BELL_RESERVE(&engine->allocator, store->entries, capacity))
        return BELL_FAIL_MEMORY(&engine->error, "ranking the voices");
    if (engine->world.has_new_bounds || engine->buses.has_new_top_rate)
        bell_voices_touch_all(engine);
    engine->world.has_new_bounds = engine->buses.has_new_top_rate = false;
    ranking rank = {engine,
                    {.entries = store->entries.items, .capacity = capacity, .wanted = store->budget},
                    bell_frames_of(engine, HORIZON_SECONDS)};
    BELL_TRY(begin_touched(&rank));
    offer_slotted(&rank);
    if (store->tallies[TALLY_VIRTUAL])
        offer_virtual(&rank);
    BELL_TRY(assign_slots(&rank));
    finish_touched(engine);
    return BELL_OK;
}

bell_result bell_set_voice_budget(bell_engine *engine, uint32_t real_count) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "real_count", real_count, VOICE_BUDGET_RANGE));
    engine->voices.budget = real_count;
    return BELL_OK;
}

uint32_t bell_get_voice_budget(const bell_engine *engine) {
    return engine ? engine->voices.budget : 0;
}
