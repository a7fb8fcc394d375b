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
    TAG_COMMENT,
    TAG_MASK,
    TAG_GAPLESS,
    TAG_OTHER,
} tag_kind;

/// A name without its letter case, spaces and punctuation.
typedef struct plain_name {
    char text[40];
} plain_name;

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
    for (size_t count = 0; name != end && *name && count + 1 < sizeof made.text; name++)
        if (is_letter(*name) || is_digit(*name))
            made.text[count++] = upper(*name);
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
                                    " COMMENT DESCRIPTION,"
                                    "WAVEFORMATEXTENSIBLECHANNELMASK,"
                                    "ITUNSMPB,");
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

// `text` starts with "loop". Prose may too, so after a space or before a colon only a known name counts.
static void take_pair(tag_values *tags, const char *text) {
    const char *at = text;
    bool may_be_prose = false;
    for (; is_letter(*at) || *at == '_' || *at == '-' || *at == ' '; at++)
        may_be_prose |= *at == ' ';
    const plain_name name = plain(text, at);
    if (kind_of(&name) < TAG_RANGE ? *at != '=' && *at != ':' : *at != '=' || may_be_prose)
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

void bell_tag_take(tag_values *tags, const char *name, const char *value) {
    const plain_name known = plain(name, NULL);
    if (kind_of(&known) != TAG_COMMENT) {
        take_value(tags, &known, value);
        return;
    }
    for (const char *at = value; *at; at++)
        if (starts_with_loop(at))
            take_pair(tags, at);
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
