// Reads a FLAC file's metadata, and follows the headers of its blocks, which the format calls frames.
#include "asset/codecs/flac_file.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/marks.h"
#include "asset/codecs/tags.h"

enum {
    METADATA_HEADER_BYTES = 4,
    LAST_METADATA = 0x80,
    APPLICATION = 2,
    COMMENTS = 4,
    MAX_BLOCK_HEADER_BYTES = 16,
    MIN_BLOCK_FRAMES = 16,
    MAX_PROBES = 6,
};

typedef struct flac_block {
    uint64_t offset; // 0 for none.
    uint64_t number; // Of its first frame if the size varies, and otherwise of the block.
    uint32_t frame_count, rate, channel_count;
    bool varies;
    bool is_deep; // It says that its samples have over 16 bits.
} flac_block;

size_t bell_flac_take(void *user, void *bytes, size_t byte_count) {
    flac_input *input = user;
    const size_t count = (size_t)bell_min64(byte_count, input->end - input->offset);
    if (bytes) {
        const uint8_t *from =
            input->memory ? input->memory + input->offset : bell_peek(input->reader, input->offset, count);
        if (!from)
            return 0;
        memcpy(bytes, from, count);
    }
    input->offset += count;
    return count;
}

bell_result bell_flac_read_header(flac_file *file, file_decoder *decoder, const uint8_t *header) {
    file->decoder = decoder;
    memcpy(file->header, header, sizeof file->header);
    file->header[4] |= LAST_METADATA;
    if (memcmp(file->header, "fLaC\x80\0\0\x22", 8) != 0)
        return BELL_FAIL_DAMAGED(decoder, "FLAC", "it does not start with the stream info");
    // 20 bits of rate, 3 of channels, 5 of sample size and 36 of length.
    const uint64_t format = bell_number(file->header + 18, 8, true);
    file->claimed_frames = format & 0xFFFFFFFFF;
    bell_facts_add_depth(decoder, bell_depth_of((format >> 36 & 31) + 1));
    return bell_facts_set_format(decoder, "flac", (uint32_t)(format >> 44), (uint32_t)(format >> 41 & 7) + 1);
}

// An encoder that keeps foreign metadata stores each chunk of the WAV or AIFF file under one of two names.
static void note_foreign_chunk(file_decoder *decoder, mark_chunks *marks, const flac_input *content) {
    const bool is_aiff = bell_peek_is(&decoder->reader, content->offset, "aiff");
    chunk it = bell_chunks_from(content->offset + 4, is_aiff);
    if ((is_aiff || bell_peek_is(&decoder->reader, content->offset, "riff")) &&
        bell_chunk_next(&decoder->reader, &it) && it.offset + it.size <= content->end)
        bell_marks_note(decoder, marks, &it);
}

static bool read_block(const flac_file *file, uint64_t offset, flac_block *block) {
    static const uint32_t rates[] = {0,     88200, 176400, 192000, 8000,  16000,
                                     22050, 24000, 32000,  44100,  48000, 96000};
    uint8_t bytes[MAX_BLOCK_HEADER_BYTES + 1] = {0};
    bell_flac_take(&(flac_input){&file->decoder->reader, NULL, offset, file->end}, bytes, sizeof bytes);
    const uint32_t size = bytes[2] >> 4, rate = bytes[2] & 15, channels = bytes[3] >> 4;
    if (bytes[1] >> 1 != 0x7C || size == 0 || rate == 15 || channels > 10 || bytes[3] & 1 ||
        (bytes[4] & 0xC0) == 0x80 || bytes[4] == 0xFF)
        return false;
    // The number is coded as in UTF-8. A rare size or rate follows it.
    uint32_t at = 5;
    for (uint32_t lead = bytes[4]; (lead & 0xC0) == 0xC0; lead <<= 1)
        at++;
    *block = (flac_block){.offset = offset,
                          .number = bytes[4] & 0xFFU >> (at - 4),
                          .channel_count = channels < 8 ? channels + 1 : 2,
                          .varies = bytes[1] & 1 || file->lacks_flag,
                          .is_deep = (bytes[3] >> 1 & 7) > 4};
    for (uint32_t i = 5; i < at; i++)
        block->number = block->number << 6 | (bytes[i] & 0x3F);
    const uint32_t size_bytes = size == 6 || size == 7 ? size - 5 : 0;
    const uint32_t rate_bytes = rate < 12 ? 0 : rate == 12 ? 1 : 2;
    block->frame_count = size_bytes  ? bell_big(bytes + at, size_bytes) + 1
                         : size == 1 ? 192
                         : size < 6  ? 144U << size
                                     : 1U << size;
    at += size_bytes;
    block->rate = rate_bytes ? bell_big(bytes + at, rate_bytes) * (rate == 12   ? 1000
                                                                   : rate == 14 ? 10
                                                                                : 1)
                  : rate     ? rates[rate]
                             : file->decoder->facts.rate;
    uint32_t checksum = 0;
    for (uint32_t i = 0; i <= at + rate_bytes; i++) {
        checksum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            checksum = checksum << 1 ^ (checksum & 0x80 ? 0x107 : 0);
    }
    return checksum == 0;
}

