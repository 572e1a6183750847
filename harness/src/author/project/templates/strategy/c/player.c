/* The JSON between xadmin and strategy.c. You need not change this file.
 * xadmin sends only valid JSON, with no white space outside its strings. */
#include "player.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "xadmin.h"

typedef struct {
    Player *player;
    char *reply;
} Seat;

static const Json NONE = {NULL, 0};

Json json_text(const char *text) { return text ? (Json){text, strlen(text)} : NONE; }

bool json_is(Json value, const char *text) {
    return value.start && value.length == strlen(text) && !memcmp(value.start, text, value.length);
}

double json_number(Json value) {
    if (!value.start) return NAN;
    char *end;
    double number = strtod(value.start, &end);
    return end == value.start ? NAN : number;
}

/* Returns the quote that closes a string. A backslash escapes the character after it. */
static const char *end_of_string(const char *quote) {
    const char *end = quote + 1;
    while (*end != '"') end += *end == '\\' ? 2 : 1;
    return end;
}

/* Returns the value that begins at `start`, or no value at the end of an array or an object. */
static Json value_at(const char *start) {
    const char *end = start;
    for (int depth = 0; *end && (depth > 0 || !strchr(",:]}", *end)); end++) {
        if (*end == '[' || *end == '{') depth++;
        if (*end == ']' || *end == '}') depth--;
        if (*end == '"') end = end_of_string(end);
    }
    return end == start ? NONE : (Json){start, (size_t)(end - start)};
}

/* These two walk through an array's items, or an object's keys and values in turn. */
static Json first(Json whole, char bracket) {
    return whole.start && *whole.start == bracket ? value_at(whole.start + 1) : NONE;
}

static Json next(Json part) {
    const char *end = part.start + part.length;
    return *end == ',' || *end == ':' ? value_at(end + 1) : NONE;
}

size_t json_count(Json array) {
    size_t count = 0;
    for (Json item = first(array, '['); item.start; item = next(item)) count++;
    return count;
}

Json json_item(Json array, size_t index) {
    Json item = first(array, '[');
    for (; item.start && index > 0; index--) item = next(item);
    return item;
}

Json json_member(Json object, const char *key) {
    for (Json quoted = first(object, '{'); quoted.start; quoted = next(next(quoted)))
        if (json_is((Json){quoted.start + 1, quoted.length - 2}, key)) return next(quoted);
    return NONE;
}

const char *xadmin_identify(void) { return XADMIN_IDENTITY("*"); }

void *xadmin_create(const char *text) {
    Json setup = json_text(text);
    uint32_t seed = (uint32_t)json_number(json_member(setup, "seed"));
    Seat *seat = calloc(1, sizeof *seat);
    if (seat) seat->player = new_player(seed, json_member(setup, "options"));
    if (seat && seat->player) return seat;
    free(seat);
    return NULL;
}

const char *xadmin_call(void *player, const char *text) {
    Seat *seat = player;
    Json call = json_text(text);
    Json reply = answer(seat->player, json_item(call, 0), json_item(call, 1));
    free(seat->reply);
    seat->reply = reply.start ? calloc(reply.length + 1, 1) : NULL;
    return seat->reply ? memcpy(seat->reply, reply.start, reply.length) : NULL;
}

void xadmin_drop(void *player) {
    Seat *seat = player;
    free(seat->player);
    free(seat->reply);
    free(seat);
}
