// The contact solver with the eight lanes of AVX2. On other processors this is a second copy that
// is never chosen. GCC for Windows does not align the stack for them, so it needs the assembler's
// help.
#if defined(__x86_64__) && (!defined(_WIN32) || defined(TD_UNALIGNED_VECTOR_MOVES))
#define LANES 8
#define LANE_TARGET __attribute__((target("avx2")))
#endif

#include "systems/physics/dynamics/contact_solver.h"

const TdLanes td_wide_lanes = {LANES, sizeof(Batch), run_batches};

bool td_wide_lanes_work(void) {
#if LANES == 8
    enum {
        HAS_XGETBV_AND_AVX = 3 << 27, // of leaf 1, in ECX
        SAVES_WIDE_REGISTERS = 6,     // the operating system, by XGETBV
        HAS_AVX2 = 1 << 5,            // of leaf 7, in EBX
    };
    unsigned a, b, c, d;
    __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(1), "c"(0));
    if ((c & HAS_XGETBV_AND_AVX) != HAS_XGETBV_AND_AVX)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & SAVES_WIDE_REGISTERS) != SAVES_WIDE_REGISTERS)
        return false;
    __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(7), "c"(0));
    return b & HAS_AVX2;
#else
    return false;
#endif
}
