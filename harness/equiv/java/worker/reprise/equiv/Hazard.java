package reprise.equiv;

/** What unruly code did. Reprise knows these by their names. */
enum Hazard {
    HANGS, EXITS, MEMORY, STACK, THREADS, OUTSIDE, BLOCKS, UNSTABLE, STATIC_STATE
}
