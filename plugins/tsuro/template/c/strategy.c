/* A Tsuro strategy that heads for the middle of the board. tsuro.h has the rules. */
#include <stdlib.h>

#include "tsuro.h"

/* Whatever you want to remember between calls. In a knockout a player has several games. */
struct Player {
    uint32_t seed; /* Draw random numbers from this, and your games can be repeated. */
};

Player *new_player(uint32_t seed) {
    Player *player = calloc(1, sizeof *player);
    if (player) player->seed = seed;
    return player;
}

static int min(int a, int b) { return a < b ? a : b; }

/* How good a board is for us: how far from the edge our next tile would go. */
static int score(const Board *board, int colour) {
    int x, y;
    if (!board->has_avatar[colour] || !faced(board->avatars[colour], &x, &y)) return -1;
    return min(min(x, y), min(SIZE - 1 - x, SIZE - 1 - y));
}

/* Chooses a first tile and where the avatar starts. */
Start initial(Player *player, const Board *board, int colour, const int hand[3]) {
    (void)colour;
    Position starts[MAX_STARTS];
    int count = legal_starts(board, starts);
    return (Start){{hand[0], 0}, starts[player->seed % count]};
}

/* Chooses the tile for the square that the avatar faces. */
Tile take_turn(Player *player, const Board *board, int colour, const int hand[2]) {
    (void)player;
    Tile moves[OPTIONS];
    int count = legal_moves(board, colour, hand, moves);
    Tile best = {hand[0], 0}; /* A rare hand has no legal move, and then any reply loses. */
    int best_score = -2;
    for (int i = 0; i < count; i++) {
        Board after = *board;
        place(&after, colour, moves[i]);
        if (score(&after, colour) > best_score) {
            best = moves[i];
            best_score = score(&after, colour);
        }
    }
    return best;
}
