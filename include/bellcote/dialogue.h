// Dialogue: spoken lines with subtitles, which take turns in queues, in a language that can change.
//
//     bell_set_language(engine, "fr");
//     bell_say(engine, "halt", NULL, NULL);
//
// A line is a recording and its subtitle, under a name. Declaring one opens no file. A speech is one saying
// of a line: it waits in its queue, and then plays as a voice. BELL_EVENT_LINE_STARTED and
// BELL_EVENT_LINE_ENDED say when to show and hide its subtitle. Between them, BELL_EVENT_MARKER gives its lip
// cues.
//
// # Queues
//
// A queue is a name, made on first use, that plays one line at a time. Give each speaker a queue if they may
// talk over each other. A higher priority goes first, and equals go in the order in which they were said.
// Lines start, and their events fire, inside bell_update.
//
// A line keeps the time of its bus. While that is paused, or the engine is locked, the line does not start
// and does not expire.
//
// # Languages
//
// "{language}" in a line's `file` stands for the language's name, so each can have a folder. A translation is
// a line that is declared again with a `language`, so each can have a bank. A line takes the first that there
// is of these:
//
// | Its subtitle | Its recording |
// |---|---|
// | The translation's, in the subtitle language | The translation's, or else the language's file |
// | The fallback's translation's | If that is missing or fails to open: the fallback's translation's |
// | Its own | Its own, with the fallback as "{language}" |
//
// All of this is looked up when its turn comes. So after a change of language, or a reload of a bank, the
// line that is playing finishes as it was, and those that wait are said in the new way.
//
// # Files
//
// A line's file is streamed, and is opened on a loading thread when its turn comes. With BELL_OUTPUT_OFFLINE
// the update waits for it, so that a render repeats. A file that takes 5 s to open has failed.
//
// A line with no recording that works still starts, with no voice, and lasts long enough to read its
// subtitle: a second, and one more for every 15 characters. Its events have the `error`.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_DIALOGUE_H
#define BELLCOTE_DIALOGUE_H

#include <bellcote/bank.h>
#include <bellcote/clip.h>
#include <bellcote/event.h>

/// The queue of a line that names none.
#define BELL_DIALOGUE_QUEUE "dialogue"

/// The most lines that can be waiting or playing at once, in all queues.
#define BELL_MAX_SPEECHES 4096

/// The most bytes in a language's name.
#define BELL_MAX_LANGUAGE_BYTES 63

/// What holds for all dialogue. The strings and the profile are copied.
typedef struct bell_dialogue_options {
    uint32_t size;
    int32_t voice_priority; ///< Of the lines' voices, so that other sounds go virtual before speech does.
    const char *language;   ///< The language until the game sets one. By default it is the fallback.
    const char *fallback;   ///< The language of whatever another lacks.
    const char *bus;        ///< The name of the bus for lines that name none. By default "voice".
    const bell_profile *profile; ///< For lines in the world. NULL for the engine's default profile.
    float gap_seconds;           ///< The silence after a line, before the next of its queue.
    float fade_seconds;          ///< The fade of a line that is interrupted or stopped.
} bell_dialogue_options;

/// A line, or its translation. Every field is optional. The strings and the markers are copied.
typedef struct bell_line_options {
    uint32_t size;
    uint32_t marker_count;
    /// Makes this the line's translation into that language. It may have a `file` or `sound`, `markers`,
    /// `storage`, `text` and `speaker`, and the rest is the line's own.
    const char *language;
    const char *file;  ///< The recording, in which "{language}" stands for the language's name.
    const char *sound; ///< In place of a file: the name of a cue, or else of a clip.
    const bell_timed_marker *markers; ///< Are added to those in the file.
    const char *text;                 ///< The subtitle.
    const char *speaker;              ///< Who says it, for the subtitle.
    const char *queue;                ///< Where it takes its turn. By default "dialogue".
    const char *bus;                  ///< The name of its bus. By default the dialogue's.
    int32_t priority;                 ///< Higher ones go first in the queue.
    /// When it is said, it cuts off the line that is playing and takes its place, unless that or one that
    /// waits has a higher priority.
    bell_bool interrupt;
    /// How long it may wait for its turn before it is dropped. With 0 it is said at once or never. By default
    /// it waits for ever.
    float expiry_seconds;
    float gain; ///< A linear factor.
    /// How its `file` is held while it is said. It is streamed unless this is BELL_STORAGE_ENCODED.
    bell_storage storage;
    uint32_t reserved; ///< Must be 0.
} bell_line_options;

/// How a line is said this time.
typedef struct bell_say_options {
    uint32_t size;
    int32_t priority;            ///< Is added to the line's.
    const char *queue;           ///< In place of the line's.
    const bell_profile *profile; ///< Copied. In place of the dialogue's.
    bell_bus bus;                ///< In place of the line's.
    uint64_t user_data;          ///< Comes back in its events, and in those of its voice.
    /// The earliest frame for its voice to start on, as in bell_play_options. It holds its queue meanwhile.
    uint64_t start_frame;
    bell_bool interrupt;    ///< It interrupts, even if the line does not.
    float expiry_seconds;   ///< In place of the line's.
    float gain;             ///< Times the line's.
    bell_bool has_position; ///< It is in the world.
    bell_vec3 position;     ///< Where the speaker is. Needs `has_position`.
    uint32_t reserved;      ///< Must be 0.
} bell_say_options;

