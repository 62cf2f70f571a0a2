// Writes short texts. `snprintf` would cost more than a move does.
#include "kernel.h"

char *arena_write_text(char *text, const char *words) {
    while ((*text = *words++)) {
        text++;
    }
    return text;
}

char *arena_write_number(char *text, uint32_t number) {
    if (number >= 10) {
        text = arena_write_number(text, number / 10);
    }
    *text++ = (char)('0' + number % 10);
    *text = 0;
    return text;
}
