// Goes before each whole program of the manual, and turns its engine and its waits over to offline.c.
#ifndef BELL_TESTS_MANUAL_OFFLINE_H
#define BELL_TESTS_MANUAL_OFFLINE_H

#define bell_open manual_open
#define bell_update manual_update
#define nanosleep manual_sleep

#endif
