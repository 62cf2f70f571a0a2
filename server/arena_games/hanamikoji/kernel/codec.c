// Hanamikoji's texts, and the messages of hanamikoji.proto.
#include <string.h>

#include "rules.h"
#include "wire.h"

enum {
    OBSERVATION_SEAT = 1,
    OBSERVATION_TO_MOVE,
    OBSERVATION_FINISHED,
    OBSERVATION_ROUND,
    OBSERVATION_MAX_ROUNDS,
    OBSERVATION_PILE_SIZE,
    OBSERVATION_OPPONENT_HAND_SIZE,
    OBSERVATION_UNUSED,
    OBSERVATION_OPPONENT_UNUSED,
    OBSERVATION_HAND,
    OBSERVATION_SECRET,
    OBSERVATION_DISCARDS,
    OBSERVATION_OFFER,
    OBSERVATION_PLACED,
    OBSERVATION_OPPONENT_PLACED,
    OBSERVATION_FAVOUR,
    OBSERVATION_CHARM,
    OBSERVATION_HISTORY,
    OBSERVATION_DRAWN,
};
enum { ACTION_KIND = 1, ACTION_CARDS };
enum { EVENT_SEAT = 1, EVENT_KIND, EVENT_CARDS };

void arena_chance_place(const ArenaState *state, char text[ARENA_TEXT_SIZE]) {
    arena_write_number(arena_write_text(text, "round "), state_of(state)->round + 1);
}

static char *write_digits(char *text, const char *before, const uint8_t *cards, int size) {
    text = arena_write_text(text, before);
    for (int place = 0; place < size; place++) {
        text = arena_write_number(text, cards[place]);
    }
    return text;
}

static void write_deal(char *text, ArenaAction deal) {
    uint8_t cards[DECK_SIZE], *next = cards + 1;
    for (int place = 0; place < DECK_SIZE; place++) {
        cards[place] = deal >> 3 * place & 7;
    }
    text = write_digits(text, "deal ", cards, 1);
    for (int seat = 0; seat < 2; seat++, next += HAND_DEALT) {
        Counts hand = 0;
        for (int place = 0; place < HAND_DEALT; place++) {
            hand += one_card(next[place]);
        }
        text = write_digits(text, " ", next, list_cards(hand, next));
    }
    write_digits(text, " ", next, PILE_DEALT);
}

void arena_action_text(ArenaAction code, char text[ARENA_TEXT_SIZE]) {
    static const char *const WORDS[] = {"secret ", "discard ", "gift ", "compete ", "take "};
    if (code & IS_DEAL) {
        write_deal(text, code);
        return;
    }
    const Action *action = &ACTIONS[code];
    if (action->kind == COMPETE) {
        text = write_digits(text, WORDS[COMPETE], action->cards, 2);
        write_digits(text, "|", action->cards + 2, 2);
    } else {
        write_digits(text, WORDS[action->kind], action->cards, action->size);
    }
}

void arena_encode_action(ArenaAction code, ArenaBytes *out) {
    wire_number(out, ACTION_KIND, ACTIONS[code].kind + 1u);
    wire_bytes(out, ACTION_CARDS, ACTIONS[code].cards, ACTIONS[code].size);
}

static void encode_event(ArenaBytes *out, int seat, Kind kind, const uint8_t *cards, size_t size) {
    size_t event = wire_open(out, OBSERVATION_HISTORY);
    wire_number(out, EVENT_SEAT, (uint32_t)seat);
    wire_number(out, EVENT_KIND, kind + 1u);
    wire_bytes(out, EVENT_CARDS, cards, size);
    wire_close(out, event);
}

void arena_encode_events(const ArenaState *whole, ArenaAction code, ArenaBytes *history) {
    const State *state = state_of(whole);
    if (code & IS_DEAL) {
        encode_event(history, state->round % 2, DEAL, NULL, 0);
        return;
    }
    const Action *action = &ACTIONS[code];
    bool is_face_down = action->kind == SECRET || action->kind == DISCARD;
    encode_event(history, state->actor, action->kind, action->cards,
                 is_face_down ? 0 : action->size);
    bool ends_round = !state->pile_size && (is_face_down || action->kind == TAKE);
    for (int seat = 0; ends_round && seat < 2; seat++) {
        // A secret that is not down yet is this very action.
        int secret = state->sides[seat].secret;
        uint8_t card = secret == NO_CARD ? action->cards[0] : (uint8_t)secret;
        encode_event(history, seat, REVEAL, &card, 1);
    }
}

