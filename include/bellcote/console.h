// Commands for a game's developer console.
#ifndef BELLCOTE_CONSOLE_H
#define BELLCOTE_CONSOLE_H

#include <bellcote/base.h>

/// Room for any answer.
#define BELL_CONSOLE_ANSWER_BYTES 1536

/// Runs one line, and writes the answer, or on failure the error's message, as text that is cut to fit
/// `capacity` bytes. A name with spaces goes in double quotes. The commands are:
///
///     audio_voices [N|inf]                                     Shows the counts, or sets the budget first.
///     audio_reverb BUS [wet|off] [decay] [preDelay] [damping]  Shows, changes or removes a bus's reverb.
///     audio_why NAME                                           Explains a cue's last play, or a key's voice.
///
/// Any other first word fails with BELL_ERROR_NOT_FOUND. `answer` may be NULL if `capacity` is 0.
BELL_API bell_result bell_console_run(bell_engine *engine, const char *line, char *answer, size_t capacity);

#endif
