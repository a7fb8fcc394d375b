// Checks the feeds of streamed and pushed voices, and their totals.
#include "control/validate/validation.h"

static violation check_feed(validation *run, const stream_seat *feed) {
    const voice_record *voice = feed->voice;
    if (voice) {
        const slot_record *slot = voice->life == VOICE_RUNNING ? bell_voice_slot(run->engine, voice) : NULL;
        REQUIRE(slot && slot->feed == feed && voice->extras && voice->extras->stream,
                "a feed's voice has a slot that points back to it");
        REQUIRE(feed->origin == bell_content_feed(voice->clip->content), "a feed reads its voice's file");
    }
    if (!feed->origin)
        return NULL;
    REQUIRE(feed->reader.is_dropped == !voice, "a reader is dropped just when its voice has left");
    const wire_stream *stream = &feed->reader.cache->stream;
    REQUIRE(!voice || (stream->head_resource == voice->clip->resource &&
                       stream->head_frame_count == voice->clip->content->data.head_frame_count &&
                       stream->format == voice->clip->sample_format),
            "a stream has the head and the format of its clip");
    CHECK(bell_count_reference(run, &run->origins, &feed->origin));
    return bell_validate_owned(run, feed->resource, RESOURCE_WINDOWS);
}

violation bell_validate_streams(validation *run) {
    const stream_store *store = &run->engine->streams;
    uint32_t stream_count = 0;
    uint64_t buffer_bytes = 0;
    for (uint32_t i = 0; i < store->seats.count; i++) {
        const stream_seat *feed = store->seats.items[i];
        CHECK(check_feed(run, feed));
        if (feed->voice && feed->origin) {
            stream_count++;
            buffer_bytes += feed->buffer_bytes;
        }
    }
    REQUIRE(stream_count == store->totals.stream_count && buffer_bytes == store->totals.buffer_bytes,
            "the totals count the streams and their buffers");
    REQUIRE(!store->promised_count == !store->promised_bytes,
            "bytes are promised only to streams that start");
    run->clip_bytes += buffer_bytes;
    return NULL;
}
