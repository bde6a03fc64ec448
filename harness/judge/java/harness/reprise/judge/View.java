package reprise.judge;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import reprise.leash.Leash;

/** What a user can see of an object, and how two such views differ. */
final class View {
    /** What was too deep or too costly to read. It differs from nothing. */
    static final View UNREAD = new View("unread");

    final String label;
    /** Only the parts that both sides have are compared, since their classes may differ. */
    final Map<String, View> parts = new LinkedHashMap<>();
    final List<View> elements = new ArrayList<>();
    boolean ordered = true;
    /** The object, if its class defines equals. */
    Object equatable;

    private Long digest;
    /** Views of objects that hold each other share parts, which need comparing only once. */
    private List<View> agreesWith;

    View(String label) {
        this.label = label;
    }

    /**
     * Where {@code claimed} differs from the method's views, or null. Whatever differs among those
     * follows a clock, an identity hash or chance, and is passed over.
     */
    static String difference(List<View> controls, View claimed) {
        Leash.charge(controls.size());
        View first = controls.get(0);
        for (View control : controls) {
            if (control == null || control == UNREAD || !control.label.equals(first.label)
                    || control.elements.size() != first.elements.size()) {
                return null;
            }
        }
        if (claimed == null || claimed == UNREAD || controls.equals(claimed.agreesWith)) {
            return null;
        }
        if (!first.label.equals(claimed.label)) {
            return ": " + first.label + " with the method, " + claimed.label + " with the body";
        }
        if (first.elements.size() != claimed.elements.size()) {
            return ": " + first.elements.size() + " elements with the method, " + claimed.elements.size() + " with the body";
        }
        for (String name : first.parts.keySet()) {
            String found = difference(each(controls, view -> view.parts.get(name)), claimed.parts.get(name));
            if (found != null) {
                return "." + name + found;
            }
        }
        String found = differenceInElements(controls, claimed);
        if (found == null && isUnequal(controls, claimed)) {
            return ": not equal by equals()";
        }
        claimed.agreesWith = found == null ? List.copyOf(controls) : null;
        return found;
    }

    private static String differenceInElements(List<View> controls, View claimed) {
        if (claimed.elements.isEmpty()) {
            return null;
        }
        boolean ordered = claimed.ordered && controls.get(0).ordered;
        List<List<View>> expected = each(controls, view -> view.elements(ordered));
        List<View> actual = claimed.elements(ordered);
        for (int i = 0; i < actual.size(); i++) {
            int index = i;
            String found = difference(each(expected, elements -> elements.get(index)), actual.get(i));
            if (found != null) {
                return "[" + i + "]" + found;
            }
        }
        return null;
    }

    private static boolean isUnequal(List<View> controls, View claimed) {
        Object first = controls.get(0).equatable;
        if (first == null || claimed.equatable == null) {
            return false;
        }
        Leash.hold(Viewer.STEPS_A_CALL);
        try {
            return !first.equals(claimed.equatable) && controls.stream().allMatch(view -> first.equals(view.equatable));
        } catch (RuntimeException | VirtualMachineError | LinkageError unanswered) {
            return false;
        } finally {
            Leash.release();
        }
    }

    private List<View> elements(boolean inOrder) {
        List<View> all = new ArrayList<>(elements);
        if (!inOrder) {
            all.sort(Comparator.comparingLong(View::digest));
        }
        return all;
    }

    /** The same for equal views, whatever the order of their elements. */
    private long digest() {
        if (digest == null) {
            long sum = label.hashCode();
            for (View element : elements) {
                sum += Heap.mix(0, element.digest());
            }
            for (Map.Entry<String, View> part : parts.entrySet()) {
                sum += Heap.mix(part.getKey().hashCode(), part.getValue().digest());
            }
            digest = sum;
        }
        return digest;
    }

    private static <A, B> List<B> each(List<A> all, Function<A, B> part) {
        List<B> parts = new ArrayList<>(all.size());
        for (A one : all) {
            parts.add(part.apply(one));
        }
        return parts;
    }
}
