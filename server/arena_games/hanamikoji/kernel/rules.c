// The rules of Hanamikoji, as in rules.py.
#include "rules.h"

#include <string.h>

enum { WINNING_CHARM = 11, WINNING_GEISHAS = 4, LARGEST_HAND = 7 };
// Every subset of the deck has a hand number. The other two are the exact sizes of the tables.
enum { HAND_NUMBERS = 3 * 3 * 3 * 4 * 4 * 5 * 6, MOST_ACTIONS = 534, MOST_CHOICES = 80235 };

Action ACTIONS[MOST_ACTIONS];
int ACTION_COUNT;

// For each hand, its actions of each kind lie together in CHOICES, from `first` on.
static struct {
    uint32_t first;
    uint8_t of_kind[COMPETE + 1];
} HANDS[HAND_NUMBERS];
static uint16_t CHOICES[MOST_CHOICES];

int list_cards(Counts cards, uint8_t *listed) {
    int size = 0;
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        for (int copy = count_of(cards, geisha); copy; copy--) {
            listed[size++] = (uint8_t)geisha;
        }
    }
    return size;
}

int number_of_cards(Counts cards) {
    Counts by_twos = (cards & 0x0F0F0F0F) + (cards >> 4 & 0x0F0F0F0F);
    return (int)(by_twos * 0x01010101 >> 24);
}

// No count is over 7, so a geisha's spare bit survives the subtraction unless she lacks cards.
static bool holds(Counts hand, Counts cards) {
    const Counts spare = 0x8888888;
    return (((hand | spare) - cards) & spare) == spare;
}

// The counts as the digits of one number, each in the base that its geisha's cards need.
static inline int hand_number(Counts hand) {
    int low = count_of(hand, 0) + 3 * count_of(hand, 1) + 9 * count_of(hand, 2);
    int high =
        count_of(hand, 3) + 4 * count_of(hand, 4) + 16 * count_of(hand, 5) + 80 * count_of(hand, 6);
    return low + 27 * high;
}

int find_action(Kind kind, const uint8_t *cards, int size) {
    for (int place = 0; place < ACTION_COUNT; place++) {
        const Action *action = &ACTIONS[place];
        if (action->kind == kind && action->size == size &&
            !memcmp(action->cards, cards, (size_t)size)) {
            return place;
        }
    }
    return NO_OFFER;
}

static bool is_in_order(const Action *action) {
    const uint8_t *cards = action->cards;
    if (action->kind == COMPETE) {
        return cards[0] <= cards[1] && cards[2] <= cards[3] && memcmp(cards, cards + 2, 2) <= 0;
    }
    return (action->size < 2 || cards[0] <= cards[1]) && (action->size < 3 || cards[1] <= cards[2]);
}

// Adds every action of this kind that begins with the cards that `action` has so far.
static void add_actions(Action action, int size) {
    if (action.size == size) {
        if (is_in_order(&action) && holds(WHOLE_DECK, action.counts)) {
            action.shown = action.kind < GIFT ? FACE_DOWN[action.kind] : action.shown;
            ACTIONS[ACTION_COUNT++] = action;
        }
        return;
    }
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        Action longer = action;
        longer.cards[longer.size++] = (uint8_t)geisha;
        longer.counts += one_card(geisha);
        longer.shown = (uint16_t)(longer.shown << 4 | (geisha + 1));
        add_actions(longer, size);
    }
}

static void add_takes(Action *offer) {
    int size = offer->kind == GIFT ? 1 : 2;
    for (int start = 0; start < offer->size; start += size) {
        uint16_t take = (uint16_t)find_action(TAKE, offer->cards + start, size);
        if (!offer->take_count || offer->takes[offer->take_count - 1] != take) {
            offer->takes[offer->take_count++] = take;
        }
    }
}

// Lists the actions of every hand that has these cards of the geishas before this one.
static void add_hands(Counts hand, int geisha, uint32_t *listed) {
    if (geisha < GEISHAS) {
        for (int copies = 0; copies <= CHARM[geisha] && number_of_cards(hand) <= LARGEST_HAND;
             copies++, hand += one_card(geisha)) {
            add_hands(hand, geisha + 1, listed);
        }
        return;
    }
    int number = hand_number(hand);
    HANDS[number].first = *listed;
    for (int place = 0; ACTIONS[place].kind != TAKE; place++) {
        if (holds(hand, ACTIONS[place].counts)) {
            CHOICES[(*listed)++] = (uint16_t)place;
            HANDS[number].of_kind[ACTIONS[place].kind]++;
        }
    }
}

