// The referee's matches: a batch of turns out, a batch of indices in. matches.py is the caller.
#include <stdlib.h>
#include <string.h>

#include "keyed_luck.h"
#include "wire.h"

// The fields of arena.proto.
enum { RESPONSE_TURNS = 1, RESPONSE_ENDED };
enum {
    TURN_ID = 1,
    TURN_MATCH_ID,
    TURN_GAME,
    TURN_SEAT,
    TURN_ACTION_COUNT,
    TURN_MOVE_TIME_MS,
    TURN_TIME_BANK_MS,
    TURN_SEED,
    TURN_DECISION
};
enum { END_MATCH_ID = 1, END_GAME, END_SEAT, END_RANKS, END_SCORES, END_OBSERVATION = 7 };
enum { ANY_TYPE_URL = 1, ANY_VALUE };
enum { TURN_OBSERVATION = 1, TURN_LEGAL_ACTIONS };

// What a call returns in place of a seat or a count.
enum { ILLEGAL_INDEX = -3, NO_SUCH_MATCH = -4, OUT_OF_MEMORY = -5 };

typedef struct {
    uint64_t seed;
    double seconds;
    uint32_t decisions, move_time_ms, time_bank_ms;
} Seat;

typedef struct {
    ArenaState state;
    LuckKey deal_key;
    Seat seats[ARENA_MOST_PLAYERS];
    // `moves` is the record's moves in JSON, without the closing bracket.
    ArenaBytes id, history, moves;
    bool started;
} Match;

typedef struct {
    // What the latest call wrote. It is first, so that Python finds it.
    ArenaBytes out;
    ArenaState start;
    ArenaBytes game, decision_type_url, observation_type_url;
    Match *matches;
    uint32_t capacity;
} Matches;

// What `arena_matches_report` tells. `ends` are where each seat's MatchEnd stops in `out`.
typedef struct {
    ArenaResult result;
    double seconds[ARENA_MOST_PLAYERS];
    uint32_t decisions[ARENA_MOST_PLAYERS], moves_end, ends[ARENA_MOST_PLAYERS];
} Report;

void arena_matches_free(Matches *all) {
    for (uint32_t number = 0; number < all->capacity; number++) {
        wire_free(&all->matches[number].id);
        wire_free(&all->matches[number].history);
        wire_free(&all->matches[number].moves);
    }
    wire_free(&all->out);
    wire_free(&all->game);
    wire_free(&all->decision_type_url);
    wire_free(&all->observation_type_url);
    free(all->matches);
    free(all);
}

static bool keep_text(ArenaBytes *kept, const char *text) {
    wire_append(kept, text, strlen(text));
    return !kept->failed;
}

Matches *arena_matches_new(const ArenaState *start, const char *game, const char *decision_type_url,
                           const char *observation_type_url) {
    Matches *all = calloc(1, sizeof *all);
    if (!all) {
        return NULL;
    }
    all->start = *start;
    if (keep_text(&all->game, game) && keep_text(&all->decision_type_url, decision_type_url) &&
        keep_text(&all->observation_type_url, observation_type_url)) {
        return all;
    }
    arena_matches_free(all);
    return NULL;
}

static Match *find_match(const Matches *all, uint32_t number) {
    return number < all->capacity && all->matches[number].started ? &all->matches[number] : NULL;
}

static bool make_room(Matches *all, uint32_t number) {
    if (number < all->capacity) {
        return true;
    }
    uint32_t capacity = number + number / 2 + 1;
    Match *matches = capacity > number ? realloc(all->matches, capacity * sizeof(Match)) : NULL;
    if (!matches) {
        return false;
    }
    memset(matches + all->capacity, 0, (capacity - all->capacity) * sizeof(Match));
    all->matches = matches;
    all->capacity = capacity;
    return true;
}

static void record_and_apply(Match *match, int actor, ArenaAction action) {
    char move[ARENA_TEXT_SIZE + 16], *end = arena_write_text(move, match->moves.size ? ",[" : "[[");
    end = actor < 0 ? arena_write_text(end, "null") : arena_write_number(end, (uint32_t)actor);
    end = arena_write_text(end, ",\"");
    arena_action_text(action, end);
    end = arena_write_text(end + strlen(end), "\"]");
    wire_append(&match->moves, move, (size_t)(end - move));
    arena_encode_events(&match->state, action, &match->history);
    arena_apply(&match->state, action);
}

