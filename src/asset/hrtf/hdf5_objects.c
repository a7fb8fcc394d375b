// Searches an HDF5 object for a message, a link or an attribute.
//
// An object's header holds messages. Links and attributes are among them while they are few. When they are
// many they lie in a fractal heap, which a B-tree lists. A group in the oldest form has a symbol table
// instead.
#include "asset/hrtf/hdf5_cursor.h"

#include "base/maths.h"

#include <string.h>

enum {
    MAX_DEPTH = 256,
    SHARED_MESSAGE = 0x02,
    NODE_OVERHEAD_BYTES = 10,
    TYPE_STRING = 3,
    TYPE_VARIABLE = 9,
};

typedef struct search {
    hdf5_file *file;
    hdf5_message type;
    const char *name;  // Of a link or an attribute.
    hdf5_cursor found; // A message's content, a link's address or an attribute's value. No `file` until then.
    hdf5_cursor datatype;
} search;

typedef struct fractal_heap {
    uint64_t root, first_block_bytes, most_block_bytes;
    uint32_t width, row_count, offset_bytes;
    bool has_checksums;
} fractal_heap;

typedef struct name_index {
    fractal_heap heap;
    uint32_t node_bytes, record_bytes;
} name_index;

static bool goes_on(const search *job) {
    return !job->found.file && job->file->result == BELL_OK;
}

// The name may end in a zero.
static bool is_wanted(const search *job, hdf5_cursor name) {
    const size_t length = strlen(job->name);
    const uint8_t *text = job->file->bytes + name.at;
    return bell_hdf5_has(&name, length) && memcmp(text, job->name, length) == 0 &&
           (name.at + length == name.end || !text[length]);
}

// Flags say whether a type, an order of creation and a character set come before the name.
static void try_link(search *job, hdf5_cursor link) {
    const uint64_t flags = bell_hdf5_number(&link, 2) >> 8;
    const bool is_hard = bell_hdf5_number(&link, flags & 0x08 ? 1 : 0) == 0;
    bell_hdf5_take(&link, (flags & 0x04 ? 8 : 0) + (flags & 0x10 ? 1 : 0));
    const uint64_t name_bytes = bell_hdf5_number(&link, 1U << (flags & 3));
    if (is_wanted(job, bell_hdf5_take(&link, name_bytes)) && is_hard)
        job->found = link;
}

// It has a name, a datatype, a dataspace and a value. Version 1 pads each, and version 3 has a character set.
static void try_attribute(search *job, hdf5_cursor attribute) {
    const uint64_t version = bell_hdf5_number(&attribute, 2) & 0xFF, padding = version == 1 ? 7 : 0;
    hdf5_cursor sizes = bell_hdf5_take(&attribute, version == 3 ? 7 : 6), parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = bell_hdf5_take(&attribute, (bell_hdf5_number(&sizes, 2) + padding) & ~padding);
    if (is_wanted(job, parts[0])) {
        job->datatype = parts[1];
        job->found = attribute;
    }
}

static void try_message(search *job, hdf5_cursor message) {
    if (job->type == HDF5_LINK)
        try_link(job, message);
    else if (job->type == HDF5_ATTRIBUTE)
        try_attribute(job, message);
    else
        job->found = message;
}

static fractal_heap read_heap(hdf5_file *file, uint64_t address) {
    hdf5_cursor header = bell_hdf5_at(file, address, "FRHP");
    fractal_heap heap;
    bell_hdf5_take(&header, 3);
    if (bell_hdf5_number(&header, 2))
        bell_hdf5_refuse(file, "a compressed heap");
    heap.has_checksums = bell_hdf5_number(&header, 1) & 2;
    bell_hdf5_take(&header, 4 + 10 * file->length_bytes + 2 * file->address_bytes);
    heap.width = (uint32_t)bell_hdf5_number(&header, 2);
    heap.first_block_bytes = bell_hdf5_number(&header, file->length_bytes);
    heap.most_block_bytes = bell_min64(bell_hdf5_number(&header, file->length_bytes), UINT32_MAX);
    heap.offset_bytes = (uint32_t)(bell_hdf5_number(&header, 2) + 7) / 8;
    bell_hdf5_take(&header, 2);
    heap.root = bell_hdf5_address(&header);
    heap.row_count = (uint32_t)bell_hdf5_number(&header, 2);
    if (!heap.width || !heap.first_block_bytes)
        bell_hdf5_fail(file);
    bell_hdf5_verify((hdf5_cursor){file, bell_min64(address, header.at), header.at}, header.at);
    return heap;
}

