// Buses: submixes in a tree under the master, whose volumes cascade.
#ifndef BELLCOTE_BUS_H
#define BELLCOTE_BUS_H

#include <bellcote/base.h>

// Every engine has these five, named "master", "sfx", "music", "ui" and "voice".
static const bell_bus bell_master_bus = {0x1000000};
static const bell_bus bell_sfx_bus = {0x1000001};
static const bell_bus bell_music_bus = {0x1000002};
static const bell_bus bell_ui_bus = {0x1000003};
static const bell_bus bell_voice_bus = {0x1000004};

/// Makes a bus that feeds `parent`. `bus` may be NULL.
BELL_API bell_result bell_bus_create(bell_engine *engine, const char *name, bell_bus parent, bell_bus *bus);

/// Looks a bus up. An unknown name fails with BELL_ERROR_NOT_FOUND and names the nearest one.
BELL_API bell_result bell_bus_find(bell_engine *engine, const char *name, bell_bus *bus);

/// Moves a bus's volume to `volume` over `seconds`, from wherever it is now.
BELL_API bell_result bell_bus_set_volume(bell_engine *engine, bell_bus bus, float volume, float seconds);

/// Silences a bus, or brings it back, over `seconds`. It keeps its volume, and its fades and voices run on.
BELL_API bell_result bell_bus_set_muted(bell_engine *engine, bell_bus bus, bool muted, float seconds);

#endif
