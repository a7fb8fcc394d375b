// usage.h on POSIX, which counts the pages that are touched for the first time.
#include "support/usage.h"

#include <sys/resource.h>

double usage_mark(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 4096.0 * (double)usage.ru_minflt;
}

double usage_bytes_since(double mark) {
    return usage_mark() - mark;
}

bool usage_cap(size_t byte_count, unsigned seconds) {
    return setrlimit(RLIMIT_DATA, &(struct rlimit){byte_count, byte_count}) == 0 &&
           setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds}) == 0;
}