// The heap is a table of blocks, whose size doubles with each row after the second. Rows of blocks beyond the
// largest size lead to further tables, which only megabytes of names would need.
static void try_heap_object(search *job, const fractal_heap *heap, hdf5_cursor id) {
    hdf5_file *file = job->file;
    const bool is_in_table = bell_hdf5_number(&id, 1) == 0;
    if (!is_in_table)
        return;
    uint64_t offset = bell_hdf5_number(&id, heap->offset_bytes);
    uint64_t address = heap->root, block_bytes = heap->first_block_bytes;
    const uint32_t lead_bytes = 1 + file->address_bytes + heap->offset_bytes;
    if (heap->row_count) {
        hdf5_cursor table = bell_hdf5_at(file, heap->root, "FHIB");
        uint64_t row = 0;
        while (block_bytes <= heap->most_block_bytes && offset >= block_bytes * heap->width) {
            offset -= block_bytes * heap->width;
            block_bytes *= row++ ? 2 : 1;
        }
        if (block_bytes > heap->most_block_bytes)
            return;
        bell_hdf5_take(&table, lead_bytes + (row * heap->width + offset / block_bytes) * file->address_bytes);
        address = bell_hdf5_address(&table);
        offset %= block_bytes;
    }
    const uint64_t checksum_at = bell_hdf5_at(file, address, "FHDB").at + lead_bytes;
    hdf5_cursor rest = bell_hdf5_at(file, address, ""), block = bell_hdf5_take(&rest, block_bytes);
    if (heap->has_checksums)
        bell_hdf5_verify(block, checksum_at);
    bell_hdf5_take(&block, offset);
    try_message(job, block);
}

static uint32_t bytes_to_hold(uint64_t number) {
    uint32_t count = 1;
    while (number >>= 8)
        count++;
    return count;
}

// A node has its records, and then for each child an address, a count of records, and from a depth of 2 a
// count of all below it. Each count takes the bytes that its largest value would.
static void search_index(search *job, const name_index *index, uint64_t address, uint64_t count,
                         uint64_t depth) {
    hdf5_file *file = job->file;
    hdf5_cursor node = bell_hdf5_at(file, address, depth ? "BTIN" : "BTLF");
    bell_hdf5_take(&node, 2);
    for (uint64_t i = 0; i < count && goes_on(job) && bell_hdf5_spend(file, index->record_bytes); i++) {
        hdf5_cursor record = bell_hdf5_take(&node, index->record_bytes);
        bell_hdf5_take(&record, job->type == HDF5_LINK ? 4 : 0); // A link's has the name's hash first.
        try_heap_object(job, &index->heap, record);
    }
    const uint64_t room = index->node_bytes - NODE_OVERHEAD_BYTES, leaf_records = room / index->record_bytes;
    const uint32_t count_bytes = bytes_to_hold(leaf_records), child_bytes = file->address_bytes + count_bytes;
    const uint64_t branch_records = (room - child_bytes) / (index->record_bytes + child_bytes);
    for (uint64_t i = 0; depth && i <= count && goes_on(job); i++) {
        const uint64_t child = bell_hdf5_address(&node), child_count = bell_hdf5_number(&node, count_bytes);
        bell_hdf5_take(&node,
                       depth > 1 ? bytes_to_hold((branch_records + 1) * leaf_records + branch_records) : 0);
        search_index(job, index, child, child_count, depth - 1);
    }
}

