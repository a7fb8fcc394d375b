// Tells from their names which files are takes of which cues.
#include "asset/takes/names.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/table.h"

#define RENAME_HINT "Name takes like \"hit.ogg\" and \"hit_2.ogg\"."

enum {
    /// A cue's name, a number and an extension. A file with a longer name is not a take.
    NAME_BYTES = 320
};

typedef struct folded_cue {
    char *name;
    size_t length;
    uint64_t letters;
    size_t twin; ///< One more than the index of an earlier cue that differs only in case, or 0.
} folded_cue;

typedef struct matcher {
    const take_search *search;
    folded_cue *cues;
    id_table numbers; ///< From a folded name to one more than the index of the last cue that has it.
} matcher;

static void fold(char *text) {
    for (; *text; text++)
        *text = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
}

// A set of the bytes in a name. One edit changes at most two of its bits.
static uint64_t letters_of(const char *name) {
    uint64_t letters = 0;
    for (; *name; name++)
        letters |= (uint64_t)1 << (unsigned char)*name % 64;
    return letters;
}

static bool is_audio_extension(const char *extension) {
    static const char *const known[] = {"wav",  "wave", "bwf", "rf64", "aif",  "aiff",
                                        "aifc", "ogg",  "oga", "opus", "flac", "mp3"};
    for (size_t i = 0; i < BELL_COUNT_OF(known); i++)
        if (!strcmp(extension, known[i]))
            return true;
    return false;
}

static size_t length_without(const char *stem, size_t length, const char *trailing) {
    while (length && strchr(trailing, stem[length - 1]))
        length--;
    return length;
}

// The functions that find a cue give one more than its index, or 0.
static size_t cue_named(const matcher *match, const char *stem, size_t length) {
    return (size_t)bell_table_get(&match->numbers, stem, length);
}

static size_t owner_of(const matcher *match, const char *stem) {
    const size_t length = strlen(stem), whole = cue_named(match, stem, length);
    const size_t unnumbered = length_without(stem, length, "0123456789");
    if (whole || unnumbered == length || !unnumbered || stem[unnumbered - 1] != '_')
        return whole;
    return cue_named(match, stem, unnumbered - 1);
}

static size_t cue_spelled_like(const matcher *match, const char *name) {
    const size_t length = strlen(name);
    const uint64_t letters = letters_of(name);
    uint32_t allowed = length < 3 ? 0 : length < 8 ? 1 : 2;
    size_t best = 0;
    for (size_t i = 0; allowed && i < match->search->cue_count; i++) {
        const folded_cue *cue = &match->cues[i];
        if (cue->length > length + allowed || length > cue->length + allowed ||
            (uint32_t)__builtin_popcountll(cue->letters ^ letters) > 2 * allowed)
            continue;
        const uint32_t distance = bell_name_distance(name, cue->name);
        if (distance && distance <= allowed) {
            best = i + 1;
            allowed = distance - 1;
        }
    }
    return best;
}

// The cue that a near miss was probably meant for: "hit2" and "hit (2)" are numbered in another way,
// "hit_final" has a word for a number, and "hti" is a typo.
static size_t cue_meant_by(const matcher *match, char *stem) {
    const char *underscore = strrchr(stem, '_');
    const size_t worded = underscore ? cue_named(match, stem, (size_t)(underscore - stem)) : 0;
    const size_t length = length_without(stem, strlen(stem), "0123456789 _-.#()[]");
    const size_t numbered = cue_named(match, stem, length);
    stem[length] = '\0';
    return numbered ? numbered : worded ? worded : cue_spelled_like(match, stem);
}

static void match_file(const matcher *match, const char *path) {
    const take_search *search = match->search;
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    char stem[NAME_BYTES];
    if (name[0] == '.' || strlen(name) >= sizeof stem)
        return;
    fold(memcpy(stem, name, strlen(name) + 1));
    char *dot = strrchr(stem, '.');
    if (!dot)
        return;
    *dot = '\0';
    const bool is_audio = is_audio_extension(dot + 1);
    const size_t owner = owner_of(match, stem);
    if (owner && is_audio) {
        for (size_t number = owner; number; number = match->cues[number - 1].twin)
            search->handle(search->user, number - 1, path, NULL);
        return;
    }
    const size_t meant = is_audio ? cue_meant_by(match, stem) : owner;
    if (!meant)
        return;
    bell_error miss;
    bell_error_set(&miss, is_audio ? BELL_ERROR_NOT_FOUND : BELL_ERROR_UNSUPPORTED,
                   is_audio ? RENAME_HINT : "Export it as WAV, AIFF, Ogg Vorbis, Opus, FLAC or MP3.",
                   "it is not a take of cue \"%s\": %s", search->cues[meant - 1],
                   is_audio ? "its name is only nearly right" : "its extension is that of no known format");
    bell_error_add_subject(&miss, path);
    search->handle(search->user, meant - 1, path, &miss);
}

static bool index_cues(matcher *match, const bell_allocator *allocator) {
    if (!match->cues || !bell_table_reserve(&match->numbers, allocator, (uint32_t)match->search->cue_count))
        return false;
    for (size_t i = 0; i < match->search->cue_count; i++) {
        char *name = bell_copy_string(allocator, match->search->cues[i]);
        if (!name)
            return false;
        fold(name);
        match->cues[i] =
            (folded_cue){name, strlen(name), letters_of(name), cue_named(match, BELL_NAME_KEY(name))};
        bell_table_put(&match->numbers, BELL_NAME_KEY(name), i + 1);
    }
    return true;
}

bell_result bell_takes_match(const take_search *search, const bell_allocator *allocator, bell_error *error) {
    if (!search->cue_count)
        return BELL_OK;
    matcher match = {.search = search,
                     .cues = bell_allocate_zeroed(allocator, search->cue_count, sizeof(folded_cue))};
    const bool is_indexed = index_cues(&match, allocator);
    for (size_t i = 0; is_indexed && i < search->path_count; i++)
        match_file(&match, search->paths[i]);
    for (size_t i = 0; match.cues && i < search->cue_count; i++)
        bell_free(allocator, match.cues[i].name);
    bell_free(allocator, match.cues);
    bell_table_free(&match.numbers, allocator);
    return is_indexed ? BELL_OK : BELL_FAIL_MEMORY(error, "finding takes");
}
