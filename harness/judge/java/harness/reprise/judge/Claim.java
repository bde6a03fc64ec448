package reprise.judge;

import java.util.HashSet;
import java.util.Set;

/** A claimed equivalent, and the evidence so far. */
final class Claim {
    final String name;
    final Member body;
    final boolean alsoThrowsAlike;
    /** Fingerprints of the inputs on which the method returned and the body agreed. */
    final Set<Long> agreed = new HashSet<>();
    String counterexample;
    String counterexampleThatThrows;
    int identityProbes;

    Claim(String name, boolean alsoThrowsAlike) throws ClassNotFoundException {
        this.name = name;
        this.body = Target.body(name);
        this.alsoThrowsAlike = alsoThrowsAlike;
    }

    boolean isOpen(boolean methodThrew) {
        return counterexample == null && (!methodThrew || alsoThrowsAlike && counterexampleThatThrows == null);
    }

    /** One line: the name, the kind of ruling and its detail, with a tab for each line break. */
    String ruling(int enoughInputs) {
        String ruling = counterexample != null ? "refuted " + counterexample
                : agreed.size() < enoughInputs ? "unexercised the method returned and the body could be compared on "
                        + agreed.size() + " distinct inputs, and " + enoughInputs + " are needed"
                : counterexampleThatThrows != null ? "throws " + counterexampleThatThrows
                : "stands " + agreed.size();
        return name + " " + ruling.replace('\n', '\t');
    }
}
