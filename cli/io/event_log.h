// Prints an engine's markers, lines of dialogue and beats as they happen.
#ifndef BELL_CLI_IO_EVENT_LOG_H
#define BELL_CLI_IO_EVENT_LOG_H

#include <bellcote/base.h>

#include <stdio.h>

/// From now on, prints a line for each event: its time in seconds, its kind and what it says.
bool event_log_start(bell_engine *engine, FILE *stream, bell_error *error);

#endif