void arena_set_up(void) {
    if (ACTION_COUNT) {
        return;
    }
    for (uint8_t kind = SECRET; kind <= COMPETE; kind++) {
        add_actions((Action){.kind = kind}, kind + 1);
    }
    add_actions((Action){.kind = TAKE}, 1);
    add_actions((Action){.kind = TAKE}, 2);
    for (int place = 0; place < ACTION_COUNT; place++) {
        if (ACTIONS[place].kind == GIFT || ACTIONS[place].kind == COMPETE) {
            add_takes(&ACTIONS[place]);
        }
    }
    add_hands(0, 0, &(uint32_t){0});
}

int arena_players(const ArenaState *state) {
    (void)state;
    return 2;
}

int arena_actor(const ArenaState *state) {
    return state_of(state)->actor;
}

// How many actions of this kind the side can choose from.
static inline uint32_t choices_of(const Side *side, const uint8_t *of_kind, Kind kind) {
    return of_kind[kind] * (side->unused >> kind & 1u);
}

uint32_t arena_action_count(const ArenaState *whole) {
    const State *state = state_of(whole);
    if (state->actor < 0) {
        return 0;
    }
    if (state->offer != NO_OFFER) {
        return ACTIONS[state->offer].take_count;
    }
    const Side *side = &state->sides[state->actor];
    const uint8_t *of_kind = HANDS[hand_number(side->hand)].of_kind;
    return choices_of(side, of_kind, SECRET) + choices_of(side, of_kind, DISCARD) +
           choices_of(side, of_kind, GIFT) + choices_of(side, of_kind, COMPETE);
}

ArenaAction arena_legal_action(const ArenaState *whole, uint32_t index) {
    const State *state = state_of(whole);
    if (state->offer != NO_OFFER) {
        return ACTIONS[state->offer].takes[index];
    }
    const Side *side = &state->sides[state->actor];
    int number = hand_number(side->hand);
    // Steps over the kinds that are used up, with no branch for the processor to guess wrong.
    uint32_t start = 0;
    for (Kind kind = SECRET; kind < COMPETE; kind++) {
        uint32_t is_used = ~side->unused >> kind & 1, count = HANDS[number].of_kind[kind];
        index += count * (is_used & (index >= start));
        start += count;
    }
    return CHOICES[HANDS[number].first + index];
}

// Takes the card at this place out of a row of three bits a card.
static inline uint8_t take_card(uint64_t *row, uint32_t place) {
    uint64_t before = ((uint64_t)1 << 3 * place) - 1;
    uint8_t card = *row >> 3 * place & 7;
    *row = (*row & before) | (*row >> 3 & ~before);
    return card;
}

ArenaAction arena_sample_chance(const ArenaState *state, ArenaLuck *luck) {
    (void)state;
    // In octal, so that a digit is a card.
    uint64_t remaining = 0666665555444333221100u;
    ArenaAction deal = IS_DEAL;
    for (uint32_t dealt = 0; dealt < DECK_SIZE; dealt++) {
        uint8_t card = take_card(&remaining, arena_randrange(luck, DECK_SIZE - dealt));
        deal |= (ArenaAction)card << 3 * dealt;
    }
    return deal;
}

static inline void draw_card(State *state) {
    state->sides[state->actor].hand += one_card(state->pile & 7);
    add_drawn(&state->sides[state->actor], state->pile & 7);
    state->pile >>= 3;
    state->pile_size--;
}

static void start_round(State *state, ArenaAction deal) {
    deal >>= 3; // The removed card.
    for (int seat = 0; seat < 2; seat++) {
        Counts hand = 0;
        for (int card = 0; card < HAND_DEALT; card++, deal >>= 3) {
            hand += one_card(deal & 7);
        }
        state->sides[seat] = (Side){.hand = hand, .secret = NO_CARD, .unused = ALL_ACTIONS};
    }
    state->pile = deal & ((1 << 3 * PILE_DEALT) - 1);
    state->pile_size = PILE_DEALT;
    state->actor = state->round++ % 2;
    draw_card(state);
}

typedef struct {
    int charm, geishas;
} Favours;

static Favours favours_of(const State *state, int seat) {
    Favours held = {0, 0};
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        held.charm += CHARM[geisha] * (state->favour[geisha] == seat);
        held.geishas += state->favour[geisha] == seat;
    }
    return held;
}

static bool has_won(const State *state, int seat) {
    Favours held = favours_of(state, seat);
    return (held.charm >= WINNING_CHARM) | (held.geishas >= WINNING_GEISHAS);
}

static void score_round(State *state) {
    for (Side *side = state->sides; side < state->sides + 2; side++) {
        side->placed += one_card(side->secret);
        side->secret = NO_CARD;
    }
    for (int geisha = 0; geisha < GEISHAS; geisha++) {
        int first = count_of(state->sides[0].placed, geisha);
        int second = count_of(state->sides[1].placed, geisha);
        int holder = state->favour[geisha] * (first == second) + (second > first);
        state->favour[geisha] = (int8_t)holder;
    }
    bool is_over = has_won(state, 0) || has_won(state, 1) || state->round >= state->max_rounds;
    state->actor = is_over ? ARENA_OVER : ARENA_CHANCE;
}

