package reprise.judge;

import java.lang.reflect.Method;
import java.util.Map;

/** The method whose equivalents are claimed, and what its inputs are built from. */
final class Target {
    private static final int ENOUGH_INPUTS = 10;

    /** Takes the receiver, if there is one, and then the arguments. */
    final Member method;
    final boolean hasReceiver;
    final Catalogue catalogue;
    final Constants constants;

    Target(Member method, boolean hasReceiver, Catalogue catalogue, Constants constants) {
        this.method = method;
        this.hasReceiver = hasReceiver;
        this.catalogue = catalogue;
        this.constants = constants;
    }

    /** The one method of a generated class. */
    static Member body(String className) throws ClassNotFoundException {
        for (Method method : Class.forName(className).getMethods()) {
            if (method.getName().equals("run")) {
                return new Member(method, Map.of());
            }
        }
        throw new ClassNotFoundException(className + " has no body");
    }

    String inputName(int index) {
        return !hasReceiver ? "p" + index : index == 0 ? "self" : "p" + (index - 1);
    }

    boolean mayParse() {
        return !hasReceiver && method.parameters.stream().anyMatch(shape -> shape.raw.isAssignableFrom(String.class));
    }

    /** How many distinct inputs count as evidence. It is fewer where no more exist. */
    int enoughInputs() {
        int possible = 1;
        for (Shape shape : method.parameters) {
            int values = shape.raw == boolean.class || shape.raw == Boolean.class ? 2
                    : shape.raw.isEnum() ? shape.raw.getEnumConstants().length : ENOUGH_INPUTS;
            possible = Math.min(ENOUGH_INPUTS, possible * values);
        }
        return possible;
    }
}
