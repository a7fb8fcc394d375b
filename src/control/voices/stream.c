// The voices of streamed and pushed clips: their buffers, their counts and their failures.
#include "control/engine.h"
#include "dsp/archive.h"

#include "base/assert.h"
#include "base/sized.h"

// An allowance for a decoder, with what its library allocates for itself.
enum {
    DECODER_BYTES = 160 * 1024,
    DECODER_CHANNEL_BYTES = 56 * 1024
};

// How long a one-shot whose stream has failed waits for the game's seek.
#define FAILED_ONE_SHOT_SECONDS 60

static wire_stream describe(const bell_engine *engine, const clip_record *clip) {
    const clip_host *host = engine->clips.host;
    return (wire_stream){clip->channel_count, clip->sample_format,
                         host->frames_ahead ? host->frames_ahead(engine, clip->content) : 0, clip->resource,
                         clip->content->data.head_frame_count};
}

// What a real voice takes from the budget: its windows at a rate of 1, and its decoder.
static uint64_t buffer_bytes_of(const bell_engine *engine, const clip_record *clip) {
    const wire_stream stream = describe(engine, clip);
    const uint32_t window_count =
        bell_min32(bell_windows_on_path(&stream, ((uint64_t)clip->rate << 32) / engine->config.rate),
                   (clip->frame_count - stream.head_frame_count) / WIRE_WINDOW_FRAMES + 1);
    return window_count * bell_window_bytes(&stream) + DECODER_BYTES +
           DECODER_CHANNEL_BYTES * clip->channel_count + clip->content->data.decoder_bytes +
           bell_content_feed(clip->content)->stream_bytes;
}

static bell_result take_buffer_bytes(bell_engine *engine, const clip_record *clip, uint64_t byte_count) {
    const char *label = bell_content_feed(clip->content)->label;
    const bell_result result =
        bell_budget_take(engine, byte_count,
                         engine->streams.promised_bytes ? "the buffers of the streams that are starting"
                                                        : "the stream's buffer",
                         &engine->error);
    if (result != BELL_OK && label)
        bell_error_add_subject(&engine->error, label);
    return result;
}

bell_result bell_stream_admit(bell_engine *engine, const clip_record *clip) {
    stream_store *store = &engine->streams;
    if (clip->source_kind == WIRE_SOURCE_PUSHED) {
        if (!bell_voice_get(&engine->voices, clip->newest_voice))
            return BELL_OK;
        return BELL_FAIL(&engine->error, BELL_ERROR_IN_USE, "Steer that voice, or wait until it has ended.",
                         "a pushed clip has one voice at a time");
    }
    // With as many streams as the voice budget allows, this one can become real only in place of another,
    // whose buffer it then gets.
    if (store->promised_count + store->totals.stream_count >= engine->voices.budget)
        return BELL_OK;
    const uint64_t byte_count = store->promised_bytes + buffer_bytes_of(engine, clip);
    BELL_TRY(take_buffer_bytes(engine, clip, byte_count));
    bell_budget_return(engine, byte_count);
    store->promised_bytes = byte_count;
    store->promised_count++;
    return BELL_OK;
}

static void free_cache(bell_engine *engine, void *memory) {
    wire_windows *cache = memory;
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++)
        bell_free(&engine->allocator, cache->windows[place].memory);
    bell_free(&engine->allocator, cache);
}

static bell_result start_reader(bell_engine *engine, const voice_record *voice, stream_seat *feed) {
    const clip_record *clip = voice->clip;
    clip_origin *origin = bell_content_feed(clip->content);
    BELL_TRY(bell_resources_reserve(engine, 1));
    wire_windows *cache = bell_allocate_zeroed(&engine->allocator, 1, sizeof *cache);
    if (!cache)
        return BELL_FAIL_MEMORY(&engine->error, "a stream's buffer");
    cache->stream = describe(engine, clip);
    // A stream that has failed stays failed when its voice goes virtual and comes back.
    const bell_error *error = &voice->extras->stream->error;
    cache->has_failed = error->code != BELL_OK;
    feed->reader = (window_reader){
        .cache = cache,
        .origin = origin,
        .allocator = &engine->allocator,
        .custom_formats = engine->custom_formats,
        .rate = clip->rate,
        .frame_count = clip->frame_count,
        .start_frame = voice->motion.paused ? UINT32_MAX : (uint32_t)(voice->motion.position >> 32),
        .error = *error};
    if (engine->clips.host->add_reader(engine, &feed->reader) != BELL_OK) {
        bell_free(&engine->allocator, cache);
        return engine->error.code;
    }
    feed->resource = bell_resource_add(engine, RESOURCE_WINDOWS, cache, sizeof *cache, free_cache);
    feed->origin = origin;
    origin->reference_count++;
    return BELL_OK;
}

