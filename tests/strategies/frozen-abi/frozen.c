/* A Melburnia plugin for version 1 of the C interface, which plays 1 in every column. It does not
 * include xadmin.h. Never edit it: it stands for every plugin that has already been built. */
#include <stdio.h>
#include <stdlib.h>

const char *xadmin_identify(void) { return "{\"abi\":1,\"game\":\"melburnia\"}"; }

void *xadmin_create(const char *setup) { return setup ? malloc(1000) : NULL; }

#define COLUMN "%*[^\"]\"%100[^\"]\""

const char *xadmin_call(void *player, const char *call) {
    char a[101], b[101], c[101], d[101], e[101];
    if (sscanf(call, "[\"take-turn\"" COLUMN COLUMN COLUMN COLUMN COLUMN, a, b, c, d, e) != 5)
        return "\"void\"";
    sprintf(player, "{\"%s\":1,\"%s\":1,\"%s\":1,\"%s\":1,\"%s\":1}", a, b, c, d, e);
    return player;
}

void xadmin_drop(void *player) { free(player); }
