// Checks the shortcuts by which an update passes over virtual voices: the bounds on their loudness, each
// page's summary of those, and the frames at which they are due to end.
#include "base/maths.h"
#include "control/validate/validation.h"
#include "control/voices/placement.h"
#include "control/voices/sends.h"

static bool is_touched(const voice_page *page, uint32_t i) {
    return page->touched_bits[i / 64] >> i % 64 & 1;
}

// What the scan takes to be the most that reaches the listener, before the buses.
static float bound_of(const world *space, const voice_page *page, uint32_t i) {
    const bell_vec3 position = {page->x[i], page->y[i], page->z[i]};
    const float distance = space->has_listener ? bell_spatial_distance(&space->listener, position) : 0;
    if (distance > page->range[i])
        return 0;
    return distance > 0 ? bell_minf(page->gain[i], page->carry[i] / distance) : page->gain[i];
}

static violation check_bounds(const bell_engine *engine, const voice_page *page, uint32_t i) {
    const voice_record *voice = &page->records[i];
    const world *space = &engine->world;
    if (voice->motion.paused || bell_voice_has_run_out(voice) || space->has_new_bounds)
        return NULL;
    const float gain = bell_voice_own_gain(engine, voice);
    const send_levels sent = bell_voice_sends(voice) ? bell_sends_gain(engine, voice) : (send_levels){0};
    const float heard = gain * bell_maxf(bell_voice_world_gain(engine, voice) * bell_maxf(sent.post_fader, 1),
                                         bell_voice_pre_fader_gain(engine, voice) * sent.pre_fader);
    const float loudness =
        bell_voice_is_tapped(voice) ? bell_maxf(bell_maxf(gain, heard), 2 * SILENT) : heard;
    // A voice that no bus could bring up from silence has nothing to lose.
    if (loudness * engine->buses.max_audibility <= SILENT)
        return NULL;
    REQUIRE(loudness <= bound_of(space, page, i), "a virtual voice is no louder than its bounds");
    // The summary must not claim that the voice is quieter than it is.
    const page_summary *summary = &page->summary;
    const float claim = page->priority[i] > summary->top_priority ? INFINITY : loudness;
    REQUIRE(!space->has_listener || bell_subset_has(&summary->left_out, i) ||
                !bell_page_is_quieter(summary, &space->listener, claim),
            "a page's summary covers each of its virtual voices");
    return NULL;
}

static violation check_due_frame(const bell_engine *engine, const voice_record *voice, uint64_t due_frame) {
    if (due_frame <= engine->frame + 1 || engine->buses.has_new_top_rate)
        return NULL;
    const uint64_t ticks_ahead = (due_frame - engine->frame) * engine->buses.top_rate;
    const uint64_t due_tick =
        due_frame == BELL_NEVER ? BELL_NEVER : bell_voice_now(engine, voice) + ticks_ahead;
    REQUIRE(due_tick <= bell_motion_stop_end(&voice->motion), "a virtual voice is due by its stop");
    if (voice->motion.paused || voice->motion.loop.end || bell_voice_group(voice))
        return NULL;
    voice_record copy = *voice;
    REQUIRE(due_frame != BELL_NEVER && !bell_voice_ends_by(engine, &copy, due_tick - 1),
            "a virtual voice is due by the end of its clip");
    return NULL;
}

static violation check_voice(const bell_engine *engine, const voice_page *page, uint32_t i) {
    const voice_record *voice = &page->records[i];
    REQUIRE(page->first_due_frame <= page->due_frame[i], "a page is due when its first voice is");
    REQUIRE(voice->life != VOICE_OVER || page->due_frame[i] <= engine->frame, "a voice that is over is due");
    REQUIRE(voice->life != VOICE_FRESH || is_touched(page, i), "a new voice is marked for the ranking");
    if (voice->life != VOICE_RUNNING || voice->slot != VOICE_NO_SLOT || voice->is_part) {
        REQUIRE(page->gain[i] == 0, "the scan sees only virtual voices");
        return NULL;
    }
    if (is_touched(page, i))
        return NULL;
    REQUIRE(!voice->changes, "a virtual voice that has changed is marked for the ranking");
    CHECK(check_due_frame(engine, voice, page->due_frame[i]));
    return check_bounds(engine, page, i);
}

violation bell_validate_ranking(validation *run) {
    const voice_store *store = &run->engine->voices;
    for (uint32_t index = 0; index < store->used_count; index++)
        CHECK(check_voice(run->engine, bell_voice_page(store, index), index % VOICE_PAGE_SIZE));
    return NULL;
}
