package reprise.tests;

import java.util.Arrays;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;

/** Runs classes with JUnit 4's annotations. */
public final class JUnit4 implements Framework {
    @Override
    public boolean recognises(Class<?> type) {
        return type.isAnnotationPresent(RunWith.class)
                || Arrays.stream(type.getMethods()).anyMatch(method -> method.isAnnotationPresent(Test.class));
    }

    @Override
    public void run(Class<?> type, Recorder recorder) {
        Runner runner = Request.aClass(type).getRunner();
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Listener(recorder, notifier));
        try {
            new Selection(recorder).apply(runner);
            runner.run(notifier);
        } catch (NoTestsRemainException | StoppedByUserException nothingLeftToRun) {
            return;
        }
    }

    private static String name(Description test) {
        return Recorder.name(test.getClassName(), String.valueOf(test.getMethodName()));
    }

    private static final class Selection extends Filter {
        private final Recorder recorder;

        Selection(Recorder recorder) {
            this.recorder = recorder;
        }

        @Override
        public boolean shouldRun(Description test) {
            return test.isTest() ? recorder.wants(name(test)) : test.getChildren().stream().anyMatch(this::shouldRun);
        }

        @Override
        public String describe() {
            return "the chosen tests";
        }
    }

    private static final class Listener extends RunListener {
        private final Recorder recorder;
        private final RunNotifier notifier;
        private boolean inTest;
        private boolean skipped;
        private Throwable failure;

        Listener(Recorder recorder, RunNotifier notifier) {
            this.recorder = recorder;
            this.notifier = notifier;
        }

        @Override
        public void testStarted(Description test) {
            inTest = true;
            skipped = false;
            failure = null;
            recorder.started(name(test));
        }

        @Override
        public void testFailure(Failure failed) {
            if (inTest) {
                failure = failed.getException();
            } else {
                recorder.broke(failed.getException());
            }
        }

        @Override
        public void testAssumptionFailure(Failure assumption) {
            skipped = true;
        }

        @Override
        public void testIgnored(Description test) {
            if (test.getMethodName() != null) {
                recorder.skipped(name(test));
            }
        }

        @Override
        public void testFinished(Description test) {
            inTest = false;
            if (skipped) {
                recorder.skipped(name(test));
            } else {
                recorder.finished(name(test), failure);
            }
            if (recorder.shouldStop()) {
                notifier.pleaseStop();
            }
        }
    }
}
