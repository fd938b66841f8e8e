#include "tests/bench/bench.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Crowd {
    TdJobs *jobs;
    TdGameInstance **instances;
    size_t count;
} Crowd;

// The threads meet after every tick, as they must when the instances are on screen.
static void step_all(void *user) {
    const Crowd *crowd = user;
    if (td_instances_step(crowd->jobs, crowd->instances, crowd->count, 1) != 0)
        bench_fail("an instance faulted");
}

static Crowd gather(int threads, int size) {
    Crowd crowd = {td_jobs_create(threads), td_alloc(NULL, size * sizeof(TdGameInstance *)), size};
    TdGameResource *resource = bench_open(crowd.jobs);
    for (int i = 0; i < size; i++)
        crowd.instances[i] = bench_start(resource, 1);
    return crowd;
}

static double time_on(int threads, int size) {
    Crowd crowd = gather(threads, size);
    return bench_time(step_all, &crowd, 5);
}

typedef struct Tally {
    atomic_int ready, done;
    atomic_llong steps_a_second;
} Tally;

// Each process works from before the first is timed until after the last is.
static void step_apart(Tally *tally, int processes, int size) {
    Crowd crowd = gather(1, size);
    for (tally->ready++; tally->ready < processes;)
        step_all(&crowd);
    double began = td_clock();
    int64_t steps = 0;
    for (; td_clock() - began < 0.4; steps += size)
        step_all(&crowd);
    tally->steps_a_second += (long long)((double)steps / (td_clock() - began));
    for (tally->done++; tally->done < processes;)
        step_all(&crowd);
}

// What the machine itself allows, which is less than its count of cores where those share a cache
// or are halves of one: the same work in a process for each core, sharing nothing and never
// meeting.
static double time_apart(int size) {
    Tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED)
        bench_fail(TD_OUT_OF_MEMORY);
    int cores = td_core_count();
    for (int i = 0; i < cores; i++) {
        pid_t child = fork();
        if (child < 0)
            bench_fail("cannot start a process");
        if (child == 0) {
            step_apart(tally, cores, (size + cores - 1) / cores);
            _exit(0);
        }
    }
    while (wait(NULL) > 0) {
    }
    return size / (double)tally->steps_a_second;
}

static double tandem(int size) {
    bench_write_bouncers(1000);
    double apart = time_apart(size);
    bench_note("on %d cores, where as many processes that never meet take %.3g ms", td_core_count(),
               apart * 1000);
    return time_on(0, size);
}

static double peer(int size) {
    bench_write_bouncers(1000);
    return time_on(1, size);
}

const BenchWorkload bench_parallel = {
    .name = "parallel",
    .doc = "A tick of N instances of 1,000 scripts, all cores against one; speed-up a core.",
    .size = 64,
    .tandem = tandem,
    .peer = peer,
    .peer_name = "one thread",
    .must = 0.85,
    .aim = 0.95,
    .per_core = true,
};
