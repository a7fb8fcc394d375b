// Reads an HDF5 dataset of numbers as floats. It is stored whole, or in chunks that may be compressed.
#include "asset/hrtf/hdf5_cursor.h"

#if BELL_WITH_SOFA

#include "asset/io/byte_reader.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    MAX_COUNT = 1 << 28, // 1 GiB of floats.
    MAX_FILTERS = 3,
    MAX_LEVELS = 32,
    CHECKSUM_BYTES = 4,
};

enum {
    TYPE_INTEGER = 0,
    TYPE_FLOAT = 1,
};

enum {
    LAYOUT_COMPACT = 0,
    LAYOUT_CONTIGUOUS = 1,
    LAYOUT_CHUNKED = 2,
};

enum {
    FILTER_DEFLATE = 1,
    FILTER_SHUFFLE = 2,
    FILTER_CHECKSUM = 3,
};

typedef struct dataset {
    hdf5_file *file;
    bell_allocator allocator;
    hdf5_array array;
    uint32_t number_bytes;
    bool is_float, is_signed, big_endian;
    uint32_t filter_count, filters[MAX_FILTERS];
    uint32_t chunk_count, chunk_sizes[BELL_HDF5_MAX_RANK]; // The count is of a chunk's numbers.
    uint8_t *buffers[2];                                   // Filters go from one to the other.
    size_t buffer_bytes;
} dataset;

typedef struct chunk_bytes {
    const uint8_t *bytes;
    size_t count;
} chunk_bytes;

static float number_at(const dataset *self, const uint8_t *bytes) {
    const uint64_t bits = bell_number(bytes, self->number_bytes, self->big_endian);
    const uint32_t spare_bits = (64 - 8 * self->number_bytes) % 64, low_bits = (uint32_t)bits;
    if (!self->is_float)
        return self->is_signed ? (float)((int64_t)(bits << spare_bits) >> spare_bits) : (float)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &low_bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return self->number_bytes == sizeof narrow ? narrow : fabs(wide) <= FLT_MAX ? (float)wide : NAN;
}

static bool read_type(dataset *self, hdf5_cursor datatype) {
    const uint64_t header = bell_hdf5_number(&datatype, 4), type = header & 15;
    const uint64_t size = bell_hdf5_number(&datatype, 4);
    self->number_bytes = (uint32_t)size;
    self->is_float = type == TYPE_FLOAT;
    self->big_endian = header >> 8 & 1;
    self->is_signed = header >> 11 & 1;
    return (self->is_float ? size == 4 || size == 8 : type == TYPE_INTEGER && size >= 1 && size <= 8) ||
           bell_hdf5_refuse(self->file, "a variable that is not of plain numbers");
}

// Reads a size for each dimension, and returns their product. That counts as work, since it will be
// allocated.
static uint32_t read_sizes(dataset *self, hdf5_cursor *from, uint32_t size_bytes, uint32_t *sizes) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < self->array.rank; i++) {
        sizes[i] = (uint32_t)bell_min64(bell_hdf5_number(from, size_bytes), UINT32_MAX);
        count = bell_min64(count * sizes[i], UINT32_MAX);
    }
    const uint64_t work = count > MAX_COUNT ? UINT64_MAX : count * bell_max32(self->number_bytes / 2, 2);
    return bell_hdf5_spend(self->file, work) ? (uint32_t)count : 0;
}

static bool read_shape(dataset *self, hdf5_cursor dataspace) {
    const uint64_t version = bell_hdf5_number(&dataspace, 1), rank = bell_hdf5_number(&dataspace, 1);
    if (rank > BELL_HDF5_MAX_RANK)
        return bell_hdf5_refuse(self->file, "a variable of more than four dimensions");
    bell_hdf5_take(&dataspace, version == 1 ? 6 : 2);
    self->array.rank = (uint32_t)rank;
    self->array.count = read_sizes(self, &dataspace, self->file->length_bytes, self->array.sizes);
    return self->array.count > 0;
}

// Each filter has an id, flags and some values. Version 1 also gives it a name, and pads the values.
static void read_filters(dataset *self, hdf5_cursor pipeline) {
    const bool is_version_1 = bell_hdf5_number(&pipeline, 1) == 1;
    for (uint64_t left = bell_hdf5_number(&pipeline, is_version_1 ? 7 : 1) & 0xFF; left > 0; left--) {
        const uint32_t id = (uint32_t)bell_hdf5_number(&pipeline, 2);
        if (id < FILTER_DEFLATE || id > FILTER_CHECKSUM || self->filter_count == MAX_FILTERS) {
            bell_hdf5_refuse(self->file, "a compression other than deflate");
            return;
        }
        self->filters[self->filter_count++] = id;
        const uint64_t name_bytes = bell_hdf5_number(&pipeline, is_version_1 ? 2 : 0);
        const uint64_t value_count = bell_hdf5_number(&pipeline, 4) >> 16;
        bell_hdf5_take(&pipeline, name_bytes + 4 * (value_count + (is_version_1 ? value_count % 2 : 0)));
    }
}

