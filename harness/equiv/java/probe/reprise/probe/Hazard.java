package reprise.probe;

/** What unruly code did. Reprise knows these by their names. */
public enum Hazard {
    HANGS, EXITS, MEMORY, STACK, THREADS, OUTSIDE, BLOCKS, UNSTABLE, STATIC_STATE
}
