// The HDF5 inside SOFA files.
#include "fuzz/fuzz.h"

#include "asset/hrtf/hdf5.h"
#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t byte_count) {
    static const char *const names[] = {"Data.IR", "SourcePosition", "Absent"};
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    hdf5_file file;
    bell_error error;
    if (!fuzz_succeeds(bell_hdf5_open(&file, bytes, byte_count, &error), &error))
        return 0;
    bell_hdf5_attribute(&file, file.root, "DataType");
    for (size_t i = 0; i < BELL_COUNT_OF(names); i++) {
        const uint64_t object = bell_hdf5_find(&file, names[i]);
        bell_hdf5_attribute(&file, object, "Type");
        const hdf5_array array = bell_hdf5_read_array(&file, object, &allocator);
        REQUIRE(!fuzz_succeeds(file.result, &error) || !array.count == !array.values);
        bell_free(&allocator, array.values);
    }
    return 0;
}
