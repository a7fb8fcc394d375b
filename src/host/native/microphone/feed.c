// Cleans a microphone's sound and hands it on, a piece of 10 ms at a time.
#include "host/native/microphone/feed.h"

#include "host/host.h"

// An audio thread may not wake this one, so it polls twice for each piece.
#define POLL_SECONDS 0.005

enum {
    MAX_PIECE_FRAMES = 192000 / 100,
    ALL_STAGES = STAGE_ECHO | STAGE_NOISE | STAGE_GAIN
};

static void clean(microphone_feed *feed, voice_filter *filter, float *piece) {
    const unsigned stages = feed->stages;
    if (stages != feed->filter_stages)
        bell_voice_filter_switch(filter, stages & STAGE_ECHO, stages & STAGE_NOISE, stages & STAGE_GAIN);
    feed->filter_stages = stages;
    float played[MAX_PIECE_FRAMES];
    uint32_t count;
    while ((count = bell_ring_read(feed->played, &feed->played_cursor, played, MAX_PIECE_FRAMES)))
        bell_voice_filter_played(filter, played, count);
    bell_voice_filter_process(filter, piece);
}

// Muting comes after the filter, so that the echo canceller keeps adapting.
static void apply_mute(microphone_feed *feed, float *piece) {
    ramp gain = bell_ramp_still(feed->gain);
    feed->gain = feed->is_muted ? 0 : 1;
    bell_ramp_to(&gain, feed->gain, feed->piece_frames);
    for (uint32_t i = 0; i < feed->piece_frames; i++)
        piece[i] *= bell_ramp_at(&gain, i);
}

static void pass_piece(microphone_feed *feed) {
    float piece[MAX_PIECE_FRAMES];
    bell_ring_read(feed->heard, &feed->heard_cursor, piece, feed->piece_frames);
    voice_filter *filter = feed->filter;
    if (filter)
        clean(feed, filter, piece);
    else
        feed->played_cursor = feed->played->written;
    apply_mute(feed, piece);
    bell_live_write(&feed->playable, piece, feed->piece_frames);
    bell_live_write(&feed->tapped, piece, feed->piece_frames);
    bell_ring_write(feed->cleaned, piece, feed->piece_frames, 1);
}

static void *run(void *user) {
    microphone_feed *feed = user;
    while (!feed->must_end) {
        if (bell_ring_unread(feed->heard, feed->heard_cursor) >= feed->piece_frames)
            pass_piece(feed);
        else
            bell_thread_sleep(POLL_SECONDS);
    }
    return NULL;
}

bell_result bell_microphone_feed_switch(bell_engine *engine, microphone_feed *feed, unsigned stages) {
    voice_filter *filter = feed->filter;
    if (stages && !filter && !BELL_ON_EMSCRIPTEN) // A browser has stages of its own.
        BELL_TRY(bell_voice_filter_open(&engine->allocator, engine->config.rate, &filter, &engine->error));
    feed->stages = stages;
    feed->filter = filter;
    return BELL_OK;
}

bell_result bell_microphone_feed_open(bell_engine *engine, microphone_feed *feed, unsigned stages) {
    const uint32_t rate = engine->config.rate;
    engine_host *host = engine->host;
    // The output may be a whole buffer, of up to a second, ahead of the echo.
    if (!host->played)
        host->played = bell_ring_create(&engine->allocator, 2 * rate);
    feed->played = host->played;
    feed->heard = bell_ring_create(&engine->allocator, rate / 2);
    feed->cleaned = bell_ring_create(&engine->allocator, rate);
    if (!feed->played || !feed->heard || !feed->cleaned)
        return BELL_FAIL_MEMORY(&engine->error, "a microphone");
    feed->played_cursor = feed->played->written;
    feed->piece_frames = rate / 100; // The voice filter's piece.
    feed->filter_stages = ALL_STAGES;
    feed->gain = 1;
    BELL_TRY(bell_microphone_feed_switch(engine, feed, stages));
    BELL_TRY(bell_live_open(engine, &feed->playable));
    BELL_TRY(bell_live_open(engine, &feed->tapped));
    if (BELL_ON_EMSCRIPTEN)
        return BELL_OK;
    feed->has_thread = bell_thread_start(&feed->thread, run, feed);
    return feed->has_thread ? BELL_OK : BELL_FAIL_MEMORY(&engine->error, "a microphone's thread");
}

void bell_microphone_feed_hear(void *user, const float *samples, uint32_t frame_count) {
    microphone_feed *feed = user;
    bell_ring_write(feed->heard, samples, frame_count, 1);
    // There this is the game's thread, and the feed has none.
    while (BELL_ON_EMSCRIPTEN && bell_ring_unread(feed->heard, feed->heard_cursor) >= feed->piece_frames)
        pass_piece(feed);
}

void bell_microphone_feed_close(bell_engine *engine, microphone_feed *feed) {
    feed->must_end = true;
    if (feed->has_thread)
        bell_thread_join(feed->thread);
    bell_live_close(engine, &feed->playable);
    bell_live_close(engine, &feed->tapped);
    bell_voice_filter_close(feed->filter);
    bell_free(&engine->allocator, feed->heard);
    bell_free(&engine->allocator, feed->cleaned);
}
