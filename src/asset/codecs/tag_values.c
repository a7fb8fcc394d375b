// Understands the names and values that tools give to loop points. No standard says what they are.
#include "asset/codecs/tag_values.h"

#include "base/maths.h"

#include <string.h>

typedef enum tag_kind {
    TAG_START,
    TAG_END,
    TAG_LENGTH,
    TAG_START_MS,
    TAG_RANGE,
    TAG_MODE,
    TAG_MASK,
    TAG_GAPLESS,
    TAG_PICTURE,
    TAG_COMMENT,
    TAG_OTHER,
} tag_kind;

enum {
    MAX_PAIR_BYTES = 128
};

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static char upper(char character) {
    return (char)(character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character);
}

static bool is_letter(char character) {
    return upper(character) >= 'A' && upper(character) <= 'Z';
}

static plain_name plain(const char *name, const char *end) {
    plain_name made = {""};
    size_t count = 0;
    for (; name != end && *name && count + 1 < sizeof made.text; name++)
        if (name[0] == ':' && name[1] == ':') // Quod Libet puts its own name before a tag's.
            count = 0;
        else if (is_letter(*name) || is_digit(*name))
            made.text[count++] = upper(*name);
    made.text[count] = 0;
    return made;
}

// Which of the groups of words, which end in commas, has the name. If none has, it is how many there are.
static uint32_t group_of(const plain_name *name, const char *groups) {
    uint32_t group = 0;
    while (*groups) {
        size_t length = 0;
        while (groups[length] != ' ' && groups[length] != ',')
            length++;
        if (length == strlen(name->text) && memcmp(groups, name->text, length) == 0)
            break;
        group += groups[length] == ',';
        groups += length + 1;
    }
    return group;
}

static tag_kind kind_of(const plain_name *name) {
    return (tag_kind)group_of(name, "LOOPSTART LOOPBEGIN LOOPPOINT LOOPSTARTSAMPLE STARTLOOP BEGLOOP "
                                    "XIPHCUELOOPSTART,"
                                    "LOOPEND LOOPENDSAMPLE ENDLOOP XIPHCUELOOPEND,"
                                    "LOOPLENGTH LOOPLEN,"
                                    "LOOPMS,"
                                    "LOOP LOOPPOINTS,"
                                    "LOOPMODE LOOPTYPE,"
                                    "WAVEFORMATEXTENSIBLECHANNELMASK,"
                                    "ITUNSMPB,"
                                    "METADATABLOCKPICTURE COVERART,"
                                    " COMMENT COMMENTS DESCRIPTION ICMT,");
}

static bool starts_with_loop(const char *text) {
    return upper(text[0]) == 'L' && upper(text[1]) == 'O' && upper(text[2]) == 'O' && upper(text[3]) == 'P';
}

// A plain number counts frames. With a colon or a point it is a time, such as 1:02.5. Returns what follows.
static const char *parse_time(const char *text, tag_time *time) {
    double minutes = 0, number = 0, divisor = 1;
    *time = (tag_time){0};
    for (bool in_fraction = false;; text++) {
        if (is_digit(*text)) {
            number = number * 10 + (*text - '0');
            divisor *= in_fraction ? 10 : 1;
            time->is_given = true;
        } else if (*text == ':' && !in_fraction) {
            minutes = minutes * 60 + number;
            number = 0;
            time->is_seconds = true;
        } else if (*text == '.' && !in_fraction) {
            time->is_seconds = in_fraction = true;
        } else if (!*text || !strchr(" \t\r\n\"", *text)) {
            time->number = minutes * 60 + number / divisor;
            return text;
        }
    }
}

// Of two tags that disagree, the later counts.
static void set_point(tag_values *tags, tag_time *point, tag_time time) {
    tags->has_bad_point |= !time.is_given;
    tags->has_unknown_loop |=
        point->is_given && point->is_seconds == time.is_seconds && point->number != time.number;
    *point = time;
}

static tag_time *point_of(tag_values *tags, tag_kind kind) {
    return kind == TAG_END ? &tags->loop_end : kind == TAG_LENGTH ? &tags->loop_length : &tags->loop_start;
}

static void take_point(tag_values *tags, tag_kind kind, const char *value) {
    tag_time time;
    // An end or a length of -1 stands for the end of the file.
    const bool is_open = (kind == TAG_END || kind == TAG_LENGTH) && strcmp(value, "-1") == 0;
    if (*parse_time(is_open ? "0" : value, &time))
        time.is_given = false;
    if (kind == TAG_START_MS)
        time = (tag_time){time.number / 1000, time.is_given, true};
    set_point(tags, point_of(tags, kind), time);
}

// A start, or a start and an end. A bare 0 or 1 only says whether the file is meant to loop.
static void take_range(tag_values *tags, const char *value) {
    tag_time start, end = {0};
    const char *rest = parse_time(value, &start);
    const bool has_end = *rest == '-' || *rest == ',';
    if (has_end)
        rest = parse_time(rest + 1, &end);
    if (*rest || !start.is_given || has_end != end.is_given) {
        tags->has_unknown_loop = true;
    } else if (has_end || start.is_seconds || start.number > 1) {
        set_point(tags, &tags->loop_start, start);
        if (has_end)
            set_point(tags, &tags->loop_end, end);
    }
}

static void take_mode(tag_values *tags, const char *value) {
    const plain_name word = plain(value, NULL);
    const uint32_t mode = group_of(&word, "FORWARD NORMAL,PINGPONG ALTERNATING BIDI,BACKWARD REVERSE,");
    tags->has_unknown_loop |= mode > BELL_LOOP_BACKWARD;
    tags->loop_mode = mode > BELL_LOOP_BACKWARD ? BELL_LOOP_FORWARD : (bell_loop_mode)mode;
}