static void encode_unused(ArenaBytes *out, uint32_t field, uint8_t unused) {
    uint8_t kinds[COMPETE + 1];
    size_t size = 0;
    for (int kind = SECRET; kind <= COMPETE; kind++) {
        if (unused >> kind & 1) {
            kinds[size++] = (uint8_t)(kind + 1);
        }
    }
    wire_bytes(out, field, kinds, size);
}

static void encode_cards(ArenaBytes *out, uint32_t field, Counts cards) {
    uint8_t listed[DECK_SIZE];
    wire_bytes(out, field, listed, (size_t)list_cards(cards, listed));
}

static void encode_counts(ArenaBytes *out, uint32_t field, Counts cards) {
    uint8_t counts[GEISHAS];
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        counts[geisha] = (uint8_t)count_of(cards, geisha);
    }
    wire_bytes(out, field, counts, GEISHAS);
}

// The fields go in the order of their numbers, as protobuf itself writes them.
void arena_encode_observation(const ArenaState *whole, int seat, const ArenaBytes *history,
                              ArenaBytes *out) {
    const State *state = state_of(whole);
    const Side *ours = &state->sides[seat], *theirs = &state->sides[1 - seat];
    wire_number(out, OBSERVATION_SEAT, (uint32_t)seat);
    if (state->actor >= 0) {
        wire_present(out, OBSERVATION_TO_MOVE, (uint32_t)state->actor);
    }
    wire_number(out, OBSERVATION_FINISHED, state->actor == ARENA_OVER);
    wire_number(out, OBSERVATION_ROUND, state->round);
    wire_number(out, OBSERVATION_MAX_ROUNDS, state->max_rounds);
    wire_number(out, OBSERVATION_PILE_SIZE, state->pile_size);
    wire_number(out, OBSERVATION_OPPONENT_HAND_SIZE, (uint32_t)number_of_cards(theirs->hand));
    encode_unused(out, OBSERVATION_UNUSED, ours->unused);
    encode_unused(out, OBSERVATION_OPPONENT_UNUSED, theirs->unused);
    encode_cards(out, OBSERVATION_HAND, ours->hand);
    if (ours->secret != NO_CARD) {
        wire_present(out, OBSERVATION_SECRET, (uint32_t)ours->secret);
    }
    encode_cards(out, OBSERVATION_DISCARDS, ours->discards);
    if (state->offer != NO_OFFER) {
        size_t offer = wire_open(out, OBSERVATION_OFFER);
        arena_encode_action((ArenaAction)state->offer, out);
        wire_close(out, offer);
    }
    encode_counts(out, OBSERVATION_PLACED, ours->placed);
    encode_counts(out, OBSERVATION_OPPONENT_PLACED, theirs->placed);
    uint8_t favour[GEISHAS];
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        favour[geisha] = (uint8_t)wire_zigzag(state->favour[geisha]);
    }
    wire_bytes(out, OBSERVATION_FAVOUR, favour, GEISHAS);
    wire_bytes(out, OBSERVATION_CHARM, CHARM, GEISHAS);
    wire_append(out, history->data, history->size);
    uint8_t drawn[PILE_DEALT / 2];
    for (int place = 0; place < ours->draws; place++) {
        drawn[place] = ours->drawn >> 3 * place & 7;
    }
    wire_bytes(out, OBSERVATION_DRAWN, drawn, ours->draws);
}

// An Observation's fields, each within its own bounds but not yet checked against the others.
typedef struct {
    int seat, to_move, secret, offer, offer_kind, pile_size, opponent_hand_size;
    uint32_t round, max_rounds;
    WireList unused, opponent_unused, hand, discards, offered, placed, opponent_placed, favour;
    WireList drawn;
    // By seat, as a Side has it.
    uint64_t spent[2];
} View;

static void read_offer(WireReader in, View *view) {
    while (wire_next(&in)) {
        if (in.field == ACTION_KIND) {
            view->offer_kind = (int)wire_read_number(&in, COMPETE + 1) - 1;
        } else if (in.field == ACTION_CARDS) {
            wire_read_list(&in, &view->offered, 0, GEISHAS - 1);
        }
    }
}