// Lets chance move, and returns the next seat.
static int advance(Match *match) {
    int actor;
    while ((actor = arena_actor(&match->state)) == ARENA_CHANCE) {
        char place[ARENA_TEXT_SIZE];
        KeyedLuck keyed;
        arena_chance_place(&match->state, place);
        luck_set_label(&keyed, &match->deal_key, place);
        record_and_apply(match, actor, arena_sample_chance(&match->state, &(ArenaLuck){0, &keyed}));
    }
    return match->id.failed || match->history.failed || match->moves.failed ? OUT_OF_MEMORY : actor;
}

// `seats` has each seat's seed in 64 bits, and then each one's move time and time bank in 32.
// Returns the first seat to move.
int arena_matches_start(Matches *all, uint32_t number, const uint8_t *id, size_t id_size,
                        const uint8_t *deal_key, size_t key_size, const uint8_t *seats) {
    if (key_size > KEY_MOST_BYTES) {
        return NO_SUCH_MATCH;
    }
    if (!make_room(all, number)) {
        return OUT_OF_MEMORY;
    }
    Match *match = &all->matches[number];
    match->started = true;
    match->state = all->start;
    match->id.size = match->history.size = match->moves.size = 0;
    wire_append(&match->id, id, id_size);
    luck_set_key(&match->deal_key, deal_key, key_size);
    size_t players = (size_t)arena_players(&match->state);
    for (size_t place = 0; place < players; place++) {
        Seat *seat = &match->seats[place];
        *seat = (Seat){0};
        memcpy(&seat->seed, seats + 8 * place, 8);
        memcpy(&seat->move_time_ms, seats + 8 * (players + place), 4);
        memcpy(&seat->time_bank_ms, seats + 8 * (players + place) + 4, 4);
    }
    return advance(match);
}

int arena_matches_release(Matches *all, uint32_t number) {
    Match *match = find_match(all, number);
    if (!match) {
        return NO_SUCH_MATCH;
    }
    match->started = false;
    return 0;
}