static bell_result give_buffer(bell_engine *engine, const voice_record *voice, stream_seat *feed) {
    feed->buffer_bytes = buffer_bytes_of(engine, voice->clip);
    BELL_TRY(take_buffer_bytes(engine, voice->clip, feed->buffer_bytes));
    if (start_reader(engine, voice, feed) != BELL_OK) {
        bell_budget_return(engine, feed->buffer_bytes);
        return engine->error.code;
    }
    engine->streams.totals.stream_count++;
    engine->streams.totals.buffer_bytes += feed->buffer_bytes;
    return BELL_OK;
}

bell_result bell_stream_attach(bell_engine *engine, voice_record *voice, slot_record *slot) {
    stream_store *store = &engine->streams;
    store->promised_bytes = store->promised_count = 0;
    BELL_TRY(bell_voice_need_extras(engine, voice));
    if (!voice->extras->stream)
        voice->extras->stream = bell_allocate_zeroed(&engine->allocator, 1, sizeof(voice_stream));
    const bool has_room =
        voice->extras->stream && BELL_RESERVE(&engine->allocator, store->seats, store->seats.count + 1);
    stream_seat *feed = has_room ? bell_allocate_zeroed(&engine->allocator, 1, sizeof *feed) : NULL;
    if (!feed)
        return BELL_FAIL_MEMORY(&engine->error, "a stream");
    if (voice->clip->source_kind == WIRE_SOURCE_WINDOWS) {
        if (give_buffer(engine, voice, feed) != BELL_OK) {
            bell_free(&engine->allocator, feed);
            return engine->error.code;
        }
        slot->source_resource = feed->resource;
    }
    if (BELL_CAN_CAPTURE && voice->clip->source_kind == WIRE_SOURCE_PUSHED && !voice->clip->is_internal)
        engine->has_played_microphone |= voice->clip->content->queue->ring->is_microphone;
    feed->voice = voice;
    slot->feed = store->seats.items[store->seats.count++] = feed;
    return BELL_OK;
}

static void count(bell_engine *engine, stream_seat *feed) {
    bell_stream_totals *totals = &engine->streams.totals;
    const uint64_t byte_count = feed->reader.watch.byte_count - feed->counted_bytes;
    const uint64_t read_count = feed->reader.watch.read_count - feed->counted_reads;
    feed->counted_bytes += byte_count;
    feed->counted_reads += read_count;
    totals->byte_count += byte_count;
    totals->read_count += read_count;
    if (!feed->voice)
        return;
    const uint32_t underrun_count =
        engine->slots.records.items[feed->voice->slot].underrun_count - feed->counted_underruns;
    voice_stream *stream = feed->voice->extras->stream;
    stream->byte_count += byte_count;
    stream->read_count += read_count;
    stream->underrun_count += underrun_count;
    feed->counted_underruns += underrun_count;
    feed->voice->clip->content->underrun_count += underrun_count;
    totals->underrun_count += underrun_count;
}

void bell_stream_detach(bell_engine *engine, voice_record *voice, slot_record *slot) {
    stream_seat *feed = slot->feed;
    count(engine, feed);
    voice->extras->stream->is_seek_pending = false;
    feed->voice = NULL;
    if (!feed->origin)
        return;
    feed->reader.is_dropped = true;
    bell_budget_return(engine, feed->buffer_bytes);
    BELL_ASSERT(engine->streams.totals.stream_count);
    engine->streams.totals.stream_count--;
    engine->streams.totals.buffer_bytes -= feed->buffer_bytes;
}

void bell_stream_note_seek(voice_record *voice) {
    voice_stream *stream = voice->extras ? voice->extras->stream : NULL;
    if (!stream)
        return;
    stream->is_seek_pending = voice->slot != VOICE_NO_SLOT;
    stream->error = (bell_error){0};
}

// Whether render has yet to acknowledge the voice's last seek, pause or change of loop.
static bool is_moving(const bell_engine *engine, const voice_record *voice) {
    return voice->changes & CHANGED_POSITION ||
           engine->acknowledged < engine->slots.records.items[voice->slot].move_sequence;
}

