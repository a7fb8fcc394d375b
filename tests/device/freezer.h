// Freezes a test's process, with all its threads, while the system's clock runs on.
#ifndef TEST_DEVICE_FREEZER_H
#define TEST_DEVICE_FREEZER_H

/// Longer than any time-out of a device, a capture or a closing engine.
#define FROZEN_SECONDS 3.5

/// Call it first in main. It returns in a child, and the parent stays to thaw that, and to exit as it does.
void freezer_start(void);

/// Returns after FROZEN_SECONDS. Any thread may call it.
void freeze_process(void);

#endif