static void read_event(WireReader in, View *view) {
    uint32_t seat = 0, kind = 0;
    for (WireReader head = in; wire_next(&head);) {
        if (head.field == EVENT_SEAT) {
            seat = wire_read_number(&head, 1);
        } else if (head.field == EVENT_KIND) {
            kind = wire_read_number(&head, UINT32_MAX);
        }
    }
    uint64_t *spent = &view->spent[seat];
    if (kind == DEAL + 1) {
        view->spent[0] = view->spent[1] = 0;
    } else if (kind == SECRET + 1 || kind == DISCARD + 1) {
        *spent = *spent << 4 * kind | FACE_DOWN[kind - 1];
    } else if (kind == GIFT + 1 || kind == COMPETE + 1) {
        WireList cards = {0};
        while (wire_next(&in)) {
            if (in.field == EVENT_CARDS) {
                wire_read_list(&in, &cards, 0, GEISHAS - 1);
            }
        }
        for (int place = 0; place < cards.count; place++) {
            *spent = *spent << 4 | (cards.items[place] + 1u);
        }
    }
}

static bool read_view(View *view, WireReader in) {
    *view = (View){.to_move = NOBODY, .secret = NO_CARD, .offer = NO_OFFER, .offer_kind = NO_OFFER};
    while (wire_next(&in)) {
        switch (in.field) {
        case OBSERVATION_SEAT:
            view->seat = (int)wire_read_number(&in, 1);
            break;
        case OBSERVATION_TO_MOVE:
            view->to_move = (int)wire_read_number(&in, 1);
            break;
        case OBSERVATION_ROUND:
            view->round = wire_read_number(&in, MOST_ROUNDS);
            break;
        case OBSERVATION_MAX_ROUNDS:
            view->max_rounds = wire_read_number(&in, MOST_ROUNDS);
            break;
        case OBSERVATION_PILE_SIZE:
            view->pile_size = (int)wire_read_number(&in, PILE_DEALT);
            break;
        case OBSERVATION_OPPONENT_HAND_SIZE:
            view->opponent_hand_size = (int)wire_read_number(&in, DECK_SIZE);
            break;
        case OBSERVATION_UNUSED:
            wire_read_list(&in, &view->unused, SECRET + 1, COMPETE + 1);
            break;
        case OBSERVATION_OPPONENT_UNUSED:
            wire_read_list(&in, &view->opponent_unused, SECRET + 1, COMPETE + 1);
            break;
        case OBSERVATION_HAND:
            wire_read_list(&in, &view->hand, 0, GEISHAS - 1);
            break;
        case OBSERVATION_SECRET:
            view->secret = (int)wire_read_number(&in, GEISHAS - 1);
            break;
        case OBSERVATION_DISCARDS:
            wire_read_list(&in, &view->discards, 0, GEISHAS - 1);
            break;
        case OBSERVATION_OFFER:
            read_offer(wire_read_message(&in), view);
            break;
        case OBSERVATION_PLACED:
            wire_read_list(&in, &view->placed, 0, DECK_SIZE);
            break;
        case OBSERVATION_OPPONENT_PLACED:
            wire_read_list(&in, &view->opponent_placed, 0, DECK_SIZE);
            break;
        case OBSERVATION_FAVOUR:
            wire_read_list(&in, &view->favour, 0, (uint8_t)wire_zigzag(1));
            break;
        case OBSERVATION_HISTORY:
            read_event(wire_read_message(&in), view);
            break;
        case OBSERVATION_DRAWN:
            wire_read_list(&in, &view->drawn, 0, GEISHAS - 1);
            break;
        }
    }
    if (view->offer_kind >= GIFT) {
        view->offer = find_action((Kind)view->offer_kind, view->offered.items, view->offered.count);
    }
    return !*in.failed && view->max_rounds &&
           (view->offer == NO_OFFER) == (view->offer_kind == NO_OFFER);
}

static State *start_state(ArenaState *whole, uint32_t max_rounds) {
    const Side empty = {.secret = NO_CARD, .unused = ALL_ACTIONS};
    memset(whole, 0, sizeof *whole);
    State *state = state_in(whole);
    state->actor = ARENA_CHANCE;
    state->max_rounds = max_rounds;
    state->sides[0] = state->sides[1] = empty;
    state->offer = NO_OFFER;
    memset(state->favour, NOBODY, GEISHAS);
    return state;
}

bool arena_start(ArenaState *state, const uint8_t *observation, size_t size) {
    View view;
    return read_view(&view, wire_reader(observation, size, &(bool){false})) &&
           start_state(state, view.max_rounds);
}

