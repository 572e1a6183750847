/* Tsuro's rules, and the functions that a strategy defines. tsuro.c does the rest. */
#ifndef TSURO_H
#define TSURO_H

#include <stdbool.h>
#include <stdint.h>

enum { SIZE = 10, COLOURS = 5, OPTIONS = 8, MAX_STARTS = 4 * SIZE * 8 };

/* An index from 0 to 34, turned clockwise by 0, 90, 180 or 270 degrees. */
typedef struct { int index, degrees; } Tile;

/* (0, 0) is top left. Ports A to H are 0 to 7, clockwise from the left of the top side. */
typedef struct { int port, x, y; } Position;

typedef struct { Tile tile; Position position; } Start;

/* Colours are 0 to 4: white, black, red, green and blue. Copy a board to look ahead. */
typedef struct {
    bool has_tile[SIZE][SIZE]; /* by x, then y */
    Tile tiles[SIZE][SIZE];
    bool has_avatar[COLOURS];
    Position avatars[COLOURS];
} Board;

typedef enum { PLAIN, COLLISION, SUICIDE, LOOP } Kind;

/* The other end of the tile's path that begins at `entrance`. */
int exit_port(Tile tile, int entrance);

/* Gives the square beyond a position's port, or false at the board's edge. */
bool faced(Position position, int *x, int *y);

/* Lists the legal places for a first tile, clockwise from (1, 0), and returns how many. */
int legal_starts(const Board *board, Position starts[MAX_STARTS]);

/* Lists the legal moves of a colour that is on the board, and returns how many: perhaps 0. */
int legal_moves(const Board *board, int colour, const int hand[2], Tile moves[OPTIONS]);

/* Lays the tile, legal or not, on the square that `colour` faces, and moves the avatars. */
Kind place(Board *board, int colour, Tile tile);

/* Yours to write, in strategy.c. A player is one block from malloc, and is freed for you. */
typedef struct Player Player;
Player *new_player(uint32_t seed);
Start initial(Player *player, const Board *board, int colour, const int hand[3]);
Tile take_turn(Player *player, const Board *board, int colour, const int hand[2]);

#endif