static bool lacks_memory(dataset *self) {
    if (self->file->result == BELL_OK)
        self->file->result = BELL_FAIL_MEMORY(self->file->error, "the SOFA file's numbers");
    return false;
}

static void *allocate_for_zlib(void *allocator, uInt count, uInt size) {
    return bell_allocate_zeroed(allocator, count, size);
}

static void free_for_zlib(void *allocator, void *memory) {
    bell_free(allocator, memory);
}

// Each of these three returns the size of its result, or 0 if it fails.

static size_t inflate_chunk(dataset *self, chunk_bytes from, uint8_t *to) {
    z_stream stream = {.next_in = from.bytes,
                       .avail_in = (uInt)from.count,
                       .next_out = to,
                       .avail_out = (uInt)self->buffer_bytes,
                       .zalloc = allocate_for_zlib,
                       .zfree = free_for_zlib,
                       .opaque = &self->allocator};
    int status = inflateInit(&stream);
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    if (status == Z_MEM_ERROR)
        lacks_memory(self);
    return status == Z_STREAM_END ? stream.total_out : 0;
}

// All the numbers' first bytes come first, then all their second bytes, and so on.
static size_t unshuffle(const dataset *self, chunk_bytes from, uint8_t *to) {
    if (from.count > self->buffer_bytes)
        return 0;
    const size_t width = self->number_bytes, count = from.count / width;
    for (size_t place = 0; place < width; place++)
        for (size_t i = 0; i < count; i++)
            to[i * width + place] = from.bytes[place * count + i];
    memcpy(to + count * width, from.bytes + count * width, from.count % width);
    return from.count;
}

// It is Fletcher's, over big-endian pairs of bytes.
static size_t strip_checksum(chunk_bytes from) {
    if (from.count < CHECKSUM_BYTES)
        return 0;
    const size_t count = from.count - CHECKSUM_BYTES;
    uint32_t sum = 0, sum_of_sums = 0;
    for (size_t i = 0; i < count; i += 2) {
        sum = (sum + from.bytes[i] * 256U + (i + 1 < count ? from.bytes[i + 1] : 0)) % 0xFFFF;
        sum_of_sums = (sum_of_sums + sum) % 0xFFFF;
    }
    const uint32_t stored = bell_little(from.bytes + count, CHECKSUM_BYTES);
    return (stored & 0xFFFF) % 0xFFFF == sum && (stored >> 16) % 0xFFFF == sum_of_sums ? count : 0;
}

static chunk_bytes undo_filters(dataset *self, chunk_bytes chunk, uint64_t skipped) {
    for (uint32_t i = self->filter_count; i-- > 0 && chunk.count;) {
        uint8_t *spare = self->buffers[chunk.bytes == self->buffers[0]];
        if (skipped >> i & 1)
            continue;
        if (self->filters[i] == FILTER_CHECKSUM)
            chunk.count = strip_checksum(chunk);
        else
            chunk =
                (chunk_bytes){spare, self->filters[i] == FILTER_DEFLATE ? inflate_chunk(self, chunk, spare)
                                                                        : unshuffle(self, chunk, spare)};
    }
    return chunk;
}

// A chunk at the array's edge reaches past it.
static void place_chunk(dataset *self, const uint8_t *bytes, const uint32_t *corner) {
    const hdf5_array *array = &self->array;
    const uint32_t last = array->rank - 1, row_count = self->chunk_count / self->chunk_sizes[last];
    const uint32_t kept = bell_min32(self->chunk_sizes[last], array->sizes[last] - corner[last]);
    for (uint32_t row = 0; row < row_count;
         row++, bytes += (size_t)self->chunk_sizes[last] * self->number_bytes) {
        uint64_t start = corner[last], stride = array->sizes[last];
        bool is_inside = true;
        for (uint32_t i = last, rest = row; i-- > 0;
             rest /= self->chunk_sizes[i], stride *= array->sizes[i]) {
            const uint64_t place = corner[i] + rest % self->chunk_sizes[i];
            is_inside &= place < array->sizes[i];
            start += place * stride;
        }
        for (size_t i = 0; is_inside && i < kept; i++)
            array->values[start + i] = number_at(self, bytes + i * self->number_bytes);
    }
}

