/* A strategy that plays a legal move at random. Make it choose well. */
#include <stdio.h>
#include <stdlib.h>

#include "player.h"

/* Whatever you want to remember between calls. */
struct Player {
    uint32_t random; /* It starts as the seed, so that your games can be repeated. */
};

Player *new_player(uint32_t seed, Json options) {
    (void)options;
    Player *player = calloc(1, sizeof *player);
    if (player) player->random = seed;
    return player;
}

static size_t random_below(Player *player, size_t bound) {
    player->random = player->random * 1664525 + 1013904223;
    return (uint64_t)player->random * bound >> 32;
}

/* Chooses a move. The view is all that this player may know. To see its shape:
 * printf("%.*s\n", (int)view.length, view.start); */
static Json take_turn(Player *player, Json view, Json legal) {
    (void)view;
    if (json_is(legal, "null")) {
        /* Some games do not list their moves. Write one as the rules describe, into a buffer in
         * the player, and return json_text(buffer). */
        puts("this game lists no moves, so take_turn must build one");
        return json_text(NULL);
    }
    return json_item(legal, random_below(player, json_count(legal)));
}

/* If the game has calls of its own, add them here. One that only informs is answered "void". */
Json answer(Player *player, Json name, Json arguments) {
    if (json_is(name, "\"take-turn\""))
        return take_turn(player, json_item(arguments, 0), json_item(arguments, 1));
    return json_text("\"void\"");
}
