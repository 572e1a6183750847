/* Reading JSON, and the functions that a strategy defines. player.c does the rest. */
#ifndef PLAYER_H
#define PLAYER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The text of one JSON value, with no zero byte at its end. A string keeps its quotes and escapes.
 * `start` is NULL for no value. What you are given lasts until your function returns. */
typedef struct {
    const char *start;
    size_t length;
} Json;

/* The value that is written in `text`, which is not copied. NULL gives no value. */
Json json_text(const char *text);
/* Whether it is written exactly so, as in json_is(value, "true") or json_is(value, "\"red\""). */
bool json_is(Json value, const char *text);
/* NaN if it is not a number. */
double json_number(Json value);
/* How many items an array has. Anything else has none. */
size_t json_count(Json array);
/* An array's item, from 0, or no value. */
Json json_item(Json array, size_t index);
/* An object's member, or no value. The key has no quotes: json_member(view, "hand"). */
Json json_member(Json object, const char *key);

/* Yours to write, in strategy.c. A player is one block from malloc, and is freed for you. */
typedef struct Player Player;
Player *new_player(uint32_t seed, Json options);
/* Replies to one call. To give up, print why and return no value. */
Json answer(Player *player, Json name, Json arguments);

#endif
