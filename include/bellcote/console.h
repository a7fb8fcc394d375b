// Commands for a game's developer console.
//
// Hand each line that the developer types to bell_console_run, and show its answer.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_CONSOLE_H
#define BELLCOTE_CONSOLE_H

#include <bellcote/base.h>

/// Room for any answer.
#define BELL_CONSOLE_ANSWER_BYTES 1536

/// Runs one line of up to 1023 bytes, and writes the answer, or on failure the error's message, as text that
/// is cut to fit `capacity` bytes. `answer` may be NULL if `capacity` is 0. A name with spaces goes in double
/// quotes. Numbers have a decimal point, in every locale. The commands are:
///
/// - `audio_voices [N|inf]` shows the counts, or sets the budget first: "budget 2, playing 3, audible 2,
///   virtual 1". `inf` is BELL_MAX_REAL_VOICES.
/// - `audio_list [BUS] [FIRST]` lists the voices, or those under a bus, a line each, with their positions
///   and loudness: "1: cue "engine", key "car", bus "sfx", real, 2.50 s, -12 dB". If they do not all fit, the
///   last line says which number to go on from.
/// - `audio_reverb BUS [wet|off] [decay] [preDelay] [damping]` shows, changes or removes a bus's reverb:
///   "sfx: wet 0.4, dry 1, decay 0.2, preDelay 0.02, damping 0.5". Values that are left out stay.
/// - `audio_why NAME` explains a cue's last play, or else a key's voice: "hit: muted_bus: the bus "sfx" is
///   muted".
/// - `audio_say LINE` says a line of dialogue, and shows its subtitle.
/// - `audio_language [NAME]` shows the dialogue's language, or sets it first: "language fr".
///
/// Any other first word fails with BELL_ERROR_NOT_FOUND.
BELL_API bell_result bell_console_run(bell_engine *engine, const char *line, char *answer, size_t capacity);

#endif
