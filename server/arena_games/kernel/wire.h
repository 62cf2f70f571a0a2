// Just enough of protobuf's wire format to write and read the games' messages.
#ifndef ARENA_WIRE_H
#define ARENA_WIRE_H

#include "kernel.h"

// Starts as all zeros. It keeps its memory when `size` is set back, so a reused one stops growing.
struct ArenaBytes {
    uint8_t *data;
    size_t size, capacity;
    // Set for good if memory ran out. The contents are then incomplete.
    bool failed;
};

bool wire_grow(ArenaBytes *out, size_t more);
void wire_free(ArenaBytes *out);
void wire_append(ArenaBytes *out, const void *data, size_t size);

static inline void wire_byte(ArenaBytes *out, uint8_t byte) {
    if (out->size < out->capacity || wire_grow(out, 1)) {
        out->data[out->size++] = byte;
    }
}

static inline void wire_varint(ArenaBytes *out, uint32_t number) {
    for (; number > 0x7F; number >>= 7) {
        wire_byte(out, (uint8_t)(number | 0x80));
    }
    wire_byte(out, (uint8_t)number);
}

// What stands for a number in a `sint32` field.
static inline uint32_t wire_zigzag(int32_t number) {
    return number < 0 ? ~((uint32_t)number << 1) : (uint32_t)number << 1;
}

// A field that is written even if it is 0: an `optional` one, or one of a `oneof`.
static inline void wire_present(ArenaBytes *out, uint32_t field, uint32_t number) {
    wire_varint(out, field << 3);
    wire_varint(out, number);
}

static inline void wire_number(ArenaBytes *out, uint32_t field, uint32_t number) {
    if (number) {
        wire_present(out, field, number);
    }
}

// Begins a field that holds a message. Give what it returns to `wire_close`, after the contents.
static inline size_t wire_open(ArenaBytes *out, uint32_t field) {
    wire_varint(out, field << 3 | 2);
    wire_byte(out, 0);
    return out->size;
}

void wire_close_long(ArenaBytes *out, size_t start);

static inline void wire_close(ArenaBytes *out, size_t start) {
    if (out->size - start > 0x7F) {
        wire_close_long(out, start);
    } else if (!out->failed) {
        out->data[start - 1] = (uint8_t)(out->size - start);
    }
}

// A string, or packed numbers that are each under 128. An empty one is left out.
void wire_bytes(ArenaBytes *out, uint32_t field, const void *data, size_t size);

// Goes through a message's fields: `for (WireReader in = wire_reader(...); wire_next(&in);)`.
struct WireReader {
    const uint8_t *next, *end;
    // For `wire_read_merged`: the field to look for, in what is left of the outer message.
    uint32_t outer_field;
    const uint8_t *outer_next, *outer_end;
    // Shared by the readers of a message and of those within it. Once set, none reads on.
    bool *failed;
    // The latest field: its number, and its value or else its payload.
    uint32_t field;
    uint64_t value;
    const uint8_t *payload;
};

WireReader wire_reader(const uint8_t *data, size_t size, bool *failed);
bool wire_next(WireReader *in);
// Reads a message field that is not repeated, and so may come in pieces. `outer` must not be
// merged.
WireReader wire_read_merged(const WireReader *outer, uint32_t field);

// Each of these takes the latest field, and fails the reader if that is not what it asks for.
WireReader wire_read_message(WireReader *in);
uint32_t wire_read_number(WireReader *in, uint32_t most);

// The numbers of a repeated field.
typedef struct {
    uint8_t items[16];
    int count;
} WireList;

void wire_read_list(WireReader *in, WireList *list, uint8_t least, uint8_t most);

#endif