static void search_heap(search *job, hdf5_cursor info) {
    hdf5_file *file = job->file;
    const bool has_order = bell_hdf5_number(&info, 2) >> 8 & 1;
    bell_hdf5_take(&info, !has_order ? 0 : job->type == HDF5_LINK ? 8 : 2);
    const uint64_t heap_address = bell_hdf5_address(&info);
    if (!heap_address)
        return;
    name_index index = {.heap = read_heap(file, heap_address)};
    hdf5_cursor header = bell_hdf5_at(file, bell_hdf5_address(&info), "BTHD");
    bell_hdf5_take(&header, 2);
    index.node_bytes = (uint32_t)bell_hdf5_number(&header, 4);
    index.record_bytes = (uint32_t)bell_hdf5_number(&header, 2);
    const uint64_t depth = bell_hdf5_number(&header, 4) & 0xFFFF, root = bell_hdf5_address(&header);
    if (depth > 2 || index.record_bytes == 0 || index.node_bytes < 4 * NODE_OVERHEAD_BYTES)
        bell_hdf5_fail(file);
    else if (root)
        search_index(job, &index, root, bell_hdf5_number(&header, 2), depth);
}

// Each entry has the offset of its name, the object's address, and 24 bytes more.
static void search_symbol_node(search *job, uint64_t address, uint64_t names) {
    hdf5_file *file = job->file;
    hdf5_cursor node = bell_hdf5_at(file, address, "SNOD");
    for (uint64_t left = bell_hdf5_number(&node, 4) >> 16; left > 0 && goes_on(job); left--) {
        hdf5_cursor entry = bell_hdf5_take(&node, 2 * file->address_bytes + 24);
        if (is_wanted(job, bell_hdf5_at(file, names + bell_hdf5_address(&entry), "")))
            job->found = entry;
    }
}

static void search_symbol_tree(search *job, uint64_t address, uint64_t names, uint64_t level_above) {
    hdf5_file *file = job->file;
    hdf5_cursor node = bell_hdf5_at(file, address, "TREE");
    const uint64_t level = bell_hdf5_number(&node, 2) >> 8, count = bell_hdf5_number(&node, 2);
    bell_hdf5_take(&node, 2 * file->address_bytes);
    if (level >= level_above)
        bell_hdf5_fail(file);
    for (uint64_t i = 0; i < count && goes_on(job); i++) {
        bell_hdf5_take(&node, file->length_bytes);
        if (level)
            search_symbol_tree(job, bell_hdf5_address(&node), names, level);
        else
            search_symbol_node(job, bell_hdf5_address(&node), names);
    }
}

static void search_symbol_table(search *job, hdf5_cursor table) {
    const uint64_t tree = bell_hdf5_address(&table);
    hdf5_cursor heap = bell_hdf5_at(job->file, bell_hdf5_address(&table), "HEAP");
    bell_hdf5_take(&heap, 4 + 2 * job->file->length_bytes);
    search_symbol_tree(job, tree, bell_hdf5_address(&heap), MAX_DEPTH);
}

// In version 2, a block of messages has a signature and a checksum too.
static hdf5_cursor continuation_of(hdf5_cursor message, bool is_version_2) {
    hdf5_file *file = message.file;
    const uint64_t address = bell_hdf5_address(&message),
                   length = bell_hdf5_number(&message, file->length_bytes);
    hdf5_cursor rest = bell_hdf5_at(file, address, is_version_2 ? "OCHK" : "");
    const hdf5_cursor messages = bell_hdf5_take(&rest, length - (is_version_2 ? 8 : 0));
    if (is_version_2 && file->result == BELL_OK)
        bell_hdf5_verify((hdf5_cursor){file, address, messages.end}, messages.end);
    return messages;
}

