// wasi-libc's snprintf and strtod complain on stderr if they meet a long double, which the engine never gives
// them. These take the place of that, which would import the system's files.

// NOLINTBEGIN(bugprone-reserved-identifier): libc and the linker's --wrap choose these names
const char __stderr_FILE = 0;

int __wrap_fputs(const char *text, void *file);

int __wrap_fputs(const char *text, void *file) {
    (void)text, (void)file;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)
