// Bellcote, a game audio engine. This header includes all the others.
#ifndef BELLCOTE_BELLCOTE_H
#define BELLCOTE_BELLCOTE_H

#include <bellcote/bank.h>
#include <bellcote/base.h>
#include <bellcote/bus.h>
#include <bellcote/capture.h>
#include <bellcote/clip.h>
#include <bellcote/component.h>
#include <bellcote/console.h>
#include <bellcote/cue.h>
#include <bellcote/custom_decoder.h>
#include <bellcote/decoder.h>
#include <bellcote/device.h>
#include <bellcote/dial.h>
#include <bellcote/dialogue.h>
#include <bellcote/effect.h>
#include <bellcote/engine.h>
#include <bellcote/event.h>
#include <bellcote/footsteps.h>
#include <bellcote/http.h>
#include <bellcote/kit.h>
#include <bellcote/microphone.h>
#include <bellcote/music.h>
#include <bellcote/pack.h>
#include <bellcote/preload.h>
#include <bellcote/preset.h>
#include <bellcote/recipe.h>
#include <bellcote/region.h>
#include <bellcote/scene.h>
#include <bellcote/silence.h>
#include <bellcote/snapshot.h>
#include <bellcote/space.h>
#include <bellcote/stream.h>
#include <bellcote/take.h>
#include <bellcote/tap.h>
#include <bellcote/tree.h>
#include <bellcote/value.h>
#include <bellcote/voice.h>

#endif
