/* Tsuro's rules, and the JSON between xadmin and strategy.c. You need not change this file. */
#include "tsuro.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "xadmin.h"

/* The four paths of each unrotated tile, by index. Each pair of letters is one path's ports. */
static const char *const PATHS[] = {
    "AEBFCHDG", "AEBFCGDH", "AFBECHDG", "AEBDCGFH", "AHBCDEFG", "AEBCDHFG", "AEBCDGFH",
    "ADBGCFEH", "ADBFCGEH", "ADBECHFG", "ADBECGFH", "ADBCEHFG", "ACBHDFEG", "ACBHDEFG",
    "ACBGDFEH", "ACBGDEFH", "ACBFDHEG", "ACBFDGEH", "ACBEDHFG", "ACBEDGFH", "ACBDEHFG",
    "ACBDEGFH", "ABCHDGEF", "ABCHDFEG", "ABCHDEFG", "ABCGDHEF", "ABCGDFEH", "ABCGDEFH",
    "ABCFDHEG", "ABCFDGEH", "ABCEDHFG", "ABCEDGFH", "ABCDEHFG", "ABCDEGFH", "ABCDEFGH",
};
static const char *const COLOUR_NAMES[COLOURS] = {"white", "black", "red", "green", "blue"};
/* For each port, the port of the next square that it touches. */
static const int OPPOSITE[8] = {5, 4, 7, 6, 1, 0, 3, 2};
/* The step across each side of a square, clockwise from the top. */
static const int EAST[4] = {0, 1, 0, -1};
static const int SOUTH[4] = {-1, 0, 1, 0};

int exit_port(Tile tile, int entrance) {
    const char *paths = PATHS[tile.index];
    int shift = tile.degrees / 45;
    long end = strchr(paths, 'A' + (entrance + 8 - shift) % 8) - paths;
    long other_end = end % 2 == 0 ? end + 1 : end - 1;
    return (paths[other_end] - 'A' + shift) % 8;
}

bool faced(Position position, int *x, int *y) {
    *x = position.x + EAST[position.port / 2];
    *y = position.y + SOUTH[position.port / 2];
    return 0 <= *x && *x < SIZE && 0 <= *y && *y < SIZE;
}

/* Whether this square and those beside it are all empty. */
static bool is_free_start(const Board *board, int x, int y) {
    for (int port = 0; port < 8; port += 2) {
        int next_x, next_y;
        bool has_neighbour = faced((Position){port, x, y}, &next_x, &next_y);
        if (has_neighbour && board->has_tile[next_x][next_y]) return false;
    }
    return !board->has_tile[x][y];
}

int legal_starts(const Board *board, Position starts[MAX_STARTS]) {
    int count = 0, x = 0, y = 0;
    /* This walks round the rim, clockwise from (0,0). */
    for (int step = 0; step < 4 * (SIZE - 1); step++) {
        int heading = (step / (SIZE - 1) + 1) % 4;
        x += EAST[heading];
        y += SOUTH[heading];
        if (!is_free_start(board, x, y)) continue;
        for (int port = 0; port < 8; port++) {
            Position start = {port, x, y};
            int next_x, next_y;
            if (faced(start, &next_x, &next_y)) starts[count++] = start;
        }
    }
    return count;
}

static bool same(Position a, Position b) { return a.port == b.port && a.x == b.x && a.y == b.y; }

/* Moves a position to the end of its path. Returns PLAIN at an empty square, SUICIDE at the edge,
 * and LOOP if the path has no end. */
static Kind follow(const Board *board, Position *at) {
    Position start = *at;
    for (int x, y; faced(*at, &x, &y);) {
        if (!board->has_tile[x][y]) return PLAIN;
        *at = (Position){exit_port(board->tiles[x][y], OPPOSITE[at->port]), x, y};
        if (same(*at, start)) return LOOP;
    }
    return SUICIDE;
}

static bool shares_a_port(const Board *board, int colour) {
    for (int other = 0; other < COLOURS; other++)
        if (other != colour && board->has_avatar[colour] && board->has_avatar[other] &&
            same(board->avatars[colour], board->avatars[other]))
            return true;
    return false;
}

/* Whether avatars share a port after a move, in a way that they did not before it. */
static bool is_collision(const Board *before, const Board *after) {
    bool shared = false, changed = false;
    for (int colour = 0; colour < COLOURS; colour++) {
        bool shares = shares_a_port(after, colour);
        shared |= shares;
        changed |= shares != shares_a_port(before, colour) ||
                   (shares && !same(before->avatars[colour], after->avatars[colour]));
    }
    return shared && changed;
}

