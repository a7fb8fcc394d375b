// Chooses the voices that are heard.
#ifndef BELL_CONTROL_RANKING_RANK_H
#define BELL_CONTROL_RANKING_RANK_H

#include "control/voices/placement.h"

/// Gives slots to the best voices within the budget, and withdraws the others. The cost is linear in the
/// number of voices, and small for each that is virtual.
bell_result bell_rank_voices(bell_engine *engine);

#endif
