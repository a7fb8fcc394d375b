// What every fragment of C in the manual may assume. A page declares anything else in a `given` comment.
#ifndef BELL_TESTS_MANUAL_PRELUDE_H
#define BELL_TESTS_MANUAL_PRELUDE_H

#include <bellcote/bellcote.h>
#include <math.h>
#include <stdio.h>

extern bell_engine *engine;
extern bell_error error;
extern bell_clip clip;
extern bell_voice voice;

#endif