Kind place(Board *board, int colour, Tile tile) {
    Board after = *board;
    int x, y;
    faced(board->avatars[colour], &x, &y);
    after.has_tile[x][y] = true;
    after.tiles[x][y] = tile;

    bool looped = false;
    for (int each = 0; each < COLOURS; each++) {
        if (!after.has_avatar[each]) continue;
        Kind end = follow(&after, &after.avatars[each]);
        after.has_avatar[each] = end == PLAIN;
        if (end == LOOP) {
            board->has_avatar[each] = false;
            looped = true;
        }
    }
    if (looped) return LOOP; /* No tile is laid, and nobody else moves. */
    bool collided = is_collision(board, &after);
    *board = after;
    if (collided) return COLLISION;
    return after.has_avatar[colour] ? PLAIN : SUICIDE;
}

int legal_moves(const Board *board, int colour, const int hand[2], Tile moves[OPTIONS]) {
    Kind kinds[OPTIONS];
    bool all_alike = true;
    for (int i = 0; i < OPTIONS; i++) {
        Board copy = *board;
        moves[i] = (Tile){hand[i / 4], i % 4 * 90};
        kinds[i] = place(&copy, colour, moves[i]);
        all_alike &= kinds[i] == kinds[0];
    }
    int count = 0;
    for (int i = 0; i < OPTIONS; i++)
        if (all_alike || kinds[i] == PLAIN || kinds[i] == COLLISION) moves[count++] = moves[i];
    return count;
}

/* The rest of this file answers calls. Each reader takes the text that is left, and moves past what it reads. */

typedef struct {
    Player *player;
    int colour;
    char reply[80];
} Seat;

static bool skip(const char **text, const char *expected) {
    if (strncmp(*text, expected, strlen(expected)) != 0) return false;
    *text += strlen(expected);
    return true;
}

static int read_number(const char **text) {
    char *end;
    long number = strtol(*text + strcspn(*text, "0123456789"), &end, 10);
    *text = end;
    return (int)number;
}

static int read_colour(const char **text) {
    int colour = 0;
    while (colour < COLOURS - 1 && strncmp(*text, COLOUR_NAMES[colour], 3) != 0) colour++;
    *text += strcspn(*text, "\"");
    return colour;
}

/* Reads entries, [[index,degrees],x,y] or [[index,degrees],colour,port,x,y], and then a hand. */
static Board read_board(const char *text, int *hand, int hand_size) {
    Board board = {0};
    while (skip(&text, "[[")) {
        Tile tile;
        Position at = {0};
        int colour = -1;
        tile.index = read_number(&text);
        tile.degrees = read_number(&text);
        if (skip(&text, "],\"")) {
            colour = read_colour(&text);
            skip(&text, "\",\"");
            at.port = *text - 'A';
        }
        at.x = read_number(&text);
        at.y = read_number(&text);
        skip(&text, "],");
        board.has_tile[at.x][at.y] = true;
        board.tiles[at.x][at.y] = tile;
        if (colour >= 0) {
            board.has_avatar[colour] = true;
            board.avatars[colour] = at;
        }
    }
    for (int i = 0; i < hand_size; i++) hand[i] = read_number(&text);
    return board;
}

const char *xadmin_identify(void) { return XADMIN_IDENTITY("tsuro"); }

void *xadmin_create(const char *setup) {
    const char *seed = strstr(setup, "\"seed\":");
    Seat *seat = calloc(1, sizeof *seat);
    if (seat) seat->player = new_player(seed ? strtoul(strchr(seed, ':') + 1, NULL, 10) : 0);
    if (seat && seat->player) return seat;
    free(seat);
    return NULL;
}

const char *xadmin_call(void *player, const char *call) {
    Seat *seat = player;
    int hand[3];
    if (skip(&call, "[\"initial\",[[")) {
        Board board = read_board(call, hand, 3);
        Start start = initial(seat->player, &board, seat->colour, hand);
        snprintf(seat->reply, sizeof seat->reply, "[[%d,%d],\"%c\",%d,%d]", start.tile.index,
                 start.tile.degrees, 'A' + start.position.port, start.position.x, start.position.y);
        return seat->reply;
    }
    if (skip(&call, "[\"take-turn\",[[")) {
        Board board = read_board(call, hand, 2);
        Tile tile = take_turn(seat->player, &board, seat->colour, hand);
        snprintf(seat->reply, sizeof seat->reply, "[%d,%d]", tile.index, tile.degrees);
        return seat->reply;
    }
    if (skip(&call, "[\"playing-as\",[\"")) seat->colour = read_colour(&call);
    return "\"void\"";
}

void xadmin_drop(void *player) {
    free(((Seat *)player)->player);
    free(player);
}
