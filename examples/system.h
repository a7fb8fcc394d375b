// The two things that these examples need of the system, and that a game has its own ways to do.
#ifndef EXAMPLES_SYSTEM_H
#define EXAMPLES_SYSTEM_H

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#define wait_a_frame() Sleep(10)
// Bellcote's paths are UTF-8, and on Windows main's arguments are not.
static inline const char *get_path(char **argv) {
    static char path[4096];
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    return WideCharToMultiByte(CP_UTF8, 0, words[1], -1, path, sizeof path, NULL, NULL) ? path : argv[1];
}
#else
#include <time.h>
#define wait_a_frame() nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL)
#define get_path(argv) (argv)[1]
#endif

#endif