static int copies_in(const WireList *list, int item) {
    int copies = 0;
    for (int place = 0; place < list->count; place++) {
        copies += list->items[place] == item;
    }
    return copies;
}

static bool fits_the_deck(const View *view) {
    Counts offered = view->offer == NO_OFFER ? 0 : ACTIONS[view->offer].counts;
    bool fits = view->placed.count == GEISHAS && view->opponent_placed.count == GEISHAS &&
                view->favour.count == GEISHAS;
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        int seen = copies_in(&view->hand, geisha) + copies_in(&view->discards, geisha) +
                   view->placed.items[geisha] + view->opponent_placed.items[geisha] +
                   (view->secret == geisha) + count_of(offered, geisha);
        fits &= seen <= CHARM[geisha];
    }
    return fits;
}

static void fill_state(State *state, const View *view) {
    Side *ours = &state->sides[view->seat], *theirs = &state->sides[1 - view->seat];
    state->actor = view->seat;
    state->round = view->round;
    state->pile_size = (uint8_t)view->pile_size;
    state->offer = (int16_t)view->offer;
    ours->secret = (int8_t)view->secret;
    ours->spent = view->spent[view->seat];
    theirs->spent = view->spent[1 - view->seat];
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        ours->hand += (Counts)copies_in(&view->hand, geisha) * one_card(geisha);
        ours->discards += (Counts)copies_in(&view->discards, geisha) * one_card(geisha);
        ours->placed += view->placed.items[geisha] * one_card(geisha);
        theirs->placed += view->opponent_placed.items[geisha] * one_card(geisha);
        uint8_t holder = view->favour.items[geisha];
        state->favour[geisha] = holder == wire_zigzag(NOBODY) ? NOBODY : (int8_t)(holder / 2);
    }
    ours->unused = theirs->unused = 0;
    for (int kind = SECRET; kind <= COMPETE; kind++) {
        ours->unused |= (uint8_t)((copies_in(&view->unused, kind + 1) > 0) << kind);
        theirs->unused |= (uint8_t)((copies_in(&view->opponent_unused, kind + 1) > 0) << kind);
    }
}

// Whether the numbers of cards everywhere are those that the used actions lead to. Then the round
// can be played to its end.
static bool adds_up(const State *state, const View *view) {
    int turns[2] = {0, 0}, hands[2] = {HAND_DEALT, HAND_DEALT}, seat = view->seat;
    for (int side = 0; side < 2; side++) {
        for (int kind = SECRET; kind <= COMPETE; kind++) {
            if (!(state->sides[side].unused >> kind & 1)) {
                turns[side]++;
                hands[side] += 1 - (kind + 1);
            }
        }
    }
    uint8_t ours = state->sides[seat].unused, theirs = state->sides[1 - seat].unused;
    int drawn = state->offer == NO_OFFER, started = (int)(state->round - 1) % 2 == seat;
    int hidden = 1 + view->pile_size + view->opponent_hand_size + !(theirs & 1 << SECRET) +
                 2 * !(theirs & 1 << DISCARD);
    return turns[1 - seat] == turns[seat] + !started &&
           view->pile_size == PILE_DEALT - turns[0] - turns[1] - drawn &&
           view->hand.count == hands[seat] + drawn && view->opponent_hand_size == hands[1 - seat] &&
           (view->secret == NO_CARD) == (ours >> SECRET & 1) &&
           view->discards.count == 2 * !(ours & 1 << DISCARD) &&
           (drawn || !(theirs >> ACTIONS[state->offer].kind & 1)) &&
           number_of_cards(unseen_by(state, seat)) == hidden;
}

bool arena_decode_observation(ArenaState *whole, const WireReader *observation) {
    View view;
    if (!read_view(&view, *observation) || view.to_move != view.seat || !view.round ||
        view.round > view.max_rounds || !fits_the_deck(&view)) {
        return false;
    }
    State *state = start_state(whole, view.max_rounds);
    fill_state(state, &view);
    // An older server sends no draws.
    if (!adds_up(state, &view) || view.drawn.count > draws_of(state, view.seat)) {
        return false;
    }
    for (int place = 0; place < view.drawn.count; place++) {
        add_drawn(&state->sides[view.seat], view.drawn.items[place]);
    }
    uint8_t cards[DECK_SIZE];
    place_unseen(state, view.seat, cards, list_cards(unseen_by(state, view.seat), cards));
    return true;
}
