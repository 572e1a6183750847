/* Analytica Melburnia, and the functions that a strategy defines. melburnia.c does the rest. */
#ifndef MELBURNIA_H
#define MELBURNIA_H

#include <stdbool.h>
#include <stdint.h>

enum { COLUMNS = 5, TURNS = 10, MAX_ROWS = 2 * TURNS + 1 };

/* Every value must be from -LIMIT to LIMIT. */
#define LIMIT 1023.0

/* Each turn adds two rows, the first player's first. The 2018 rules open with a row of zeros. */
typedef struct {
    int rows;
    double values[MAX_ROWS][COLUMNS];
} Matrix;

typedef enum { MAX, MIN, LINEAR, QUADRATIC, ZERO_M, SUM_NEG, SUM_POS } Condition;

/* What must hold at the end, and in which column. */
typedef struct {
    Condition condition;
    int column;
} Victory;

/* Yours to write, in strategy.c. A player is one block from malloc, and is freed for you. */
typedef struct Player Player;
Player *new_player(uint32_t seed, bool rules_of_2018);
void take_turn(Player *player, const Matrix *data, Victory victory, double row[COLUMNS]);

#endif
