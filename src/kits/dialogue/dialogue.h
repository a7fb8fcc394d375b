// The dialogue kit's state: lines in their languages, and queues of speeches.
//
// The game's calls only add speeches and retire them. Starting one, firing its events and freeing it are the
// update's work, so a handler may make any call.
#ifndef BELL_KITS_DIALOGUE_DIALOGUE_H
#define BELL_KITS_DIALOGUE_DIALOGUE_H

#include "base/pool.h"
#include "kits/common/name_map.h"

#include <bellcote/bellcote.h>

/// A language's name, held by value. It is empty for none.
typedef struct language_name {
    char text[BELL_MAX_LANGUAGE_BYTES + 1];
} language_name;

/// A line or a translation. Its markers and strings follow it.
typedef struct line_record {
    uint32_t reference_count; ///< Its map's, and one for each use by a speech.
    const char *name;
    bell_line_options options;
    bell_timed_marker markers[];
} line_record;

/// The translations into one language.
typedef struct language_record {
    language_name name;
    name_map lines;
} language_record;

/// Where a line's sound may come from.
typedef struct recording {
    line_record *source;  ///< It has the `file` or the `sound`. NULL if there is no such recording.
    line_record *markers; ///< It has the markers. May be NULL.
    language_name language;
} recording;

/// The recordings of a line, in the order in which they are tried.
enum {
    RECORDING_IN_LANGUAGE,
    RECORDING_IN_FALLBACK,
    RECORDING_COUNT
};

/// The records that have a line's `text` and its `speaker`. Either may be NULL.
typedef struct subtitle {
    line_record *text, *speaker;
} subtitle;

typedef enum speech_state {
    SPEECH_WAITING,
    SPEECH_OPENING, ///< It has its turn, and its file is being opened.
    SPEECH_STARTED,
} speech_state;

typedef struct speech_record {
    bell_speech handle;
    struct speech_record *next;
    struct dialogue_queue *queue;
    speech_state state;
    bell_say_options options; ///< With the line's own merged in.
    bell_profile profile;     ///< For `options` to point to.

    uint64_t tick;      ///< Of its bus's clock, at the last update.
    bool has_tick;      ///< An update has seen it.
    bool is_paused;     ///< Its bus was at the last update, or the engine was locked.
    double age_seconds; ///< On that clock: how long it has been in its state.

    uint32_t attempt; ///< Which of its recordings is being tried.
    language_name language;
    bell_clip clip; ///< Its hold on the recording's file.
    bell_voice voice;
    subtitle shown;
    double seconds; ///< How long it lasts.
    bool is_timed;  ///< Its voice is missing or has failed, so it ends when its age reaches `seconds`.

    bool is_retired; ///< It has left its queue, and its last event has yet to fire.
    bell_line_end end;
    bell_drop drop;
    bell_error error;
    char line[];
} speech_record;

typedef struct dialogue_queue {
    struct dialogue_queue *next;
    speech_record *first;  ///< Only this one can be past waiting.
    uint32_t speech_count; ///< With those that are retired. At 0 the queue goes, once its gap is over.
    bell_bus gap_bus;      ///< That of the last line to finish.
    uint64_t gap_end_tick;
    char name[];
} dialogue_queue;

typedef struct dialogue_kit {
    bell_engine *engine;
    uint32_t rate;
    bell_dialogue_options options; ///< Its pointers lead to the next four.
    language_name first_language, fallback;
    char bus[MAX_NAME_BYTES + 1];
    bell_profile profile;
    language_name chosen_language, subtitle_language;

    name_map lines, languages;
    handle_pool speeches;
    dialogue_queue *queues;
    speech_record *retired, **retired_end;
} dialogue_kit;

// dialogue.c

/// Gives the engine's kit, and makes it on first use.
bell_result bell_dialogue_attach(bell_engine *engine, dialogue_kit **kit);

/// The engine's kit, or NULL.
dialogue_kit *bell_dialogue_find(const bell_engine *engine);

/// Checks a language's name, which may be NULL, and copies it.
bell_result bell_language_read(bell_engine *engine, const char *given, language_name *name);

/// The language of the speech.
const language_name *bell_dialogue_language(const dialogue_kit *kit);

/// Copies a checked profile, which may be older and smaller. Returns `copy`, or NULL for NULL.
const bell_profile *bell_dialogue_copy_profile(bell_profile *copy, const bell_profile *given);

// lines.c

/// Takes a reference, or gives one up. NULL is allowed.
line_record *bell_line_share(line_record *line);
void bell_line_drop(const dialogue_kit *kit, line_record *line);

/// A line's own options, or the defaults if it has only translations. Fails if it has neither.
bell_result bell_line_resolve(dialogue_kit *kit, const char *name, bell_line_options *options);

subtitle bell_line_subtitle(const dialogue_kit *kit, const char *name);

/// One of a line's recordings, for a game that is in `language`.
recording bell_line_recording(const dialogue_kit *kit, const char *name, const language_name *language,
                              uint32_t attempt);

/// Makes a clip of a recording's file, with its markers, and opens nothing.
bell_result bell_recording_load(const dialogue_kit *kit, const recording *take, bell_clip *clip);

void bell_lines_close(dialogue_kit *kit);

// queues.c

/// Takes a speech out of its queue, and stops its voice at `frame`. The next update tells the game.
void bell_speech_retire(dialogue_kit *kit, speech_record *speech, bell_line_end end, uint64_t frame);

/// Gives up a speech's hold on its clip, if it has one.
void bell_speech_release_clip(const dialogue_kit *kit, speech_record *speech);

void bell_speech_free(dialogue_kit *kit, speech_record *speech);

/// Has the lines whose files are being opened look for them again.
void bell_queues_reopen(dialogue_kit *kit);

void bell_queues_close(dialogue_kit *kit);

// update.c

/// The handlers of BELL_EVENT_UPDATE and BELL_EVENT_VOICE_ENDED.
bell_event_handler bell_dialogue_on_update, bell_dialogue_on_voice_ended;

#endif