// The key has the stored size, a bit for each filter that was skipped, and the chunk's place.
static void read_chunk(dataset *self, hdf5_cursor key, uint64_t address) {
    hdf5_file *file = self->file;
    hdf5_cursor rest = bell_hdf5_at(file, address, "");
    const hdf5_cursor stored = bell_hdf5_take(&rest, bell_hdf5_number(&key, 4));
    const uint64_t skipped = bell_hdf5_number(&key, 4);
    uint32_t corner[BELL_HDF5_MAX_RANK] = {0};
    for (uint32_t i = 0; i < self->array.rank; i++) {
        const uint64_t place = bell_hdf5_number(&key, 8);
        if (place >= self->array.sizes[i] || place % self->chunk_sizes[i])
            bell_hdf5_fail(file);
        corner[i] = (uint32_t)place;
    }
    if (!bell_hdf5_spend(file, bell_max64(self->buffer_bytes / 2, stored.end - stored.at)))
        return;
    const chunk_bytes chunk =
        undo_filters(self, (chunk_bytes){file->bytes + stored.at, (size_t)(stored.end - stored.at)}, skipped);
    if (chunk.count == (size_t)self->chunk_count * self->number_bytes)
        place_chunk(self, chunk.bytes, corner);
    else
        bell_hdf5_fail(file);
}

static void read_tree(dataset *self, uint64_t address, uint64_t level_above) {
    hdf5_file *file = self->file;
    hdf5_cursor node = bell_hdf5_at(file, address, "TREE\1");
    const uint64_t level = bell_hdf5_number(&node, 1), count = bell_hdf5_number(&node, 2);
    bell_hdf5_take(&node, 2 * file->address_bytes);
    if (level >= level_above)
        bell_hdf5_fail(file);
    for (uint64_t i = 0; i < count && file->result == BELL_OK; i++) {
        const hdf5_cursor key = bell_hdf5_take(&node, 8 + 8 * (self->array.rank + 1));
        if (level)
            read_tree(self, bell_hdf5_address(&node), level);
        else
            read_chunk(self, key, bell_hdf5_address(&node));
    }
}

static void read_chunks(dataset *self, hdf5_cursor layout) {
    const uint64_t dimension_count = bell_hdf5_number(&layout, 1), tree = bell_hdf5_address(&layout);
    self->chunk_count = read_sizes(self, &layout, 4, self->chunk_sizes);
    if (!self->chunk_count || !self->array.rank || dimension_count != self->array.rank + 1) {
        bell_hdf5_fail(self->file);
        return;
    }
    self->buffer_bytes = (size_t)self->chunk_count * self->number_bytes + CHECKSUM_BYTES;
    for (uint32_t i = 0; i < 2 && i < self->filter_count; i++)
        if (!(self->buffers[i] = bell_allocate(&self->allocator, self->buffer_bytes)))
            lacks_memory(self);
    if (tree)
        read_tree(self, tree, MAX_LEVELS);
    bell_free(&self->allocator, self->buffers[0]);
    bell_free(&self->allocator, self->buffers[1]);
}

static void read_whole(dataset *self, hdf5_cursor from) {
    const hdf5_cursor stored = bell_hdf5_take(&from, (uint64_t)self->array.count * self->number_bytes);
    for (size_t i = 0; self->file->result == BELL_OK && i < self->array.count; i++)
        self->array.values[i] = number_at(self, self->file->bytes + stored.at + i * self->number_bytes);
}

// What was never written has no address, and stays 0.
static void read_values(dataset *self, hdf5_cursor layout) {
    const uint64_t version = bell_hdf5_number(&layout, 1), kind = bell_hdf5_number(&layout, 1);
    if (version < 3 || kind > LAYOUT_CHUNKED || (kind == LAYOUT_CHUNKED && version > 3)) {
        bell_hdf5_refuse(self->file, "a layout that netCDF does not write");
    } else if (kind == LAYOUT_CHUNKED) {
        read_chunks(self, layout);
    } else if (kind == LAYOUT_COMPACT) {
        read_whole(self, bell_hdf5_take(&layout, bell_hdf5_number(&layout, 2)));
    } else {
        const uint64_t address = bell_hdf5_address(&layout);
        if (address)
            read_whole(self, bell_hdf5_at(self->file, address, ""));
    }
}

hdf5_array bell_hdf5_read_array(hdf5_file *file, uint64_t object, const bell_allocator *allocator) {
    dataset self = {.file = file, .allocator = *allocator};
    const hdf5_cursor datatype = bell_hdf5_message(file, object, HDF5_DATATYPE);
    const hdf5_cursor dataspace = bell_hdf5_message(file, object, HDF5_DATASPACE);
    const hdf5_cursor pipeline = bell_hdf5_message(file, object, HDF5_FILTERS);
    const hdf5_cursor layout = bell_hdf5_message(file, object, HDF5_LAYOUT);
    if (!datatype.file || !dataspace.file || !layout.file) {
        if (object)
            bell_hdf5_fail(file);
        return self.array;
    }
    if (!read_type(&self, datatype) || !read_shape(&self, dataspace))
        return self.array;
    if (pipeline.file)
        read_filters(&self, pipeline);
    self.array.values = bell_allocate_zeroed(allocator, self.array.count, sizeof(float));
    if (self.array.values || lacks_memory(&self))
        read_values(&self, layout);
    return self.array;
}

#endif
