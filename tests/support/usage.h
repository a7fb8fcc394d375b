// How much memory and processor time this process takes.
#ifndef TEST_SUPPORT_USAGE_H
#define TEST_SUPPORT_USAGE_H

#include <stdbool.h>
#include <stddef.h>

/// A point to measure from.
double usage_mark(void);

/// No fewer than the bytes of new memory that the process has held at once since then.
double usage_bytes_since(double mark);

/// From now on memory past the first cap is refused, and time past the second ends the process. Returns
/// false if the system will not see to that.
bool usage_cap(size_t byte_count, unsigned seconds);

#endif
