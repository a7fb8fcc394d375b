// Replays captures whose checksums have been put right, as a forger's would be.
//
// An input that starts like a capture is one. Any other is a list of edits to a stored capture, since most
// commands mean something only after many others. Its length picks the capture.
#include "fuzz.h"

#include "capture/format.h"

enum {
    MAX_RECORDS = 1024,
    MAX_FRAMES = 8192,
    /// Past this, a record that is not a packet or a state has little but samples.
    FIELD_BYTES = 256,
};

typedef struct edit {
    uint16_t place; ///< Among the four-byte words of all the records' fields.
    uint8_t mode, shift;
    uint32_t value;
} edit;

static size_t list_records(uint8_t *bytes, size_t byte_count, capture_record **records) {
    size_t count = 0;
    for (size_t at = sizeof(capture_header); count < MAX_RECORDS && at + sizeof **records <= byte_count;) {
        capture_record *record = (capture_record *)(bytes + at);
        if (record->byte_count > byte_count || bell_record_bytes(record->byte_count) > byte_count - at)
            break;
        records[count++] = record;
        at += bell_record_bytes(record->byte_count);
    }
    return count;
}

// Most of a state is samples. Its other fields lie around the counts and flags that are not zero.
static size_t near_a_field(const uint32_t *words, size_t word_count, size_t place, uint8_t distance) {
    while (place < word_count && (!words[place] || words[place] >> 20))
        place++;
    return (place + word_count + distance % 16 - 4) % word_count;
}

static uint32_t changed(uint32_t word, const edit *change) {
    const uint32_t outcomes[] = {change->value, change->value % 64, word ^ 1U << change->shift % 32,
                                 word + change->value % 9 - 4};
    return outcomes[change->mode % 4];
}

// Version 1 has the kind of a record as a number, and version 2 in the name that its payload starts with.
static bool is_kind(const capture_record *record, uint32_t number, const char *name) {
    const size_t start = sizeof "record" + 1;
    return record->kind == number || (record->byte_count > start + strlen(name) &&
                                      memcmp((const char *)(record + 1) + start, name, strlen(name)) == 0);
}

// In version 2, an edit that hits a name or a length is soon refused. So most go to the content of the next
// short value, which follows a letter, a zero and its length.
static void change_value(uint8_t *at, const uint8_t *end, const edit *change) {
    while (at + 3 + 12 <= end && !(at[0] >= 'a' && at[0] <= 'z' && !at[1] && at[2] && at[2] <= 12))
        at++;
    if (at + 3 + 12 > end)
        return;
    const size_t first = at[2] > 4 ? change->shift % (at[2] / 4) * 4 : 0, byte_count = at[2] < 4 ? at[2] : 4;
    uint32_t word = 0;
    memcpy(&word, at + 3 + first, byte_count);
    word = changed(word, change);
    memcpy(at + 3 + first, &word, byte_count);
}

static void apply(const edit *change, capture_record **records, size_t record_count) {
    size_t place = change->place;
    for (size_t i = 0;; i = (i + 1) % record_count) {
        const bool is_state = is_kind(records[i], 9, "state");
        const bool is_all_fields =
            is_state || is_kind(records[i], 3, "packet") || records[i]->byte_count < FIELD_BYTES;
        const size_t word_count = (is_all_fields ? (size_t)records[i]->byte_count : FIELD_BYTES) / 4;
        if (place < word_count) {
            uint32_t *words = (uint32_t *)(records[i] + 1);
            if (!records[i]->kind && change->mode & 12) {
                change_value((uint8_t *)(words + place), (uint8_t *)(words + word_count), change);
                return;
            }
            if (is_state && change->mode & 4)
                place = near_a_field(words, word_count, place, change->mode >> 4);
            words[place] = changed(words[place], change);
            return;
        }
        place -= word_count;
    }
}

static void check_play(const bell_replay_play *play, void *user) {
    (void)user;
    REQUIRE(play->start_frame < play->end_frame && play->end_frame <= MAX_FRAMES);
    REQUIRE(strlen(play->clip) + strlen(play->cue) + strlen(play->key) + strlen(play->bus) <= 4 * 255);
}

static void replay_file(const shelf_file *file) {
    file_shelf shelf;
    shelf_init(&shelf, file, 1);
    bell_replay_options options = bell_replay_defaults();
    options.file_system = &shelf.file_system;
    options.max_bytes = 16 << 20;
    options.on_play = check_play;
    bell_replay *replay;
    bell_error error;
    if (!fuzz_succeeds(bell_replay_open(file->path, &options, &replay, &error), &error))
        return;
    bell_replay_info info = {.size = sizeof info};
    REQUIRE(bell_replay_get_info(replay, &info, NULL) == BELL_OK);
    float samples[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    for (uint64_t done = 0; done < info.frame_count && done < MAX_FRAMES; done += BELL_BLOCK_FRAMES) {
        if (!fuzz_succeeds(bell_replay_render(replay, samples, BELL_BLOCK_FRAMES, &error), &error))
            break;
        fuzz_check_samples(samples, (size_t)info.channel_count * BELL_BLOCK_FRAMES);
    }
    bell_replay_close(replay);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    static const char *const stored[] = {
        TEST_DATA "/capture/version-1.bellcap",          TEST_DATA "/capture/version-1-mid-game.bellcap",
        TEST_DATA "/capture/version-2.bellcap",          TEST_DATA "/capture/version-2-mid-game.bellcap",
        TEST_DATA "/capture/version-1-binaural.bellcap", TEST_DATA "/capture/version-1-mono.bellcap",
        TEST_DATA "/capture/version-2-binaural.bellcap", TEST_DATA "/capture/version-2-mono.bellcap"};
    const bool is_whole = byte_count >= 8 && memcmp(bytes, CAPTURE_MAGIC, 8) == 0;
    const shelf_file file =
        is_whole ? (shelf_file){"capture", memcpy(malloc(byte_count), bytes, byte_count), byte_count}
                 : shelf_copy("capture", stored[byte_count % (sizeof stored / sizeof *stored)]);
    uint8_t *own = (uint8_t *)file.bytes;
    capture_record *records[MAX_RECORDS];
    const size_t record_count = list_records(own, file.byte_count, records);
    for (size_t at = 0; !is_whole && record_count && at + sizeof(edit) <= byte_count; at += sizeof(edit)) {
        edit change;
        memcpy(&change, bytes + at, sizeof change);
        apply(&change, records, record_count);
    }
    if (file.byte_count >= sizeof(capture_header))
        ((capture_header *)own)->checksum = bell_header_checksum((capture_header *)own);
    for (size_t i = 0; i < record_count; i++)
        records[i]->checksum = bell_record_checksum(records[i]);
    replay_file(&file);
    free(own);
    return 0;
}