/// A line as it would be shown now. The strings last until a line is declared or removed.
typedef struct bell_line_info {
    uint32_t size;
    uint32_t reserved;
    const char *text;    ///< Its subtitle, or NULL.
    const char *speaker; ///< Who says it, or NULL.
} bell_line_info;

/// What a queue is doing. The strings last until the next update.
typedef struct bell_queue_info {
    uint32_t size;
    uint32_t waiting_count; ///< The lines that have yet to start.
    bell_speech speech;     ///< The one that has started and not ended, or a null handle.
    bell_voice voice;       ///< Its voice, if it has one.
    const char *line;       ///< Its line's name, or NULL.
    const char *text;       ///< The subtitle with which it started, or NULL.
} bell_queue_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_dialogue_defaults.
BELL_API void bell_dialogue_options_init(bell_dialogue_options *options, size_t size);

/// Fills `size` bytes of options with the defaults. Call it through bell_line_defaults.
BELL_API void bell_line_options_init(bell_line_options *options, size_t size);

/// Fills `size` bytes of options with the defaults. Call it through bell_say_defaults.
BELL_API void bell_say_options_init(bell_say_options *options, size_t size);

/// The default options.
static inline bell_dialogue_options bell_dialogue_defaults(void) {
    bell_dialogue_options options;
    bell_dialogue_options_init(&options, sizeof options);
    return options;
}

/// The default line, which has no recording and no subtitle.
static inline bell_line_options bell_line_defaults(void) {
    bell_line_options options;
    bell_line_options_init(&options, sizeof options);
    return options;
}

/// The default options.
static inline bell_say_options bell_say_defaults(void) {
    bell_say_options options;
    bell_say_options_init(&options, sizeof options);
    return options;
}

/// Replaces the dialogue's settings. A language that the game has set stays.
BELL_API bell_result bell_dialogue_declare(bell_engine *engine, const bell_dialogue_options *options);

/// Sets the language, or with NULL returns to that of the dialogue's settings. A name has only letters,
/// digits, "-" and "_", such as "pt-BR", so it cannot lead out of a folder. Its letter case counts.
BELL_API bell_result bell_set_language(bell_engine *engine, const char *language);

/// Gives the subtitles a language of their own, or with NULL lets them follow the speech.
BELL_API bell_result bell_set_subtitle_language(bell_engine *engine, const char *language);

/// The language of the speech, or NULL if none has been named. It lasts until it is changed.
BELL_API const char *bell_get_language(const bell_engine *engine);

/// Declares a line or a translation, in place of any that has the same name and language. A translation needs
/// no line of its own: the defaults then stand in.
BELL_API bell_result bell_line_declare(bell_engine *engine, const char *name,
                                       const bell_line_options *options);

/// Removes a line, or with a `language` its translation. Where it is playing, it plays on.
BELL_API bell_result bell_line_remove(bell_engine *engine, const char *name, const char *language);

/// Whether a line is declared, or with a `language` its translation. It leaves bell_last_error alone.
BELL_API bool bell_line_exists(const bell_engine *engine, const char *name, const char *language);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_line_get_info(bell_engine *engine, const char *name, bell_line_info *info);

/// Opens the file of every line, in the language, the fallback and each language that has a translation. It
/// blocks, and is for tools such as `bellcote check`.
///
/// `on_problem`, which may be NULL, hears of each file that is missing or damaged. One that the fallback
/// stands in for is a warning. It fails with the first of the others.
BELL_API bell_result bell_lines_check(bell_engine *engine, bell_problem_handler *on_problem, void *user);

/// Puts a line in its queue. `speech` may be NULL. Either BELL_EVENT_LINE_STARTED and BELL_EVENT_LINE_ENDED
/// follow, or BELL_EVENT_LINE_DROPPED, unless the engine closes first.
BELL_API bell_result bell_say(bell_engine *engine, const char *line, const bell_say_options *options,
                              bell_speech *speech);

/// True while it waits or plays.
BELL_API bool bell_speech_is_alive(const bell_engine *engine, bell_speech speech);

/// Moves the speaker of a line that waits or plays, and puts it in the world.
BELL_API bell_result bell_speech_set_position(bell_engine *engine, bell_speech speech, bell_vec3 position);

/// Fades a line out, or takes it out of its queue. The next one follows, so this is how a player skips.
BELL_API bell_result bell_speech_stop(bell_engine *engine, bell_speech speech);

/// Stops every line that waits or plays in a queue, or with NULL in all of them.
BELL_API bell_result bell_dialogue_stop(bell_engine *engine, const char *queue);

/// Fills `info`, whose size the caller has set, for a queue or with NULL for BELL_DIALOGUE_QUEUE. One that
/// has never been used is empty.
BELL_API bell_result bell_dialogue_get_info(bell_engine *engine, const char *queue, bell_queue_info *info);

#endif