// Reads a hexadecimal number, with or without its 0x, and moves past it.
static uint64_t take_hex(const char **text) {
    uint64_t number = 0;
    while (**text == ' ')
        ++*text;
    for (char digit; is_digit(digit = upper(**text)) || (digit >= 'A' && digit <= 'F') || digit == 'X';
         ++*text)
        number = digit == 'X' ? 0 : number << 4 | (uint32_t)(digit - (is_digit(digit) ? '0' : 'A' - 10));
    return bell_min64(number, UINT32_MAX);
}

static void take_value(tag_values *tags, const plain_name *name, const char *value) {
    const tag_kind kind = kind_of(name);
    if (kind < TAG_RANGE) {
        take_point(tags, kind, value);
    } else if (kind == TAG_RANGE) {
        take_range(tags, value);
    } else if (kind == TAG_MODE) {
        take_mode(tags, value);
    } else if (kind == TAG_MASK) {
        tags->speaker_mask = (uint32_t)take_hex(&value);
    } else if (kind == TAG_GAPLESS) {
        take_hex(&value);
        tags->gapless.delay = take_hex(&value);
        tags->gapless.padding = take_hex(&value);
        tags->gapless.length = take_hex(&value);
    } else {
        for (const char *at = name->text; *at; at++)
            tags->has_unknown_loop |= starts_with_loop(at);
    }
}

// `text` starts with "loop". Prose may too, so only the name of a point may have spaces in it, or after a
// colon. Outside a comment, as in a title, it takes both such a name and an equals sign.
static void take_pair(tag_values *tags, const char *text, bool is_comment) {
    const char *at = text;
    bool may_be_prose = !is_comment;
    for (; is_letter(*at) || *at == '_' || *at == '-' || *at == ' '; at++)
        may_be_prose |= *at == ' ';
    const plain_name name = plain(text, at);
    const bool is_point = kind_of(&name) < TAG_RANGE;
    const bool has_sign = *at == '=' || (*at == ':' && is_comment && (is_point || is_digit(at[1])));
    if (!has_sign || (may_be_prose && !is_point))
        return;
    for (at++; *at == ' ';)
        at++;
    char value[48] = "";
    for (size_t i = 0; i + 1 < sizeof value && at[i] && !strchr(" \t\r\n;", at[i]); i++) {
        if (at[i] == ',' && !is_digit(at[i + 1]))
            break;
        value[i] = at[i];
    }
    take_value(tags, &name, value);
}

// Takes the pairs that start in the first `count` characters, and drops those characters.
static void take_pairs(tag_text *tag, uint32_t count) {
    const bool is_comment = tag->is_comment || kind_of(&tag->name) == TAG_COMMENT;
    for (uint32_t i = 0; i < count; i++)
        if (starts_with_loop(tag->text + i))
            take_pair(tag->tags, tag->text + i, is_comment);
    tag->count -= count;
    memmove(tag->text, tag->text + count, tag->count + 1);
}

bool bell_tag_add(tag_text *tag, char character) {
    if (!tag->has_name && !character) {
        tag->has_name = true;
        tag->name = plain(tag->text, NULL);
        tag->text[tag->count = 0] = 0;
        return true;
    }
    if (tag->count + 1 == sizeof tag->text) {
        if (!tag->has_name || kind_of(&tag->name) < TAG_COMMENT)
            return !tag->has_name;
        take_pairs(tag, tag->count - MAX_PAIR_BYTES);
    }
    tag->text[tag->count++] = character;
    tag->text[tag->count] = 0;
    return true;
}

// Two values of a range are its start and its end. Of any other tag's, the first counts.
static void take_values(tag_text *tag, tag_kind kind) {
    const size_t length = strlen(tag->text);
    const char *second = tag->text + length + (length < tag->count);
    if (*second && kind == TAG_RANGE)
        tag->text[length] = ',';
    else if (*second && kind <= TAG_MODE)
        tag->tags->has_unknown_loop |= strcmp(tag->text, second) != 0;
    take_value(tag->tags, &tag->name, tag->text);
}

void bell_tag_end(tag_text *tag) {
    if (!tag->has_name)
        bell_tag_add(tag, 0);
    const tag_kind kind = kind_of(&tag->name);
    if (kind >= TAG_COMMENT)
        take_pairs(tag, tag->count);
    // A comment may well be headed "Loop info".
    if (kind < TAG_COMMENT || !tag->is_comment || !bell_tags_have_loop(tag->tags))
        take_values(tag, kind);
}

void bell_tag_take_marker(tag_values *tags, const bell_marker *marker, uint32_t length) {
    const plain_name name = plain(marker->label, NULL);
    const tag_kind kind = kind_of(&name);
    const bool is_start = kind == TAG_START || kind == TAG_RANGE || (length && starts_with_loop(name.text));
    if (is_start && !tags->loop_start.is_given) {
        tags->loop_start = (tag_time){(double)marker->frame, true, false};
        tags->loop_length.number = length;
    } else if (kind == TAG_END && !tags->loop_end.is_given) {
        tags->loop_end = (tag_time){(double)marker->frame, true, false};
    }
}

static uint32_t frames_of(tag_time time, uint32_t rate) {
    const double frames = time.is_seconds ? time.number * rate + 0.5 : time.number;
    return frames < UINT32_MAX ? (uint32_t)frames : UINT32_MAX;
}

bell_loop bell_tags_loop(const tag_values *tags, uint32_t rate) {
    const uint32_t start = frames_of(tags->loop_start, rate), length = frames_of(tags->loop_length, rate);
    const uint64_t end = length ? (uint64_t)start + length : frames_of(tags->loop_end, rate);
    return (bell_loop){start, end && end < UINT32_MAX ? (uint32_t)end : UINT32_MAX, tags->loop_mode};
}
