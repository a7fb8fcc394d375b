// Counts what one thread does. A Windows program reaches the system and the C library only through its table
// of imports, so each function there gets a stub in front that counts the thread's calls.
#include "proof/watch.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    MAX_IMPORTS = 1024
};

typedef struct import_stub {
    char code[32];
    uint64_t thread_id;
    void *function;
    unsigned call_count;
    void **entry;
    const char *name;
} import_stub;

// Each stub's code, which finds its fields by their distance. A thread's id is at gs:0x48.
extern const char stub_code[32];
__asm__(".text\n"
        "stub_code:\n"
        "    mov %gs:0x48, %rax\n"
        "    cmp stub_code + 32(%rip), %rax\n"
        "    jne 1f\n"
        "    incl stub_code + 48(%rip)\n"
        "1:  jmp *stub_code + 40(%rip)\n"
        "    .org stub_code + 32\n");

static bool has_any(const char *name, const char *const *parts) {
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts;
}

#define HAS_ANY(name, ...) has_any(name, (const char *[]){__VA_ARGS__, NULL})

// Windows reads this clock without entering the kernel, as Linux does its own.
static bool only_computes(const char *name) {
    return HAS_ANY(name, "memcpy", "memmove", "memset", "memcmp", "strlen", "bsearch", "QueryPerformance");
}

static void add_calls(watch_counts *counts, const import_stub *stub) {
    if (!stub->call_count)
        return;
    printf("The thread called %s %u times.\n", stub->name, stub->call_count);
    if (HAS_ANY(stub->name, "alloc", "Alloc", "free", "Free", "strdup"))
        counts->allocation_count += stub->call_count;
    else if (HAS_ANY(stub->name, "Lock", "CriticalSection", "ConditionVariable"))
        counts->lock_count += stub->call_count;
    else
        counts->system_call_count += stub->call_count;
}

// Some imports are variables.
static bool is_code(const void *address) {
    MEMORY_BASIC_INFORMATION page;
    return VirtualQuery(address, &page, sizeof page) &&
           page.Protect &
               (PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY);
}

static void point_at(void **entry, void *function) {
    DWORD before;
    if (!VirtualProtect((void *)entry, sizeof *entry, PAGE_READWRITE, &before))
        abort();
    *entry = function;
    VirtualProtect((void *)entry, sizeof *entry, before, &before);
}

// Returns the end of the stubs.
static import_stub *make_stubs(import_stub *first) {
    char *program = (char *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    const IMAGE_IMPORT_DESCRIPTOR *library =
        (void *)(program +
                 headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    import_stub *next = first;
    for (; library->Name; library++) {
        const ULONGLONG *lookup = (void *)(program + library->OriginalFirstThunk);
        for (void **entry = (void **)(program + library->FirstThunk); *lookup; lookup++, entry++) {
            const char *name = IMAGE_SNAP_BY_ORDINAL(*lookup)
                                   ? program + library->Name
                                   : (const char *)((IMAGE_IMPORT_BY_NAME *)(program + *lookup))->Name;
            if (only_computes(name) || !is_code(*entry))
                continue;
            if (next == first + MAX_IMPORTS)
                abort();
            *next = (import_stub){.function = *entry, .entry = entry, .name = name};
            memcpy(next++->code, stub_code, sizeof stub_code);
        }
    }
    return next;
}

static void count_calls_of(uint64_t thread_id, import_stub *first, const import_stub *end) {
    for (import_stub *stub = first; stub < end; stub++)
        stub->thread_id = thread_id;
}

void watch_run(void *(*work)(void *user), void *user, watch_counts *counts) {
    // They are never freed, since another thread may be in one.
    import_stub *first = VirtualAlloc(NULL, MAX_IMPORTS * sizeof *first, MEM_COMMIT, PAGE_EXECUTE_READWRITE);
    if (!first)
        abort();
    const import_stub *end = make_stubs(first);
    for (import_stub *stub = first; stub < end; stub++)
        point_at(stub->entry, stub->code);
    count_calls_of(GetCurrentThreadId(), first, end);
    work(user);
    count_calls_of(0, first, end);
    for (const import_stub *stub = first; stub < end; stub++) {
        point_at(stub->entry, stub->function);
        add_calls(counts, stub);
    }
    pthread_exit(NULL);
    abort();
}
