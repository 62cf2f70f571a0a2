#include "wire.h"

#include <stdlib.h>
#include <string.h>

enum { WIRE_VARINT, WIRE_FIXED_64, WIRE_NESTED, WIRE_GROUP_START, WIRE_GROUP_END, WIRE_FIXED_32 };

bool wire_grow(ArenaBytes *out, size_t more) {
    if (more <= out->capacity - out->size) {
        return true;
    }
    size_t capacity = (out->size + more) * 3 / 2 + 64;
    uint8_t *data = out->failed ? NULL : realloc(out->data, capacity);
    if (!data) {
        out->failed = true;
        return false;
    }
    out->data = data;
    out->capacity = capacity;
    return true;
}

void wire_free(ArenaBytes *out) {
    free(out->data);
    *out = (ArenaBytes){0};
}

void wire_append(ArenaBytes *out, const void *data, size_t size) {
    if (size && wire_grow(out, size)) {
        memcpy(out->data + out->size, data, size);
        out->size += size;
    }
}

// `wire_open` left one byte for the length, so the contents move up to make room.
void wire_close_long(ArenaBytes *out, size_t start) {
    size_t length = out->size - start, extra = 0;
    for (size_t rest = length >> 7; rest; rest >>= 7) {
        extra++;
    }
    if (wire_grow(out, extra) && !out->failed) {
        memmove(out->data + start + extra, out->data + start, length);
        out->size = start - 1;
        wire_varint(out, (uint32_t)length);
        out->size += length;
    }
}

void wire_bytes(ArenaBytes *out, uint32_t field, const void *data, size_t size) {
    if (size) {
        wire_varint(out, field << 3 | WIRE_NESTED);
        wire_varint(out, (uint32_t)size);
        wire_append(out, data, size);
    }
}

WireReader wire_reader(const uint8_t *data, size_t size, bool *failed) {
    return (WireReader){.next = data, .end = size ? data + size : data, .failed = failed};
}

static uint64_t read_varint(WireReader *in) {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && in->next != in->end; shift += 7) {
        uint8_t byte = *in->next++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte <= 0x7F) {
            return number;
        }
    }
    *in->failed = true;
    return 0;
}

static void skip_bytes(WireReader *in, uint64_t size) {
    if (size > (uint64_t)(in->end - in->next)) {
        *in->failed = true;
    } else {
        in->next += size;
    }
}

// Reads on to the next number or payload. No schema of ours has the other kinds of field.
static bool next_in_piece(WireReader *in) {
    size_t open_groups = 0;
    while (!*in->failed && in->next != in->end) {
        uint64_t tag = read_varint(in), type = tag & 7;
        in->field = (uint32_t)(tag >> 3);
        *in->failed |= !in->field || tag > UINT32_MAX;
        if (type == WIRE_VARINT || type == WIRE_NESTED) {
            in->value = read_varint(in);
            in->payload = type == WIRE_NESTED ? in->next : NULL;
            skip_bytes(in, in->payload ? in->value : 0);
            if (!open_groups) {
                return !*in->failed;
            }
        } else if (type == WIRE_FIXED_64 || type == WIRE_FIXED_32) {
            skip_bytes(in, type == WIRE_FIXED_64 ? 8 : 4);
        } else if (type == WIRE_GROUP_START) {
            open_groups++;
        } else if (type == WIRE_GROUP_END && open_groups) {
            open_groups--;
        } else {
            *in->failed = true;
        }
    }
    *in->failed |= open_groups > 0;
    return false;
}

static bool find_next_piece(WireReader *in) {
    WireReader outer = {.next = in->outer_next, .end = in->outer_end, .failed = in->failed};
    while (next_in_piece(&outer)) {
        if (outer.field == in->outer_field) {
            WireReader piece = wire_read_message(&outer);
            in->next = piece.next;
            in->end = piece.end;
            in->outer_next = outer.next;
            return true;
        }
    }
    return false;
}

bool wire_next(WireReader *in) {
    while (!next_in_piece(in)) {
        if (!find_next_piece(in)) {
            return false;
        }
    }
    return true;
}

WireReader wire_read_merged(const WireReader *outer, uint32_t field) {
    return (WireReader){.outer_field = field,
                        .outer_next = outer->next,
                        .outer_end = outer->end,
                        .failed = outer->failed};
}

WireReader wire_read_message(WireReader *in) {
    *in->failed |= !in->payload;
    return wire_reader(in->payload, in->payload ? (size_t)in->value : 0, in->failed);
}

uint32_t wire_read_number(WireReader *in, uint32_t most) {
    if (in->payload || in->value > most) {
        *in->failed = true;
        return 0;
    }
    return (uint32_t)in->value;
}

static void add_to_list(WireReader *in, WireList *list, uint64_t item, uint8_t least,
                        uint8_t most) {
    if (item < least || item > most || list->count == (int)sizeof list->items) {
        *in->failed = true;
    } else {
        list->items[list->count++] = (uint8_t)item;
    }
}

void wire_read_list(WireReader *in, WireList *list, uint8_t least, uint8_t most) {
    if (!in->payload) {
        add_to_list(in, list, in->value, least, most);
        return;
    }
    for (WireReader packed = wire_read_message(in); packed.next != packed.end && !*in->failed;) {
        add_to_list(in, list, read_varint(&packed), least, most);
    }
}
