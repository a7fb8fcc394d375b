// Links, renames and copies, the length of a file, and the current folder. Each fails the test if it cannot.
#ifndef TEST_SUPPORT_FILE_NAMES_H
#define TEST_SUPPORT_FILE_NAMES_H

#include "support/temp_folder.h"

/// Ends the test as skipped on a Windows that makes none: under Wine, or without Developer Mode.
void symbolic_link_make(const char *target, const char *path, bool is_folder);

void hard_link_make(const char *target, const char *path);

/// For a folder too.
void file_rename(const char *path, const char *new_path);

/// What it adds is zeros, which take no room on most disks.
void file_resize(const char *path, uint64_t byte_count);

void file_copy(const char *from, const char *to);

/// `to` must not exist.
void folder_copy(const char *from, const char *to);

/// Makes it the current folder.
void folder_enter(const char *path);

#endif
