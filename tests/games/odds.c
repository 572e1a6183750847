/* A game in plain C. Both seats show one or two fingers at once, and seat 0 wins an odd total. */
#include <stdio.h>
#include <string.h>

#include "xadmin.h"

static int shown[2];

const char *xadmin_identify(void) { return XADMIN_IDENTITY("odds"); }

void *xadmin_create(const char *setup) { return strstr(setup, "\"role\":\"game\"") ? shown : NULL; }

const char *xadmin_call(void *game, const char *call) {
    (void)game;
    int seat, fingers;
    if (strstr(call, "[\"describe\",") == call) return "{\"seats\":2,\"lists_moves\":true}";
    if (strstr(call, "[\"start\",") == call) {
        shown[0] = shown[1] = 0;
        return "null";
    }
    if (sscanf(call, "[\"play\",[%d,%d", &seat, &fingers) == 2) {
        shown[seat] = fingers;
        return "null";
    }
    if (!shown[0])
        return "{\"turns\":[{\"seat\":0,\"view\":\"odd\",\"legal\":[1,2]},"
               "{\"seat\":1,\"view\":\"even\",\"legal\":[1,2]}]}";
    return (shown[0] + shown[1]) % 2 ? "{\"scores\":[1,0]}" : "{\"scores\":[0,1]}";
}

void xadmin_drop(void *game) { (void)game; }
