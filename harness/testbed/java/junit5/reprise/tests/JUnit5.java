package reprise.tests;

import java.util.Optional;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes on the JUnit Platform. */
public final class JUnit5 implements Framework {
    private final Launcher launcher = LauncherFactory.create();

    @Override
    public boolean recognises(Class<?> type) {
        return true;
    }

    @Override
    public void run(Class<?> type, Recorder recorder) {
        PostDiscoveryFilter selection = test -> FilterResult.includedIf(
                name(test.getSource()).map(recorder::wants).orElse(true));
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(type))
                .filters(selection)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        launcher.execute(request.build(), new Listener(recorder));
    }

    private static Optional<String> name(Optional<TestSource> source) {
        return source.filter(MethodSource.class::isInstance).map(MethodSource.class::cast)
                .map(method -> Recorder.name(method.getClassName(), method.getMethodName()));
    }

    /** Treats a method as one test, with all that it generates. */
    private static final class Listener implements TestExecutionListener {
        private final Recorder recorder;
        private TestIdentifier method;
        private Throwable failure;

        Listener(Recorder recorder) {
            this.recorder = recorder;
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            if (method == null) {
                name(test.getSource()).ifPresent(recorder::skipped);
            }
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            Optional<String> name = name(test.getSource());
            if (method == null && name.isPresent()) {
                method = test;
                failure = null;
                recorder.started(name.get());
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                Throwable thrown = result.getThrowable().orElseGet(AssertionError::new);
                if (method == null) {
                    recorder.broke(thrown);
                } else if (failure == null) {
                    failure = thrown;
                }
            }
            if (test.equals(method)) {
                method = null;
                String name = name(test.getSource()).orElseThrow();
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    recorder.skipped(name);
                } else {
                    recorder.finished(name, failure);
                }
            }
        }
    }
}
