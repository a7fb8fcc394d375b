// Gives streams their heads and their lead, and checks the copy of an encoded clip's file.
#include "host/native/stream_policy.h"

#include "asset/decode/damage.h"
#include "control/clips/load_file.h"
#include "control/engine.h"

#define ENCODED_AHEAD_SECONDS 0.5f
#define FILE_AHEAD_SECONDS 1.0f

// A few streams are music and ambience, which should start at once. Thousands are dialogue, and their heads
// would take as much as a game's other sounds.
enum {
    MAX_DEFAULT_HEADS = 64
};

static bool is_slow_to_read(const bell_engine *engine, const clip_origin *origin) {
    return origin->server || (engine->options.single_threaded_files && !origin->held_bytes);
}

// A stream that is opened in order to be played would gain nothing. One that is slow to read might run
// through its head before the rest came, and a gap is worse than a late start.
bool bell_stream_grant_head(bell_engine *engine, clip_content *content) {
    clip_store *store = &engine->clips;
    if (!content->has_default_head && !content->is_unopened && !store->may_defer &&
        !is_slow_to_read(engine, content->origin) && store->default_head_count < MAX_DEFAULT_HEADS) {
        content->has_default_head = true;
        store->default_head_count++;
    }
    return content->has_default_head;
}

uint32_t bell_stream_frames_ahead(const bell_engine *engine, const clip_content *content) {
    if (is_slow_to_read(engine, bell_content_feed(content)))
        return 0;
    return bell_max32(bell_frames_of(engine, content->copy ? ENCODED_AHEAD_SECONDS : FILE_AHEAD_SECONDS),
                      2 * (uint32_t)bell_get_lead_frames(engine));
}

static bell_result check(load_job *job, byte_source *source, file_decoder *decoder) {
    (void)source;
    const bell_allocator *allocator = &job->engine->allocator;
    BELL_TRY(bell_decode_find_damage(decoder, &job->error));
    const char *warning = bell_decode_facts(decoder)->warning;
    if (!*warning)
        return BELL_OK;
    bell_free(allocator, job->data.warning);
    job->data.warning = bell_copy_string(allocator, warning);
    return job->data.warning ? BELL_OK : BELL_FAIL_MEMORY(&job->error, "a clip");
}

// The copy gets a decoder of its own, so that no server is asked for the file a second time.
bell_result bell_check_copy(load_job *job, const file_decoder *original) {
    return bell_decode_can_find_damage(original) ? bell_job_with_file(job, job->copy, check) : BELL_OK;
}
