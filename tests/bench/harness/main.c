// tandem-bench: runs each workload on Tandem and on its peer in turn, and prints a table.
#include "tests/bench/harness/measure.h"

#include "runtime/base/file.h"

#include "workloads.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#define DECLARE(name) extern const BenchWorkload bench_##name;
EACH_WORKLOAD(DECLARE)
#define ADDRESS(name) &bench_##name,
static const BenchWorkload *const workloads[] = {EACH_WORKLOAD(ADDRESS)};

// Some peers take a minute for one run of the larger size, which is then long enough to trust.
enum {
    SECONDS_FOR_REPEATS = 45
};

typedef struct Options {
    int runs, size;
    bool quick, no_peer;
} Options;

typedef struct Cell {
    char text[32];
} Cell;

#define ROW "%-14s %9s %10s %10s  %-12s %7s %7s %7s  %s\n"

static Cell figure_cell(double value, BenchUnit unit) {
    static const char *const names[][3] = {
        [BENCH_SECONDS] = {"us", "ms", "s"}, [BENCH_BYTES] = {"KiB", "MiB", "GiB"}};
    Cell cell = {"-"};
    if (!isfinite(value))
        return cell;
    int step = 0;
    for (value *= unit == BENCH_SECONDS ? 1e6 : 1 / 1024.0; step < 2 && value >= 999.5; step++)
        value /= unit == BENCH_SECONDS ? 1000 : 1024;
    snprintf(cell.text, sizeof cell.text, "%.3g %s", value, names[unit][step]);
    return cell;
}

static Cell ratio_cell(double ratio) {
    Cell cell = {"-"};
    if (ratio > 0.2)
        snprintf(cell.text, sizeof cell.text, "%.2f", ratio);
    else if (ratio > 0)
        snprintf(cell.text, sizeof cell.text, ratio > 0.01 ? "1/%.3g" : "1/%.0f", 1 / ratio);
    return cell;
}

static const char *verdict(const BenchWorkload *workload, double ratio) {
    double sign = workload->per_core ? -1 : 1;
    if (isnan(ratio))
        return "";
    if (sign * ratio > sign * workload->must)
        return "MISSES Must";
    return sign * ratio > sign * workload->aim ? "meets Must" : "meets Aim";
}

// False if the measurement failed.
static bool keep_best(BenchFigure *best, BenchFigure next) {
    if (!(next.value >= best->value))
        *best = next;
    return !isnan(next.value);
}

// Prints the row for one size, and gives Tandem's figure: NAN if either side failed. `smaller` is
// its figure at a tenth of this size, or 0.
static double run_size(const BenchWorkload *workload, int size, double smaller, Options options) {
    char folder[TD_PATH_SIZE];
    snprintf(folder, sizeof folder, BENCH_BUILD_DIR "/tests/bench/projects/%s-%d", workload->name,
             size);
    BenchFigure ours = {.value = INFINITY}, theirs = {.value = INFINITY};
    bool ok = true;
    double deadline = td_clock() + SECONDS_FOR_REPEATS;
    for (int run = 0; ok && run < options.runs && td_clock() < deadline; run++) {
        ok = keep_best(&ours, bench_measure(workload->tandem, size, folder)) &&
             (options.no_peer || keep_best(&theirs, bench_measure(workload->peer, size, folder)));
    }

    double ratio = isfinite(theirs.value) ? ours.value / theirs.value : NAN;
    if (workload->per_core)
        ratio = 1 / ratio / td_core_count();
    Cell count = {"-"};
    if (size)
        snprintf(count.text, sizeof count.text, "%d", size);
    char outcome[64];
    snprintf(outcome, sizeof outcome, "%s", ok ? verdict(workload, ratio) : "FAILED");
    if (ok && smaller > 0)
        snprintf(outcome + strlen(outcome), 32, "%sgrew %.1f times", *outcome ? "; " : "",
                 ours.value / smaller);
    printf(ROW, workload->name, count.text, figure_cell(ours.value, workload->unit).text,
           figure_cell(theirs.value, workload->unit).text, workload->peer_name,
           ratio_cell(ratio).text, ratio_cell(workload->must).text, ratio_cell(workload->aim).text,
           outcome);
    if (*ours.note)
        printf("    Tandem: %s\n", ours.note);
    if (*theirs.note)
        printf("    %s: %s\n", workload->peer_name, theirs.note);
    return ok ? ours.value : NAN;
}

static bool run_workload(const BenchWorkload *workload, Options options) {
    if (options.size && workload->size)
        return !isnan(run_size(workload, options.size, 0, options));
    double figure = run_size(workload, workload->size, 0, options);
    if (!isnan(figure) && workload->size && !options.quick)
        figure = run_size(workload, 10 * workload->size, figure, options);
    return !isnan(figure);
}

static const BenchWorkload *find_workload(const char *name) {
    for (size_t i = 0; i < TD_COUNT(workloads); i++) {
        if (strcmp(workloads[i]->name, name) == 0)
            return workloads[i];
    }
    return NULL;
}

static void print_help(void) {
    puts("Usage: ./dev bench [OPTIONS] [NAMES]\n\n"
         "  --runs N   Take the best of N runs of each side (default 5), or of those begun in 45 "
         "s.\n"
         "  --quick    Leave out ten times the size.\n"
         "  --size N   Run at this size alone.\n"
         "  --no-peer  Run Tandem alone, as for a profiler.\n");
    for (size_t i = 0; i < TD_COUNT(workloads); i++)
        printf("  %-14s %s\n", workloads[i]->name, workloads[i]->doc);
}

static int wrong_usage(const char *problem, const char *word) {
    fprintf(stderr, "bench: %s \"%s\" (see ./dev bench --help)\n", problem, word);
    return 2;
}

int main(int count, char **arguments) {
    static const struct option flags[] = {
        {"runs", required_argument, NULL, 'r'}, {"size", required_argument, NULL, 's'},
        {"quick", no_argument, NULL, 'q'},      {"no-peer", no_argument, NULL, 'n'},
        {"help", no_argument, NULL, 'h'},       {0}};
    Options options = {.runs = 5};
    for (int flag; (flag = getopt_long(count, arguments, "h", flags, NULL)) != -1;) {
        if (flag == '?')
            return 2;
        if (flag == 'h') {
            print_help();
            return 0;
        }
        if (flag == 'r' && (options.runs = (int)strtol(optarg, NULL, 10)) < 1)
            return wrong_usage("--runs needs a positive number, not", optarg);
        if (flag == 's' && (options.size = (int)strtol(optarg, NULL, 10)) < 1)
            return wrong_usage("--size needs a positive number, not", optarg);
        options.quick |= flag == 'q';
        options.no_peer |= flag == 'n';
    }
    for (int i = optind; i < count; i++) {
        if (!find_workload(arguments[i]))
            return wrong_usage("there is no workload", arguments[i]);
    }

    printf(ROW, "Workload", "N", "Tandem", "Peer", "", "Ratio", "Must", "Aim", "");
    bool ok = true;
    for (int i = optind; i < count; i++)
        ok &= run_workload(find_workload(arguments[i]), options);
    for (size_t i = 0; optind == count && i < TD_COUNT(workloads); i++)
        ok &= run_workload(workloads[i], options);
    return ok ? 0 : 1;
}
