package reprise.tests;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** Runs subclasses of {@code TestCase}, through their {@code suite()} if they have one. */
public final class JUnit3 implements Framework {
    @Override
    public boolean recognises(Class<?> type) {
        return TestCase.class.isAssignableFrom(type) && java.util.Arrays.stream(type.getAnnotations())
                .noneMatch(annotation -> annotation.annotationType().getName().equals("org.junit.runner.RunWith"));
    }

    @Override
    public void run(Class<?> type, Recorder recorder) throws ReflectiveOperationException {
        suite(type).run(new Selection(recorder));
    }

    private static Test suite(Class<?> type) throws ReflectiveOperationException {
        for (Method method : type.getMethods()) {
            boolean isSuite = method.getName().equals("suite") && method.getParameterCount() == 0;
            if (isSuite && Modifier.isStatic(method.getModifiers())) {
                return (Test) method.invoke(null);
            }
        }
        return new TestSuite(type);
    }

    /** Every case asks the result to run it, so the result can select inside decorators too. */
    private static final class Selection extends TestResult {
        private final Recorder recorder;
        private boolean inTest;
        private Throwable failure;

        Selection(Recorder recorder) {
            this.recorder = recorder;
        }

        @Override
        protected void run(TestCase test) {
            String name = Recorder.name(test.getClass().getName(), String.valueOf(test.getName()));
            if (recorder.wants(name) && !recorder.shouldStop()) {
                failure = null;
                inTest = true;
                recorder.started(name);
                super.run(test);
                recorder.finished(name, failure);
                inTest = false;
            }
        }

        @Override
        public synchronized void addError(Test test, Throwable error) {
            if (inTest) {
                failure = error;
            } else {
                recorder.broke(error);
            }
        }

        @Override
        public synchronized void addFailure(Test test, AssertionFailedError error) {
            addError(test, error);
        }
    }
}
