// Counts an MP3 file's frames, and trims each of the files that were joined in it as its encoder asks.
#include "asset/codecs/mpeg_timeline.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/id3.h"
#include "asset/codecs/tags.h"

enum {
    DECODER_DELAY = 529, // Samples by which every layer 3 decoder lags.
    FIRST_INDEX_STRIDE = 8,
    ID3V1_BYTES = 128,
    AAC_FRAME_SAMPLES = 1024,
    SPARE_FRAMES = 2, // That a gapless tag may leave out of its sum.
};

/// A part whose end has not been reached.
typedef struct open_part {
    mpeg_summary summary;
    uint64_t offset, first_number;
    bool is_from_tag;
} open_part;

static void add_to_index(mpeg_timeline *self) {
    if (self->next_number != (uint64_t)self->index_count * self->index_stride)
        return;
    if (self->index_count == BELL_MPEG_INDEX_ENTRIES) {
        self->index_count /= 2;
        self->index_stride *= 2;
        for (uint32_t i = 0; i < self->index_count; i++)
            self->index[i] = self->index[2 * i];
    }
    self->index[self->index_count++] = self->next_offset;
}

bool bell_mpeg_step(mpeg_timeline *self, mpeg_frame *frame) {
    byte_reader *reader = &self->decoder->reader;
    if (!bell_mpeg_next_frame(reader, self->next_offset, self->end, &self->first, frame))
        return false;
    if (frame->offset != self->next_offset && !bell_peek_is(reader, self->next_offset, "ID3") &&
        !bell_peek_is(reader, self->next_offset, "TAG") &&
        !bell_peek_is(reader, self->next_offset, "APETAGEX"))
        bell_facts_warn(self->decoder, FLAW_DAMAGED);
    self->next_offset = frame->offset + frame->byte_count;
    self->next_number++;
    add_to_index(self);
    return true;
}

void bell_mpeg_go_to(mpeg_timeline *self, uint64_t number) {
    const uint64_t entry = bell_min64(number / self->index_stride, self->index_count - 1);
    self->next_number = entry * self->index_stride;
    self->next_offset = self->index[entry];
    for (mpeg_frame frame; self->next_number < number && bell_mpeg_step(self, &frame);)
        continue;
}

const mpeg_part *bell_mpeg_part_at(const mpeg_timeline *self, uint64_t sample) {
    const mpeg_part *part = self->parts.items;
    for (uint32_t count = self->parts.count; count > 1; count -= count / 2)
        part += part[count / 2].first_sample <= sample ? count / 2 : 0;
    return part;
}

// iTunes' tag stands in for a LAME header. Converters copy it from AAC files, whose frames it then counts.
static void use_gapless_tag(const mpeg_timeline *self, open_part *part, const gapless_tag *tag) {
    const uint32_t frame_samples = self->first.sample_count;
    const uint64_t sum = tag->delay + tag->length + tag->padding;
    if (part->summary.is_gapless || sum == 0 ||
        (tag->length && sum % frame_samples && sum % AAC_FRAME_SAMPLES == 0))
        return;
    const uint64_t frame_count = tag->length ? (sum + frame_samples - 1) / frame_samples : 0;
    part->is_from_tag = true;
    part->summary = (mpeg_summary){
        .frame_count = (uint32_t)frame_count,
        .delay = (uint32_t)tag->delay,
        .padding =
            (uint32_t)(tag->length ? frame_count * frame_samples - tag->delay - tag->length : tag->padding),
        .is_gapless = true};
}

static uint64_t lead_of(const open_part *part) {
    return part->summary.is_gapless ? (uint64_t)part->summary.delay + DECODER_DELAY : 0;
}

static uint64_t samples_in(const mpeg_timeline *self, const open_part *part, uint64_t frame_count,
                           uint32_t padding) {
    const uint64_t total = frame_count * self->first.sample_count;
    return total - bell_min64(total, lead_of(part) + padding - bell_min32(padding, DECODER_DELAY));
}