// Finds what looks like a header. Audio does so by chance, every few megabytes.
static bool find_candidate(const flac_file *file, uint64_t offset, flac_block *block) {
    for (; (offset = bell_find_byte(&file->decoder->reader, offset, file->end, 0xFF)) < file->end; offset++)
        if (read_block(file, offset, block))
            return true;
    return false;
}

// Early encoders varied the size of blocks with no flag for it. Some later ones give the stream info the size
// of the short last block as the least. So the first two blocks decide.
static void learn_numbering(flac_file *file) {
    flac_block first, second;
    file->block_frames = bell_big(file->header + 10, 2);
    if (!read_block(file, file->offset, &first))
        return;
    file->lacks_flag = bell_big(file->header + 8, 2) != file->block_frames && !first.varies &&
                       find_candidate(file, first.offset + 1, &second) &&
                       second.number == first.number + first.frame_count;
    if (first.varies || file->lacks_flag)
        file->block_frames = 0;
    else if (first.number == 0)
        file->block_frames = bell_max32(first.frame_count, MIN_BLOCK_FRAMES);
}

bell_result bell_flac_read_metadata(flac_file *file, file_decoder *decoder, uint64_t offset) {
    byte_reader *reader = &decoder->reader;
    const uint8_t *header = bell_peek(reader, offset, BELL_FLAC_HEADER_BYTES);
    if (!header)
        return BELL_FAIL_TRUNCATED(decoder, "FLAC");
    BELL_TRY(bell_flac_read_header(file, decoder, header));
    BELL_TRY(bell_facts_set_length(decoder, file->claimed_frames, 0));
    mark_chunks marks = {0};
    offset += 4;
    for (uint32_t kind = 0; kind < LAST_METADATA;) {
        header = bell_peek(reader, offset, METADATA_HEADER_BYTES);
        if (!header || offset + METADATA_HEADER_BYTES + bell_big(header + 1, 3) > reader->end)
            return BELL_FAIL_TRUNCATED(decoder, "FLAC");
        flac_input content = {.reader = reader, .offset = offset + METADATA_HEADER_BYTES};
        offset = content.end = content.offset + bell_big(header + 1, 3);
        kind = header[0];
        if (kind % LAST_METADATA == COMMENTS)
            BELL_TRY(bell_comments_read(decoder, (byte_run){bell_flac_take, &content}));
        else if (kind % LAST_METADATA == APPLICATION)
            note_foreign_chunk(decoder, &marks, &content);
    }
    file->offset = offset;
    file->end = reader->end;
    learn_numbering(file);
    return bell_marks_read(decoder, &marks);
}

static bool is_next_number(const flac_block *before, const flac_block *block) {
    return before->offset && block->varies == before->varies &&
           block->number == before->number + (before->varies ? before->frame_count : 1);
}

static bool follows(const flac_block *before, const flac_block *block) {
    return is_next_number(before, block) && block->rate == before->rate &&
           block->channel_count == before->channel_count && block->is_deep == before->is_deep;
}

// Moves on to the first block from `offset`. One that does not follow the last must be borne out by the next.
static bool next_block(const flac_file *file, uint64_t offset, flac_block *block) {
    for (flac_block found, next; find_candidate(file, offset, &found); offset = found.offset + 1) {
        bool is_real = follows(block, &found);
        if (!is_real) {
            const bool has_next = find_candidate(file, found.offset + 1, &next);
            const bool may_stand_alone = found.number == 0 || is_next_number(block, &found);
            is_real = (has_next && follows(&found, &next)) ||
                      (may_stand_alone && !(has_next && follows(block, &next)));
        }
        if (is_real) {
            *block = found;
            return true;
        }
    }
    return false;
}

static uint64_t frame_of(const flac_block *block, uint32_t block_frames) {
    return block->varies ? block->number : block->number * block_frames;
}