// Before its content, a message has 8 bytes in version 1, and 4 or 6 in version 2.
static void search_messages(search *job, hdf5_cursor messages, uint32_t header_bytes, uint32_t depth) {
    const bool is_version_2 = header_bytes < 8;
    if (depth > MAX_DEPTH)
        bell_hdf5_fail(job->file);
    while (goes_on(job) && bell_hdf5_has(&messages, header_bytes) &&
           bell_hdf5_spend(job->file, header_bytes)) {
        hdf5_cursor header = bell_hdf5_take(&messages, header_bytes);
        const uint64_t type = bell_hdf5_number(&header, is_version_2 ? 1 : 2);
        const hdf5_cursor message = bell_hdf5_take(&messages, bell_hdf5_number(&header, 2));
        if (type == job->type && bell_hdf5_number(&header, 1) & SHARED_MESSAGE)
            bell_hdf5_refuse(job->file, "a shared message");
        else if (type == job->type)
            try_message(job, message);
        else if (type == HDF5_CONTINUATION)
            search_messages(job, continuation_of(message, is_version_2), header_bytes, depth + 1);
        else if (job->name && type == (job->type == HDF5_LINK ? HDF5_LINK_INFO : HDF5_ATTRIBUTE_INFO))
            search_heap(job, message);
        else if (job->type == HDF5_LINK && type == HDF5_SYMBOL_TABLE)
            search_symbol_table(job, message);
    }
}

static search search_object(hdf5_file *file, uint64_t object, hdf5_message type, const char *name) {
    search job = {.file = file, .type = type, .name = name};
    if (!object)
        return job;
    hdf5_cursor header = bell_hdf5_at(file, object, "");
    if (bell_hdf5_number(&header, 1) == 1) {
        bell_hdf5_take(&header, 7);
        const uint64_t byte_count = bell_hdf5_number(&header, 8) & UINT32_MAX;
        search_messages(&job, bell_hdf5_take(&header, byte_count), 8, 0);
    } else {
        // Flags say whether times and limits on attributes come first, and whether messages have an order.
        header = bell_hdf5_at(file, object, "OHDR\2");
        const uint64_t flags = bell_hdf5_number(&header, 1);
        bell_hdf5_take(&header, (flags & 0x20 ? 16 : 0) + (flags & 0x10 ? 4 : 0));
        const uint64_t byte_count = bell_hdf5_number(&header, 1U << (flags & 3));
        const hdf5_cursor messages = bell_hdf5_take(&header, byte_count);
        if (file->result == BELL_OK)
            bell_hdf5_verify((hdf5_cursor){file, object, messages.end}, messages.end);
        search_messages(&job, messages, flags & 0x04 ? 6 : 4, 0);
    }
    return job;
}

hdf5_cursor bell_hdf5_message(hdf5_file *file, uint64_t object, hdf5_message type) {
    return search_object(file, object, type, NULL).found;
}

uint64_t bell_hdf5_find(hdf5_file *file, const char *name) {
    hdf5_cursor link = search_object(file, file->root, HDF5_LINK, name).found;
    return link.file ? bell_hdf5_address(&link) : 0;
}

// Text of variable length is a numbered object in a global heap.
static hdf5_cursor variable_text(hdf5_cursor value) {
    hdf5_file *file = value.file;
    if (bell_hdf5_number(&value, 4) == 0)
        return bell_hdf5_take(&value, 0);
    hdf5_cursor heap = bell_hdf5_at(file, bell_hdf5_address(&value), "GCOL");
    const uint64_t wanted = bell_hdf5_number(&value, 4);
    bell_hdf5_take(&heap, 4 + file->length_bytes);
    for (;;) {
        const uint64_t number = bell_hdf5_number(&heap, 8) & 0xFFFF;
        const hdf5_cursor text = bell_hdf5_take(&heap, bell_hdf5_number(&heap, file->length_bytes));
        if (number == wanted || file->result != BELL_OK)
            return text;
        bell_hdf5_take(&heap, (text.at - text.end) % 8);
    }
}

hdf5_text bell_hdf5_attribute(hdf5_file *file, uint64_t object, const char *name) {
    hdf5_text made = {""};
    search job = search_object(file, object, HDF5_ATTRIBUTE, name);
    if (!job.found.file)
        return made;
    const uint64_t type = bell_hdf5_number(&job.datatype, 4) & 15,
                   byte_count = bell_hdf5_number(&job.datatype, 4);
    const hdf5_cursor text = type == TYPE_VARIABLE ? variable_text(job.found) : job.found;
    const uint64_t most = type == TYPE_VARIABLE ? UINT64_MAX : type == TYPE_STRING ? byte_count : 0;
    memcpy(made.text, file->bytes + text.at,
           (size_t)bell_min64(bell_min64(most, text.end - text.at), sizeof made.text - 1));
    return made;
}
