// Comes before each of libopenmpt's files under WASI, which the library does not know to have no threads.
#include "mpt/base/detect_quirks.hpp"

#undef MPT_PLATFORM_MULTITHREADED
#define MPT_PLATFORM_MULTITHREADED 0
