/* A Melburnia strategy that plays for its own condition, and ignores its opponent's. */
#include <math.h>
#include <stdlib.h>

#include "melburnia.h"

/* Whatever you want to remember between calls. Each game has a new player. */
struct Player {
    uint32_t seed; /* Draw random numbers from this, and your games can be repeated. */
    bool rules_of_2018;
};

Player *new_player(uint32_t seed, bool rules_of_2018) {
    Player *player = calloc(1, sizeof *player);
    if (player) *player = (Player){seed, rules_of_2018};
    return player;
}

/* What to play in our own column. */
static double pursue(const Matrix *data, Victory victory) {
    int turn = data->rows / 2; /* from 0 */
    double sum = 0;
    for (int row = 0; row < data->rows; row++) sum += data->values[row][victory.column];

    switch (victory.condition) {
    /* An extreme counts only if it occurs once, so there is a better way to play these two. */
    case MAX: return LIMIT;
    case MIN: return -LIMIT;
    case LINEAR:
    case QUADRATIC: return LIMIT * turn / (TURNS - 1);
    case ZERO_M: return -sum;
    case SUM_NEG: return -LIMIT;
    case SUM_POS: return LIMIT;
    }
    return 0;
}

/* Fills in this turn's row, which starts as zeros. */
void take_turn(Player *player, const Matrix *data, Victory victory, double row[COLUMNS]) {
    (void)player;
    row[victory.column] = fmax(-LIMIT, fmin(LIMIT, pursue(data, victory)));
}
