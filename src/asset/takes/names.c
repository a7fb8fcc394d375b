// Tells from their names which files are takes of which cues.
#include "asset/takes/names.h"

#include "asset/codecs/extensions.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/spelling.h"
#include "base/table.h"

#include <stdlib.h>

#define RENAME_HINT "Name takes like \"hit.ogg\" and \"hit_2.ogg\"."

enum {
    /// A cue's name, a number and an extension. A file with a longer name is not a take.
    NAME_BYTES = 320,
    /// A typo leaves a name's start or its end as it was. So it is compared with the cues that lie this near
    /// to it in alphabetical order, read forwards and read backwards.
    NEIGHBOURS = 128,
};

typedef struct folded_cue {
    char *name;
    size_t length;
    uint64_t sketch;
    size_t twin; ///< One more than the index of an earlier cue that differs only in case, or 0.
} folded_cue;

typedef int cue_order(const void *first, const void *second);

typedef struct matcher {
    const take_search *search;
    folded_cue *cues;
    const folded_cue **by_start, **by_end; ///< One allocation.
    id_table numbers; ///< From a folded name to one more than the index of the last cue that has it.
} matcher;

static void fold(char *text) {
    for (; *text; text++)
        *text = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
}

static int compare_starts(const void *first, const void *second) {
    return strcmp((*(const folded_cue *const *)first)->name, (*(const folded_cue *const *)second)->name);
}

static int compare_ends(const void *first, const void *second) {
    const folded_cue *a = *(const folded_cue *const *)first, *b = *(const folded_cue *const *)second;
    for (size_t back = 1; back <= a->length && back <= b->length; back++)
        if (a->name[a->length - back] != b->name[b->length - back])
            return (unsigned char)a->name[a->length - back] - (unsigned char)b->name[b->length - back];
    return (a->length > b->length) - (a->length < b->length);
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

typedef struct typo_search {
    folded_cue typo;
    uint32_t allowed; ///< The most edits, which falls as cues are found.
    const folded_cue *best;
} typo_search;

// Of two cues that are as near, the earlier wins.
static void try_cue(typo_search *found, const folded_cue *cue) {
    const folded_cue *typo = &found->typo;
    const uint32_t allowed = found->allowed - (found->best && found->best <= cue);
    if (cue->length > typo->length + allowed || typo->length > cue->length + allowed ||
        bell_sketch_gap(cue->sketch, typo->sketch) > GAP_PER_EDIT * allowed)
        return;
    const uint32_t distance = bell_name_distance(typo->name, cue->name);
    if (distance && distance <= allowed) {
        found->best = cue;
        found->allowed = distance;
    }
}

static void try_neighbours(typo_search *found, const folded_cue **sorted, size_t count, cue_order *compare) {
    const folded_cue *typo = &found->typo;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare((const void *)&sorted[middle], (const void *)&typo) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low > NEIGHBOURS ? low - NEIGHBOURS : 0; i < low + NEIGHBOURS && i < count; i++)
        try_cue(found, sorted[i]);
}

static size_t cue_spelled_like(const matcher *match, char *name) {
    const size_t length = strlen(name);
    if (length < 3)
        return 0;
    typo_search found = {{name, length, bell_name_sketch(name), 0}, length < 8 ? 1 : 2, NULL};
    try_neighbours(&found, match->by_start, match->search->cue_count, compare_starts);
    try_neighbours(&found, match->by_end, match->search->cue_count, compare_ends);
    return found.best ? (size_t)(found.best - match->cues) + 1 : 0;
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
    const bool is_audio = bell_is_audio_extension(dot + 1, search->custom_formats);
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
    const size_t count = match->search->cue_count;
    match->cues = bell_allocate_zeroed(allocator, count, sizeof *match->cues);
    match->by_start = (const folded_cue **)bell_allocate_zeroed(allocator, count, 2 * sizeof(folded_cue *));
    if (!match->cues || !match->by_start || !bell_table_reserve(&match->numbers, allocator, (uint32_t)count))
        return false;
    match->by_end = match->by_start + count;
    for (size_t i = 0; i < count; i++) {
        char *name = bell_copy_string(allocator, match->search->cues[i]);
        if (!name)
            return false;
        fold(name);
        match->cues[i] =
            (folded_cue){name, strlen(name), bell_name_sketch(name), cue_named(match, BELL_NAME_KEY(name))};
        bell_table_put(&match->numbers, BELL_NAME_KEY(name), i + 1);
        match->by_start[i] = match->by_end[i] = &match->cues[i];
    }
    qsort((void *)match->by_start, count, sizeof(folded_cue *), compare_starts);
    qsort((void *)match->by_end, count, sizeof(folded_cue *), compare_ends);
    return true;
}

bell_result bell_takes_match(const take_search *search, const bell_allocator *allocator, bell_error *error) {
    if (!search->cue_count)
        return BELL_OK;
    matcher match = {.search = search};
    const bool is_indexed = index_cues(&match, allocator);
    for (size_t i = 0; is_indexed && i < search->path_count; i++)
        match_file(&match, search->paths[i]);
    for (size_t i = 0; match.cues && i < search->cue_count; i++)
        bell_free(allocator, match.cues[i].name);
    bell_free(allocator, match.cues);
    bell_free(allocator, (void *)match.by_start);
    bell_table_free(&match.numbers, allocator);
    return is_indexed ? BELL_OK : BELL_FAIL_MEMORY(error, "finding takes");
}