static bell_result add_part(flac_file *file, flac_part part) {
    if (!BELL_RESERVE(&file->decoder->allocator, file->parts, file->parts.count + 1))
        return BELL_FAIL_MEMORY(&file->decoder->error, "the FLAC decoder");
    file->parts.items[file->parts.count++] = part;
    return BELL_OK;
}

// Follows the blocks from `offset` for `byte_count` bytes. They must come after `*block`, which becomes the
// last of them. Returns how many bytes a frame takes there, or 0 if anything is amiss.
static double probe(const flac_file *file, uint64_t offset, uint64_t byte_count, flac_block *block) {
    const audio_facts *facts = &file->decoder->facts;
    flac_block first = {0};
    if (!next_block(file, offset, &first) || first.rate != facts->rate ||
        first.channel_count != facts->channel_count || (first.is_deep && facts->depth != DEPTH_DEEPER) ||
        (block->offset ? first.number <= block->number : first.number != 0))
        return 0;
    uint64_t frame_count = 0;
    *block = first;
    for (flac_block next = first;
         (!frame_count || next.offset < offset + byte_count) && next_block(file, next.offset + 1, &next);
         *block = next) {
        if (!follows(block, &next))
            return 0;
        frame_count += block->frame_count;
    }
    return frame_count ? (double)(block->offset - first.offset) / (double)frame_count : 0;
}

// Joined files of unequal lengths end at another frame than the header says. Those of one length show in
// numbers that fall, or in more bytes than their frames can account for.
bell_result bell_flac_try_one_part(flac_file *file) {
    const uint32_t block_frames = file->block_frames, block_bytes = bell_big(file->header + 15, 3);
    const uint64_t probe_bytes = bell_max64(BELL_FETCH_BYTES / 2, 2 * (uint64_t)block_bytes);
    const uint64_t byte_count = file->end - file->offset;
    const uint64_t gap_count = bell_min64(byte_count / (6 * probe_bytes), MAX_PROBES - 1);
    flac_block block = {0};
    double densest = 0;
    for (uint64_t i = 0; gap_count >= 2 && i <= gap_count; i++) {
        const uint64_t offset = file->offset + (byte_count - probe_bytes) * i / gap_count;
        const double density = probe(file, offset, probe_bytes, &block);
        if (density == 0)
            return BELL_OK;
        densest = density > densest ? density : densest;
    }
    if (frame_of(&block, block_frames) + block.frame_count != file->claimed_frames ||
        (double)byte_count > 1.5 * densest * (double)file->claimed_frames)
        return BELL_OK;
    return add_part(file, (flac_part){file->offset, block.offset, 0, 0, file->claimed_frames, block_frames});
}

// A jump ahead is damage. A jump back, or a change in the size of the blocks, is a join.
static bool starts_part(const flac_part *part, const flac_block *before, const flac_block *block) {
    if (block->varies != before->varies || block->number <= before->number)
        return true;
    return !block->varies &&
           (before->frame_count < part->block_frames || block->frame_count > part->block_frames);
}

bell_result bell_flac_find_parts(flac_file *file) {
    file_decoder *decoder = file->decoder;
    BELL_TRY(add_part(file, (flac_part){.offset = file->offset, .block_frames = file->block_frames}));
    flac_block before = {0};
    for (flac_block block = before; next_block(file, bell_max64(block.offset + 1, file->offset), &block);
         before = block) {
        BELL_TRY(bell_facts_set_format(decoder, "flac", block.rate, block.channel_count));
        if (block.is_deep)
            bell_facts_add_depth(decoder, DEPTH_DEEPER);
        flac_part *part = &file->parts.items[file->parts.count - 1];
        const bool is_joined = before.offset && starts_part(part, &before, &block);
        if (is_joined) {
            BELL_TRY(add_part(
                file, (flac_part){.offset = block.offset,
                                  .first_frame = part->first_frame + part->frame_count,
                                  .block_frames =
                                      block.varies ? 0 : bell_max32(block.frame_count, MIN_BLOCK_FRAMES)}));
            part = &file->parts.items[file->parts.count - 1];
        }
        const uint64_t frame = frame_of(&block, part->block_frames);
        if (block.offset == part->offset)
            part->origin = (int64_t)frame;
        part->last_offset = block.offset;
        part->frame_count = frame + block.frame_count - (uint64_t)part->origin;
        BELL_TRY(bell_facts_set_length(decoder, part->first_frame + part->frame_count, 0));
    }
    return BELL_OK;
}
