package reprise.judge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import reprise.leash.Leash;

/** Tries every open claim on an input, and makes sure of a difference before it counts. */
final class Hearing {
    /** A difference must show in nearly all of these rounds, while the method never varies there. */
    private static final int ROUNDS = 16;
    private static final int MOST_ROUNDS_WITHOUT = 2;
    private static final int MOST_IDENTITY_PROBES = 600;
    private static final int PROBES_AN_INPUT = 20;
    private static final long STEPS_TO_SIMPLIFY = 1_000_000;

    final List<Claim> claims;
    private final Target target;
    private final Set<Long> heard = new HashSet<>();
    private long stepsOnRefuted;

    Hearing(Target target, List<Claim> claims) {
        this.target = target;
        this.claims = claims;
    }

    int inputs() {
        return heard.size();
    }

    /** The steps spent on seeking, so that claims which fall take nothing from the others. */
    long work() {
        return Leash.spent() - stepsOnRefuted;
    }

    void hear(byte[] bytes) {
        Trial original = new Trial(target, bytes, Script.SILENT);
        if (!original.isValid || !heard.add(digest(original, bytes))) {
            return;
        }
        long fingerprint = original.fingerprint();
        if (!original.call(target.method).isValid) {
            return;
        }
        boolean threw = original.thrown != null;
        List<View> controls = new ArrayList<>();
        for (Claim claim : claims) {
            if (!claim.isOpen(threw)) {
                continue;
            }
            Trial claimed = run(bytes, claim.body);
            if (!claimed.isValid) {
                continue;
            }
            if (!isPlainlyTheSame(original, claimed)) {
                View view = claimed.view();
                if (view == View.UNREAD) {
                    continue;
                }
                if (differs(bytes, controls, view)) {
                    refute(claim, bytes, threw);
                    continue;
                }
                if (original.identities() != claimed.identities()) {
                    probeIdentity(claim, bytes, original.tape.position());
                }
            }
            if (!threw) {
                claim.agreed.add(fingerprint);
            }
        }
    }

    /** Covers the first bytes after the call too, which choose what happens then. */
    private static long digest(Trial trial, byte[] bytes) {
        int end = trial.tape.position();
        return Heap.mix(trial.tape.digest(), end + 1 < bytes.length ? bytes[end] << 8 ^ bytes[end + 1] : 0);
    }

    private static boolean isPlainlyTheSame(Trial original, Trial claimed) {
        if (original.thrown != null || claimed.thrown != null) {
            return original.thrown != null && claimed.thrown != null
                    && original.thrown.getClass() == claimed.thrown.getClass();
        }
        return Heap.areCopies(original.roots(), claimed.roots());
    }

    /** Fills {@code controls} with the method's views, as far as they are needed. */
    private boolean differs(byte[] bytes, List<View> controls, View claimed) {
        while (controls.isEmpty() || View.difference(controls, claimed) != null) {
            if (controls.size() == 2) {
                return true;
            }
            controls.add(run(bytes, target.method).view());
        }
        return false;
    }

    /** That the result is an input on one side only matters if some later change shows it. */
    private void probeIdentity(Claim claim, byte[] bytes, int used) {
        for (int i = 0; i < PROBES_AN_INPUT && claim.isOpen(false) && claim.identityProbes < MOST_IDENTITY_PROBES; i++) {
            byte[] probe = Arrays.copyOf(bytes, used + Tape.LENGTH);
            System.arraycopy(Tape.random(claim.identityProbes++), 0, probe, used, Tape.LENGTH);
            if (differs(probe, new ArrayList<>(), run(probe, claim.body).view())) {
                refute(claim, probe, false);
            }
        }
    }

    private void refute(Claim claim, byte[] bytes, boolean threw) {
        long before = Leash.spent();
        String found = confirm(claim, bytes);
        if (found == null) {
            return;
        }
        String shorter = confirm(claim, simplify(claim, bytes, threw));
        stepsOnRefuted += Leash.spent() - before;
        if (threw) {
            claim.counterexampleThatThrows = shorter != null ? shorter : found;
        } else {
            claim.counterexample = shorter != null ? shorter : found;
        }
    }

    /** The input and the difference in words, or null if the difference is chance. */
    private String confirm(Claim claim, byte[] bytes) {
        Script script = new Script();
        List<View> controls = new ArrayList<>(List.of(new Trial(target, bytes, script).call(target.method).view()));
        String difference = null;
        for (int round = 0, without = 0; round < ROUNDS || difference == null; round++) {
            View claimed = run(bytes, claim.body).view();
            controls.add(run(bytes, target.method).view());
            difference = View.difference(controls, claimed);
            if (difference == null && ++without > MOST_ROUNDS_WITHOUT) {
                return null;
            }
        }
        script.comment(difference.startsWith(".") ? difference.substring(1) : "the call" + difference);
        return script.toString().strip();
    }

    /** Makes each choice the simplest one, where the difference survives that. */
    private byte[] simplify(Claim claim, byte[] found, boolean threw) {
        byte[] bytes = found.clone();
        Trial whole = run(bytes, target.method);
        whole.view();
        int used = whole.tape.position();
        long end = Leash.spent() + STEPS_TO_SIMPLIFY;
        for (int i = 0; i < Math.min(used, bytes.length) && Leash.spent() < end; i++) {
            if (bytes[i] != 0) {
                bytes[i] = 0;
                Trial original = run(bytes, target.method);
                Trial claimed = run(bytes, claim.body);
                if (original.isValid && claimed.isValid && (original.thrown != null) == threw
                        && !isPlainlyTheSame(original, claimed)
                        && differs(bytes, new ArrayList<>(List.of(original.view())), claimed.view())) {
                    used = original.tape.position();
                } else {
                    bytes[i] = found[i];
                }
            }
        }
        return bytes;
    }

    private Trial run(byte[] bytes, Member body) {
        return new Trial(target, bytes, Script.SILENT).call(body);
    }
}