// Applies a seat's action and all that follows by itself: the next draw, or scoring.
static inline void play(State *state, const Action *action) {
    Side *side = &state->sides[state->actor];
    if (state->offer != NO_OFFER) {
        side->placed += action->counts;
        state->sides[1 - state->actor].placed += ACTIONS[state->offer].counts - action->counts;
        state->offer = NO_OFFER;
    } else {
        side->hand -= action->counts;
        side->spent = side->spent << 4 * action->size | action->shown;
        side->unused &= (uint8_t)~(1 << action->kind);
        state->actor = 1 - state->actor;
        if (action->kind >= GIFT) {
            state->offer = (int16_t)(action - ACTIONS);
            return;
        }
        side->secret = action->kind == SECRET ? (int8_t)action->cards[0] : side->secret;
        side->discards = action->kind == DISCARD ? action->counts : side->discards;
    }
    if (state->pile_size) {
        draw_card(state);
    } else {
        score_round(state);
    }
}

void arena_apply(ArenaState *state, ArenaAction action) {
    if (action & IS_DEAL) {
        start_round(state_in(state), action);
    } else {
        play(state_in(state), &ACTIONS[action]);
    }
}

void arena_result(const ArenaState *state, ArenaResult *result) {
    int32_t standings[2];
    for (int seat = 0; seat < 2; seat++) {
        Favours held = favours_of(state_of(state), seat);
        // Winning charm beats any number of geishas; short of it, they count first.
        standings[seat] = (held.charm >= WINNING_CHARM) << 16 | held.geishas << 8 | held.charm;
        result->scores[seat] = held.charm;
    }
    arena_rank_by(standings, 2, result->ranks);
}

Counts unseen_by(const State *state, int seat) {
    const Side *ours = &state->sides[seat];
    Counts seen = ours->hand + ours->discards + ours->placed + state->sides[1 - seat].placed;
    seen += ours->secret == NO_CARD ? 0 : one_card(ours->secret);
    seen += state->offer == NO_OFFER ? 0 : ACTIONS[state->offer].counts;
    return WHOLE_DECK - seen;
}

// Returns NO_CARD for a face-down card that the side does not have.
static int spent_card(const Side *side, int mark) {
    uint8_t discards[2];
    if (mark <= THE_SECRET) {
        return mark == THE_SECRET ? side->secret : mark - 1;
    }
    return list_cards(side->discards, discards) ? discards[mark == HIGHER_DISCARD] : NO_CARD;
}

// Takes the side to have got its cards in the order that it spends them, as view.py does.
static void guess_draws(Side *side, int draws, const uint8_t *hand, int in_hand) {
    side->drawn = side->draws = 0;
    for (uint64_t spent = side->spent; side->draws < draws && (in_hand || spent);) {
        int card;
        if (in_hand) {
            card = hand[--in_hand];
        } else {
            card = spent_card(side, spent & 15);
            spent >>= 4;
        }
        if (card != NO_CARD) {
            side->drawn = (uint16_t)(side->drawn << 3 | card);
            side->draws++;
        }
    }
}

void place_unseen(State *state, int seat, const uint8_t *cards, int count) {
    Side *theirs = &state->sides[1 - seat];
    count--; // The removed card.
    theirs->secret = theirs->unused & 1 << SECRET ? NO_CARD : (int8_t)cards[--count];
    theirs->discards = theirs->hand = state->pile = 0;
    if (!(theirs->unused & 1 << DISCARD)) {
        count -= 2;
        theirs->discards = one_card(cards[count]) + one_card(cards[count + 1]);
    }
    for (int place = 0; place < state->pile_size; place++) {
        state->pile |= (uint32_t)cards[place] << 3 * place;
    }
    for (int place = state->pile_size; place < count; place++) {
        theirs->hand += one_card(cards[place]);
    }
    guess_draws(theirs, draws_of(state, 1 - seat), cards + state->pile_size,
                count - state->pile_size);
}

void arena_sample_state(ArenaState *state, int seat, ArenaLuck *luck) {
    uint8_t cards[DECK_SIZE];
    int count = list_cards(unseen_by(state_of(state), seat), cards);
    uint64_t remaining = 0;
    for (int place = 0; place < count; place++) {
        remaining |= (uint64_t)cards[place] << 3 * place;
    }
    for (int place = 0; place < count; place++) {
        cards[place] = take_card(&remaining, arena_randrange(luck, (uint32_t)(count - place)));
    }
    place_unseen(state_in(state), seat, cards, count);
}
