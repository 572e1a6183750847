/* The JSON between xadmin and strategy.c. You need not change this file. */
#include "melburnia.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "xadmin.h"

static const char *const CONDITIONS[] = {
    "\"Max\"", "\"Min\"", "\"Linear\"", "\"Quadratic\"", "\"ZeroM\"", "\"SumNeg\"", "\"SumPos\"",
};

/* A column's name has up to 100 characters, and JSON may take six bytes for each. */
enum { MAX_NAME = 2 + 6 * 100, MAX_NUMBER = 32 };

typedef struct {
    Player *player;
    char reply[COLUMNS * (MAX_NAME + MAX_NUMBER)];
} Seat;

/* A JSON string as it was written, with its quotes and escapes. */
typedef struct {
    const char *start;
    int length;
} Name;

/* Each reader takes the text that is left, and moves past what it reads. */
static bool skip(const char **text, const char *expected) {
    if (strncmp(*text, expected, strlen(expected)) != 0) return false;
    *text += strlen(expected);
    return true;
}

static Name read_name(const char **text) {
    const char *start = strchr(*text, '"');
    const char *end = start + 1;
    /* A backslash escapes the character after it, which may be a quote. */
    while (*end != '"') end += *end == '\\' ? 2 : 1;
    *text = end + 1;
    return (Name){start, (int)(*text - start)};
}

static void read_column(const char **text, Matrix *data, int column) {
    skip(text, ":[");
    for (data->rows = 0; **text != ']' && data->rows < MAX_ROWS; skip(text, ",")) {
        char *end;
        data->values[data->rows++][column] = strtod(*text, &end);
        *text = end;
    }
}

static Victory read_victory(const char **text, const Name names[COLUMNS]) {
    Victory victory = {MAX, 0};
    Name condition = read_name(text);
    Name column = read_name(text);
    for (Condition each = MAX; each <= SUM_POS; each++)
        if (strncmp(condition.start, CONDITIONS[each], condition.length) == 0)
            victory.condition = each;
    for (int each = 0; each < COLUMNS; each++)
        if (strncmp(column.start, names[each].start, column.length) == 0) victory.column = each;
    return victory;
}

const char *xadmin_identify(void) { return XADMIN_IDENTITY("melburnia"); }

void *xadmin_create(const char *setup) {
    const char *key = strstr(setup, "\"seed\":");
    uint32_t seed = key ? strtoul(strchr(key, ':') + 1, NULL, 10) : 0;
    Seat *seat = calloc(1, sizeof *seat);
    if (seat) seat->player = new_player(seed, strstr(setup, "\"rules\":\"2018\"") != NULL);
    if (seat && seat->player) return seat;
    free(seat);
    return NULL;
}

const char *xadmin_call(void *player, const char *call) {
    Seat *seat = player;
    if (!skip(&call, "[\"take-turn\",[{")) return "\"void\"";

    Matrix data = {0};
    Name names[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
        names[column] = read_name(&call);
        read_column(&call, &data, column);
    }
    double row[COLUMNS] = {0};
    take_turn(seat->player, &data, read_victory(&call, names), row);

    char *end = seat->reply;
    for (int column = 0; column < COLUMNS; column++) {
        end += sprintf(end, "%c%.*s:", column ? ',' : '{', names[column].length, names[column].start);
        /* JSON has no NaN or infinity. As a string, the referee can quote it with its column. */
        end += sprintf(end, isfinite(row[column]) ? "%.17g" : "\"<%g>\"", row[column]);
    }
    strcpy(end, "}");
    return seat->reply;
}

void xadmin_drop(void *player) {
    free(((Seat *)player)->player);
    free(player);
}
