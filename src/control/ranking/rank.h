// Voice virtualization: chooses which voices are real (mixed) and which only keep time.
//
// Each update ranks the voices by priority and then by loudness. Real voices and changed ones are scored
// exactly. The other virtual ones are first filtered by cheap upper bounds, a whole page at a time where its
// summary allows.
#ifndef BELL_CONTROL_RANKING_RANK_H
#define BELL_CONTROL_RANKING_RANK_H

#include "control/voices/placement.h"

/// Gives slots to the best voices within the budget, and fades the others out to virtual. The cost is linear
/// in the number of voices, and small for each that is virtual.
bell_result bell_rank_voices(bell_engine *engine);

#endif
