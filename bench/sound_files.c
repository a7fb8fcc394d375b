// Lists a folder's sounds, or writes some.
#include "sound_files.h"

#include "wav.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NOISE_RATE = 44100,
    LONGEST_FRAMES = 70000 ///< So 291 files have as many samples as Wesnoth's 291.
};

static void add_path(sound_files *files, const char *path) {
    char **paths = realloc((void *)files->paths, (files->count + 1) * sizeof *paths), *copy = strdup(path);
    if (!paths || !copy)
        fail("out of memory");
    paths[files->count++] = copy;
    files->paths = paths;
}

static bool is_sound(const char *name) {
    static const char *const endings[] = {".wav", ".aiff", ".ogg", ".opus", ".flac", ".mp3"};
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < sizeof endings / sizeof *endings; i++)
        if (strcmp(ending, endings[i]) == 0)
            return true;
    return false;
}

// A folder that cannot be read has no sounds.
static void add_folder(sound_files *files, const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char path[PATH_MAX];
        if (entry->d_name[0] == '.' ||
            snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) >= PATH_MAX)
            continue;
        (is_sound(entry->d_name) ? add_path : add_folder)(files, path);
    }
    closedir(entries);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static sound_files list_folder(const char *folder) {
    sound_files files = {0};
    char path[PATH_MAX];
    if (!realpath(folder, path))
        fail("cannot read %s", folder);
    add_folder(&files, path);
    if (!files.count)
        fail("%s has no sounds", folder);
    qsort((void *)files.paths, files.count, sizeof *files.paths, by_name);
    return files;
}

sound_files find_sound_files(const bench_settings *settings, uint32_t count) {
    if (settings->sound_folder)
        return list_folder(settings->sound_folder);
    sound_files files = {.are_temporary = true};
    for (uint32_t i = 1; i <= count; i++) {
        char path[] = "/tmp/bellcote-bench-XXXXXX";
        write_noise(path, NOISE_RATE, LONGEST_FRAMES * i / count);
        add_path(&files, path);
    }
    return files;
}

void free_sound_files(sound_files *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (files->are_temporary)
            unlink(files->paths[i]);
        free(files->paths[i]);
    }
    free((void *)files->paths);
}
