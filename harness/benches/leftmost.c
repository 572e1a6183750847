/* A Connect Four player that takes its first legal move, so that a long league is soon played. */
#include <string.h>

const char *xadmin_identify(void) { return "{\"abi\":1,\"game\":\"*\"}"; }

void *xadmin_create(const char *setup) {
    static char reply[2];
    (void)setup;
    return reply;
}

const char *xadmin_call(void *player, const char *call) {
    char *reply = player;
    reply[0] = strrchr(call, '[')[1];
    return reply;
}

void xadmin_drop(void *player) { (void)player; }