// As `turn_seed` in messages.py.
static uint32_t turn_seed(const Seat *seat) {
    uint64_t mixed = seat->seed + seat->decisions * 0x9E3779B97F4A7C15u;
    return (uint32_t)((mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u >> 32);
}

static void encode_turn(Matches *all, const Match *match, uint32_t turn_id) {
    ArenaBytes *out = &all->out;
    int actor = arena_actor(&match->state);
    const Seat *seat = &match->seats[actor];
    uint32_t count = arena_action_count(&match->state);
    size_t turn = wire_open(out, RESPONSE_TURNS);
    wire_number(out, TURN_ID, turn_id);
    wire_bytes(out, TURN_MATCH_ID, match->id.data, match->id.size);
    wire_bytes(out, TURN_GAME, all->game.data, all->game.size);
    wire_number(out, TURN_SEAT, (uint32_t)actor);
    wire_number(out, TURN_ACTION_COUNT, count);
    wire_number(out, TURN_MOVE_TIME_MS, seat->move_time_ms);
    wire_number(out, TURN_TIME_BANK_MS, seat->time_bank_ms);
    wire_number(out, TURN_SEED, turn_seed(seat));
    size_t any = wire_open(out, TURN_DECISION);
    wire_bytes(out, ANY_TYPE_URL, all->decision_type_url.data, all->decision_type_url.size);
    size_t decision = wire_open(out, ANY_VALUE);
    size_t observation = wire_open(out, TURN_OBSERVATION);
    arena_encode_observation(&match->state, actor, &match->history, out);
    wire_close(out, observation);
    for (uint32_t index = 0; index < count; index++) {
        size_t action = wire_open(out, TURN_LEGAL_ACTIONS);
        arena_encode_action(arena_legal_action(&match->state, index), out);
        wire_close(out, action);
    }
    wire_close(out, decision);
    wire_close(out, any);
    wire_close(out, turn);
}

// Writes a PlayResponse with the turns of as many of these matches as fit in under `most_bytes`,
// and at least one. Returns how many.
int arena_matches_turns(Matches *all, const uint32_t *numbers, uint32_t count,
                        uint32_t first_turn_id, size_t most_bytes) {
    all->out.size = 0;
    uint32_t taken = 0;
    for (; taken < count; taken++) {
        const Match *match = find_match(all, numbers[taken]);
        if (!match || arena_actor(&match->state) < 0) {
            return NO_SUCH_MATCH;
        }
        size_t before = all->out.size;
        encode_turn(all, match, first_turn_id + taken);
        if (all->out.size >= most_bytes && taken) {
            all->out.size = before;
            break;
        }
    }
    return all->out.failed ? OUT_OF_MEMORY : (int)taken;
}

// Plays an index in each match, and writes a byte for each: its next seat, or ILLEGAL_INDEX if it
// was left as it was.
int arena_matches_play(Matches *all, const uint32_t *numbers, const uint32_t *indices,
                       uint32_t count, double seconds_each) {
    for (uint32_t place = 0; place < count; place++) {
        if (!find_match(all, numbers[place])) {
            return NO_SUCH_MATCH;
        }
    }
    all->out.size = 0;
    for (uint32_t place = 0; place < count; place++) {
        Match *match = &all->matches[numbers[place]];
        int next = ILLEGAL_INDEX;
        if (indices[place] < arena_action_count(&match->state)) {
            int actor = arena_actor(&match->state);
            match->seats[actor].decisions++;
            match->seats[actor].seconds += seconds_each;
            record_and_apply(match, actor, arena_legal_action(&match->state, indices[place]));
            next = advance(match);
        }
        if (next == OUT_OF_MEMORY) {
            return next;
        }
        wire_byte(&all->out, (uint8_t)next);
    }
    return all->out.failed ? OUT_OF_MEMORY : 0;
}

static void encode_end(Matches *all, const Match *match, const ArenaResult *result, int seat) {
    ArenaBytes *out = &all->out;
    int players = arena_players(&match->state);
    size_t end = wire_open(out, RESPONSE_ENDED);
    wire_bytes(out, END_MATCH_ID, match->id.data, match->id.size);
    wire_bytes(out, END_GAME, all->game.data, all->game.size);
    wire_number(out, END_SEAT, (uint32_t)seat);
    size_t ranks = wire_open(out, END_RANKS);
    for (int other = 0; other < players; other++) {
        wire_varint(out, (uint32_t)result->ranks[other]);
    }
    wire_close(out, ranks);
    size_t scores = wire_open(out, END_SCORES);
    for (int other = 0; other < players; other++) {
        wire_varint(out, wire_zigzag(result->scores[other]));
    }
    wire_close(out, scores);
    size_t any = wire_open(out, END_OBSERVATION);
    wire_bytes(out, ANY_TYPE_URL, all->observation_type_url.data, all->observation_type_url.size);
    size_t observation = wire_open(out, ANY_VALUE);
    arena_encode_observation(&match->state, seat, &match->history, out);
    wire_close(out, observation);
    wire_close(out, any);
    wire_close(out, end);
}

// Writes the moves so far and, if the match is over, each seat's end. Returns the seat to move.
int arena_matches_report(Matches *all, uint32_t number, Report *report) {
    const Match *match = find_match(all, number);
    if (!match) {
        return NO_SUCH_MATCH;
    }
    int actor = arena_actor(&match->state);
    all->out.size = 0;
    wire_append(&all->out, match->moves.data, match->moves.size);
    keep_text(&all->out, match->moves.size ? "]" : "[]");
    report->moves_end = (uint32_t)all->out.size;
    if (actor == ARENA_OVER) {
        arena_result(&match->state, &report->result);
    }
    for (int seat = 0; seat < arena_players(&match->state); seat++) {
        report->seconds[seat] = match->seats[seat].seconds;
        report->decisions[seat] = match->seats[seat].decisions;
        if (actor == ARENA_OVER) {
            encode_end(all, match, &report->result, seat);
        }
        report->ends[seat] = (uint32_t)all->out.size;
    }
    return all->out.failed ? OUT_OF_MEMORY : actor;
}

// Writes what a seat would observe now: in the true state, or with a seed, in one drawn from what
// `guesser` knows.
int arena_matches_observation(Matches *all, uint32_t number, uint32_t seat, uint32_t guesser,
                              const uint64_t *seed) {
    const Match *match = find_match(all, number);
    uint32_t players = (uint32_t)arena_players(&all->start);
    if (!match || seat >= players || guesser >= players) {
        return NO_SUCH_MATCH;
    }
    ArenaState state = match->state;
    if (seed) {
        if (arena_actor(&state) < 0) {
            return NO_SUCH_MATCH;
        }
        arena_sample_state(&state, (int)guesser, &(ArenaLuck){*seed, NULL});
    }
    all->out.size = 0;
    arena_encode_observation(&state, (int)seat, &match->history, &all->out);
    return all->out.failed ? OUT_OF_MEMORY : 0;
}