const bell_error *bell_stream_failure(const voice_record *voice) {
    const voice_stream *stream = voice->extras ? voice->extras->stream : NULL;
    return stream && stream->error.code != BELL_OK ? &stream->error : NULL;
}

bell_stream_state bell_stream_state_of(const bell_engine *engine, const voice_record *voice) {
    const voice_stream *stream = voice->extras ? voice->extras->stream : NULL;
    const slot_record *slot = bell_voice_slot(engine, voice);
    if (bell_stream_failure(voice))
        return BELL_STREAM_FAILED;
    if (voice->motion.paused)
        return BELL_STREAM_PAUSED;
    if (voice->life != VOICE_RUNNING || (stream && stream->is_seek_pending) ||
        (slot && slot->report_flags & WIRE_SLOT_BUFFERING))
        return BELL_STREAM_BUFFERING;
    return BELL_STREAM_PLAYING;
}

// Only a seek clears the cache's failure flag. No seek is under way here, so the reader's thread cannot be
// changing its error.
static void follow_reader(bell_engine *engine, const stream_seat *feed) {
    const voice_record *voice = feed->voice;
    voice_stream *stream = voice->extras->stream;
    if (!(engine->slots.records.items[voice->slot].report_flags & WIRE_SLOT_BUFFERING) ||
        voice->motion.paused)
        stream->is_seek_pending = false;
    const bool had_failed = stream->error.code != BELL_OK;
    if (had_failed == (feed->reader.cache->has_failed != 0))
        return;
    const bell_error error = had_failed ? (bell_error){0} : feed->reader.error;
    stream->error = error;
    stream->failure_time = engine->time;
    const voice_record *root = bell_voice_root(voice);
    if (!had_failed)
        bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_STREAM_FAILED,
                                               .voice = bell_voice_handle(root),
                                               .clip = voice->clip->handle,
                                               .user_data = root->user_data,
                                               .name = root->extras->key,
                                               .error = &error});
}

// A failed voice waits for a seek, but not where nobody is likely to make one or to stop it: a cue's would
// hold its place under the cue's rules, and a one-shot its buffer, for good.
static bool is_forsaken(const bell_engine *engine, const voice_record *voice) {
    if (!bell_stream_failure(voice) || voice->motion.paused ||
        !(engine->slots.records.items[voice->slot].report_flags & WIRE_SLOT_BUFFERING))
        return false;
    return bell_voice_owner(bell_voice_root(voice)) ||
           (!voice->motion.loop.end &&
            engine->time - voice->extras->stream->failure_time >= FAILED_ONE_SHOT_SECONDS);
}

static void free_feed(bell_engine *engine, stream_seat *feed) {
    bell_resource_retire(engine, feed->resource);
    bell_origin_drop(engine, feed->origin);
    bell_free(&engine->allocator, feed);
}

void bell_streams_advance(bell_engine *engine) {
    stream_store *store = &engine->streams;
    store->promised_bytes = store->promised_count = 0;
    for (uint32_t i = store->seats.count; i-- > 0;) {
        stream_seat *feed = store->seats.items[i];
        const bool is_over = !feed->voice && (!feed->origin || feed->reader.is_closed);
        count(engine, feed);
        if (is_over) {
            store->seats.items[i] = store->seats.items[--store->seats.count];
            free_feed(engine, feed);
        } else if (feed->voice && feed->origin && !is_moving(engine, feed->voice)) {
            follow_reader(engine, feed);
            if (feed->voice && is_forsaken(engine, feed->voice))
                bell_voice_end(engine, feed->voice);
        }
    }
}

void bell_streams_destroy(bell_engine *engine) {
    for (uint32_t i = 0; i < engine->streams.seats.count; i++)
        free_feed(engine, engine->streams.seats.items[i]);
    bell_free(&engine->allocator, engine->streams.seats.items);
}

bell_result bell_get_stream_totals(bell_engine *engine, bell_stream_totals *out) {
    BELL_REQUIRE_ENGINE(engine);
    bell_stream_totals totals = engine->streams.totals;
    totals.size = sizeof totals;
    for (uint32_t i = 0; i < engine->streams.seats.count; i++) {
        const stream_seat *feed = engine->streams.seats.items[i];
        if (!feed->voice || !feed->origin)
            continue;
        const bell_stream_state state = bell_stream_state_of(engine, feed->voice);
        totals.buffering_count += state == BELL_STREAM_BUFFERING;
        totals.failed_count += state == BELL_STREAM_FAILED;
    }
    return bell_sized_write(out, &totals, "bell_stream_totals", &engine->error);
}
