import org.junit.runner.JUnitCore;
import org.junit.runner.Request;

/** Runs one method of a JUnit 3 or 4 class, and prints the stack trace of its failure. */
public final class RunOne {
    private RunOne() {}

    public static void main(String[] arguments) throws ClassNotFoundException {
        Request request = Request.method(Class.forName(arguments[0]), arguments[1]);
        for (var failure : new JUnitCore().run(request).getFailures()) {
            System.out.print("\nFAILURE " + failure.getTrace());
        }
        System.exit(0);
    }
}
