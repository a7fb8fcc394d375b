// Stands in for libmpg123, and loads it at the first call. So a game starts without that file, and only its
// MP3 files fail. It has the functions that the engine and libopenmpt call.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr

#include <limits.h>
#include <mpg123.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32

#include <windows.h>

// The folder of the module that has this code comes first, since a plug-in's is not the program's.
static void *open_library(void) {
    static const wchar_t name[] = L"" LIBRARY_FILE;
    wchar_t path[4096];
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       name, &self);
    HMODULE library = NULL;
    if (GetModuleFileNameW(self, path, ARRAYSIZE(path) - ARRAYSIZE(name)) && wcsrchr(path, L'\\')) {
        memcpy(wcsrchr(path, L'\\') + 1, name, sizeof name);
        library = LoadLibraryW(path);
    }
    return library ? library : LoadLibraryW(name);
}

static void *find_in(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}

#else

#include <dlfcn.h>

// The folder of the module that has this code comes first, and then wherever the system looks.
static void *open_library(void) {
    static const char name[] = LIBRARY_FILE;
    Dl_info self;
    const char *slash = dladdr(name, &self) ? strrchr(self.dli_fname, '/') : NULL;
    // glibc knows that folder even if a link or the PATH started the program, or it has changed its folder.
    void *library = dlopen("$ORIGIN/" LIBRARY_FILE, RTLD_NOW);
    if (!library && slash) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", (int)(slash - self.dli_fname), self.dli_fname, name);
        library = dlopen(path, RTLD_NOW);
    }
    return library ? library : dlopen(name, RTLD_NOW);
}

static void *find_in(void *library, const char *name) {
    return dlsym(library, name);
}

#endif

static mpg123_handle *refuse(int *error) {
    if (error)
        *error = MPG123_MISSING_FEATURE;
    return NULL;
}

#define ABSENT                                                                                               \
    LIBRARY_FILE " did not load. Put it in the same folder as Bellcote's library, or as the program"

// For each: its type, name, parameters and arguments, and what it returns without the library.
// clang-format off
#define FUNCTIONS(X) \
    X(int, mpg123_init, (void), (), MPG123_ERR) \
    X(void, mpg123_exit, (void), (), (void)0) \
    X(mpg123_handle *, mpg123_new, (const char *decoder, int *error), (decoder, error), refuse(error)) \
    X(void, mpg123_delete, (mpg123_handle *h), (h), (void)0) \
    X(const char *, mpg123_plain_strerror, (int error), (error), ABSENT) \
    X(const char *, mpg123_strerror, (mpg123_handle *h), (h), ABSENT) \
    X(int, mpg123_param, (mpg123_handle *h, int type, long value, double real), \
      (h, type, value, real), MPG123_ERR) \
    X(int, mpg123_format_none, (mpg123_handle *h), (h), MPG123_ERR) \
    X(int, mpg123_format, (mpg123_handle *h, long rate, int channels, int encodings), \
      (h, rate, channels, encodings), MPG123_ERR) \
    X(int, mpg123_open_feed, (mpg123_handle *h), (h), MPG123_ERR) \
    X(int, mpg123_feed, (mpg123_handle *h, const unsigned char *in, size_t size), (h, in, size), MPG123_ERR) \
    X(int, mpg123_decode_frame, (mpg123_handle *h, off_t *number, unsigned char **audio, size_t *size), \
      (h, number, audio, size), MPG123_ERR) \
    X(int, mpg123_replace_reader_handle, \
      (mpg123_handle *h, mpg123_ssize_t (*read)(void *, void *, size_t), off_t (*seek)(void *, off_t, int), \
       void (*clean)(void *)), \
      (h, read, seek, clean), MPG123_ERR) \
    X(int, mpg123_open_handle, (mpg123_handle *h, void *file), (h, file), MPG123_ERR) \
    X(int, mpg123_scan, (mpg123_handle *h), (h), MPG123_ERR) \
    X(int, mpg123_getformat, (mpg123_handle *h, long *rate, int *channels, int *encoding), \
      (h, rate, channels, encoding), MPG123_ERR) \
    X(int, mpg123_info, (mpg123_handle *h, struct mpg123_frameinfo *info), (h, info), MPG123_ERR) \
    X(off_t, mpg123_length, (mpg123_handle *h), (h), MPG123_ERR) \
    X(size_t, mpg123_outblock, (mpg123_handle *h), (h), 0) \
    X(int, mpg123_read, (mpg123_handle *h, void *out, size_t size, size_t *done), (h, out, size, done), MPG123_ERR) \
    X(int, mpg123_id3, (mpg123_handle *h, mpg123_id3v1 **v1, mpg123_id3v2 **v2), (h, v1, v2), MPG123_ERR)
// clang-format on

// The header renames some functions, so a name is expanded before it becomes text.
#define TEXT_OF(name) #name
#define NAME(type, name, parameters, arguments, otherwise) TEXT_OF(name),

// A replacement that lacks a function is refused whole, or it would decode to silence. Two threads may both
// open the library, and then get the same handle.
static void *find(const char *name) {
    static const char *const names[] = {FUNCTIONS(NAME)};
    static void *_Atomic whole_library;
    if (!whole_library) {
        void *library = open_library();
        for (size_t i = 0; i < sizeof names / sizeof *names; i++)
            if (!library || !find_in(library, names[i]))
                return NULL;
        whole_library = library;
    }
    return find_in(whole_library, name);
}

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define FORWARD(type, name, parameters, arguments, otherwise)                                                \
    type name parameters {                                                                                   \
        static __typeof__(name) *_Atomic function;                                                           \
        if (!function)                                                                                       \
            function = (__typeof__(name) *)find(TEXT_OF(name));                                              \
        return function ? function arguments : otherwise;                                                    \
    }

FUNCTIONS(FORWARD)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
