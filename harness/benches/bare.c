/* The floor for any harness that isolates its players: forks and pipe round trips on one core.
 * `bare FORKS TRIPS` prints the seconds that the trips took. */
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    long forks = atol(argv[1]), trips = atol(argv[2]) / forks;
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    sched_setaffinity(0, sizeof core, &core);

    double spent = 0;
    for (long child = 0; child < forks; child++) {
        int calls[2], replies[2];
        char byte = 0;
        if (pipe(calls) || pipe(replies)) return 1;
        if (fork() == 0) {
            close(calls[1]);
            while (read(calls[0], &byte, 1) == 1 && write(replies[1], &byte, 1) == 1) {}
            _exit(0);
        }
        double start = now();
        for (long trip = 0; trip < trips; trip++) {
            if (write(calls[1], &byte, 1) != 1 || read(replies[0], &byte, 1) != 1) return 1;
        }
        spent += now() - start;
        close(calls[0]), close(calls[1]), close(replies[0]), close(replies[1]);
        wait(NULL);
    }
    printf("%f\n", spent);
}
