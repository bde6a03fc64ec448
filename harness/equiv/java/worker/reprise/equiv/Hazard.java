package reprise.equiv;

/** What unruly code did. Reprise knows these by their ordinals. */
enum Hazard {
    HANGS, EXITS, MEMORY, STACK, THREADS, OUTSIDE, BLOCKS, UNSTABLE, STATIC_STATE
}
