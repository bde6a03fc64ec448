package reprise.tests;

/** A generation of JUnit. Each is compiled apart, against the project's own jars. */
public interface Framework {
    /** Whether the class may hold tests of this generation. */
    boolean recognises(Class<?> type);

    /** Runs the tests of the class that the recorder wants. */
    void run(Class<?> type, Recorder recorder) throws Exception;
}