// The stated padding applies only if the part ends where it is said to.
static bell_result close_part(mpeg_timeline *self, const open_part *part, uint64_t end_number) {
    file_decoder *decoder = self->decoder;
    const uint64_t frame_count = end_number - part->first_number;
    const uint64_t stated_count =
        part->is_from_tag && !part->summary.frame_count ? frame_count : part->summary.frame_count;
    const uint64_t stated = samples_in(self, part, stated_count, part->summary.padding);
    uint64_t sample_count = samples_in(self, part, frame_count, 0);
    if (frame_count <= stated_count + (part->is_from_tag ? SPARE_FRAMES : 0) && stated_count)
        sample_count = bell_min64(sample_count, stated);
    if (!BELL_RESERVE(&decoder->allocator, self->parts, self->parts.count + 1))
        return BELL_FAIL_MEMORY(&decoder->error, "the MP3 decoder");
    const uint64_t before = decoder->facts.frame_count;
    self->parts.items[self->parts.count++] =
        (mpeg_part){part->first_number * self->first.sample_count + lead_of(part), before, sample_count};
    return bell_facts_set_length(decoder, before + sample_count, before + stated);
}

// Another file starts at a summary, after a gapless tag, or where the last one was said to end.
static bell_result watch_for_join(mpeg_timeline *self, open_part *part, uint64_t gap_offset,
                                  const mpeg_frame *frame) {
    byte_reader *reader = &self->decoder->reader;
    const uint64_t number = self->next_number - 1;
    open_part next = {.offset = frame->offset};
    const bool has_summary = bell_mpeg_read_summary(reader, frame, &next.summary);
    const bool has_gap = gap_offset != frame->offset;
    next.first_number = number + has_summary;
    if (has_gap) {
        tag_values tags = {0};
        bell_id3_read(reader, gap_offset + (bell_peek_is(reader, gap_offset, "TAG") ? ID3V1_BYTES : 0),
                      &tags);
        use_gapless_tag(self, &next, &tags.gapless);
    }
    const bool is_complete = part->summary.frame_count &&
                             number - part->first_number == part->summary.frame_count &&
                             (has_gap || gap_offset - part->offset == part->summary.byte_count);
    if (has_summary || next.is_from_tag || is_complete) {
        BELL_TRY(close_part(self, part, number));
        *part = next;
    }
    return BELL_OK;
}

// Walks to the last frame. A file that is partly mono and partly stereo is stereo.
static bell_result scan(mpeg_timeline *self, open_part part) {
    file_decoder *decoder = self->decoder;
    audio_facts *facts = &decoder->facts;
    uint64_t offset = self->next_offset;
    for (mpeg_frame frame; bell_mpeg_step(self, &frame); offset = self->next_offset) {
        facts->channel_count = bell_max32(facts->channel_count, frame.channel_count);
        BELL_TRY(bell_facts_set_format(decoder, "mp3", frame.rate, facts->channel_count));
        if (frame.layer != self->first.layer)
            return BELL_FAIL(&decoder->error, BELL_ERROR_UNSUPPORTED, BELL_HINT_CONVERT,
                             "the format changes partway, from MPEG layer %u to layer %u", self->first.layer,
                             frame.layer);
        BELL_TRY(watch_for_join(self, &part, offset, &frame));
    }
    if (offset < self->end && self->end - offset < BELL_MAX_MPEG_FRAME_BYTES &&
        bell_peek_is(&decoder->reader, offset, "\xFF"))
        bell_facts_warn(decoder, FLAW_TRUNCATED);
    else
        BELL_TRY(bell_check_rest(decoder, offset, self->end));
    return close_part(self, &part, self->next_number);
}

bell_result bell_mpeg_open(mpeg_timeline *self, file_decoder *decoder, uint64_t offset, uint64_t end) {
    self->decoder = decoder;
    self->end = end;
    self->index_stride = FIRST_INDEX_STRIDE;
    if (!bell_mpeg_first_frame(&decoder->reader, offset, end, &self->first))
        return BELL_FAIL_NO_AUDIO(decoder, "no MP3 frame was found");
    BELL_TRY(bell_facts_set_format(decoder, "mp3", self->first.rate, self->first.channel_count));
    open_part part = {.offset = self->first.offset};
    const bool has_summary = bell_mpeg_read_summary(&decoder->reader, &self->first, &part.summary);
    use_gapless_tag(self, &part, &decoder->tags.gapless);
    self->next_offset = self->first.offset + (has_summary ? self->first.byte_count : 0);
    add_to_index(self);
    const mpeg_summary *summary = &part.summary;
    if (summary->is_intact && summary->frame_count && summary->byte_count == end - self->first.offset)
        return close_part(self, &part, summary->frame_count);
    return scan(self, part);
}
