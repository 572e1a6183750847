/* xadmin.h: the plain C interface of an xadmin strategy or game, ABI version 1.
 *
 * A strategy is a shared library that defines the four functions below:
 *
 *     cc -shared -fPIC -O2 -o libmine.so mine.c
 *     xadmin check ./libmine.so --game tsuro
 *
 * Any language that can export C functions will do. This interface is frozen: new games, calls
 * and set-up keys arrive as JSON, so a library that loads today keeps loading.
 *
 * Strings   Each is one JSON value in UTF-8, ending in a zero byte. One that you are given lasts
 *           until your function returns. One that you return stays yours: xadmin copies it before
 *           it calls you again and never frees it, so a literal or a buffer in the player will do.
 * Threads   xadmin calls from one thread, and has at most one player at a time in a process.
 * Printing  Standard output and standard error go to the player's log, whose end is shown if the
 *           player is ejected. Standard input is empty.
 * Failing   Print why and return NULL. That, a crash or a call over the time limit ejects the
 *           player and harms nobody else. No C++ exception may leave these functions.
 *
 * A game is a library with the same four functions, saved as game.so in the game's folder.
 * xadmin_create is then called once, with a set-up that has "role":"game", and xadmin_call answers
 * the line protocol of the manual's game reference: "describe", "start", "next", "play" and so on.
 * The name that a game gives to XADMIN_IDENTITY is not used. Its failing stops the run, and costs
 * no player anything.
 */
#ifndef XADMIN_H
#define XADMIN_H

#define XADMIN_ABI_VERSION 1

/* What xadmin_identify returns. `game` is a string literal: the name of the game that the
 * strategy plays, such as "tsuro", or "*" if it plays any. */
#define XADMIN_IDENTITY(game) "{\"abi\":1,\"game\":\"" game "\"}"

/* The same, for a strategy that wants to know its bank. In a game that has one, each call then has
 * a third item, as in ["take-turn",[view,legal],{"bank_seconds":171.4}]. */
#define XADMIN_IDENTITY_WITH_BANK(game) "{\"abi\":1,\"game\":\"" game "\",\"bank\":true}"

/* Keeps the functions visible under -fvisibility=hidden. */
#if defined(__GNUC__)
#define XADMIN_EXPORT __attribute__((visibility("default")))
#else
#define XADMIN_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Says which ABI version and game this library is for. Called once, before the others. */
XADMIN_EXPORT const char *xadmin_identify(void);

/* Makes a player, and returns any pointer but NULL. The set-up may gain keys:
 *
 *     {"protocol":1,"game":"tsuro","options":{"deck":"cycle"},"seed":2786912041}
 *
 * The seed is below 2^32. Draw all random numbers from it, and a tournament can be repeated.
 * In a knockout one player plays several games. If the game has a kit, "kit" is its folder. */
XADMIN_EXPORT void *xadmin_create(const char *setup);

/* Answers one call, [name, [arguments]], which has no white space outside its strings:
 *
 *     ["playing-as",["red"]]  ->  "void"     (with its quotes: "\"void\"" in C)
 *
 * Most games have one call, whose `legal` is a list of moves, or null if the game lists none:
 *
 *     ["take-turn",[view,legal]]  ->  a move
 *
 * A game with calls of its own lists them with its rules. */
XADMIN_EXPORT const char *xadmin_call(void *player, const char *call);

/* Frees a player, before the next is created in the same process. A process that is no longer
 * needed is ended without this call, so do nothing here that matters. */
XADMIN_EXPORT void xadmin_drop(void *player);

#ifdef __cplusplus
}
#endif

#endif
