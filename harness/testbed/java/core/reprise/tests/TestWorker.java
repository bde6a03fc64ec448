package reprise.tests;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reprise.wire.Channel;
import reprise.wire.Reply;
import reprise.wire.Request;

/** Compiles variants of source files and runs test classes on them. See {@code test_worker/mod.rs}. */
public final class TestWorker {
    /** Whether it runs one test on texts of its file, whose unchanged classes are on the class path. */
    static final boolean REPLAYS = Boolean.getBoolean("reprise.replays");

    private static final int RUN = 2;
    private static final int LOAD = 1;
    private static final int BUILD = 3;

    private final Channel channel = new Channel();
    private final JdkState jdk = new JdkState();
    private final List<Framework> frameworks = new ArrayList<>();
    private final Map<String, Map<String, byte[]>> classesByFile = new HashMap<>();
    /** The first text of each file, which is the unchanged one. */
    private final Map<String, String> originals = new HashMap<>();
    private final String encoding;
    private WarmCompiler compiler;

    private TestWorker(String[] arguments) throws IOException, ReflectiveOperationException {
        encoding = arguments[0];
        for (int i = 1; i < arguments.length; i++) {
            Class<?> type = Class.forName("reprise.tests." + arguments[i]);
            frameworks.add((Framework) type.getConstructor().newInstance());
        }
    }

    /** The arguments are the encoding of the sources, then the frameworks to try, in order. */
    public static void main(String[] arguments) {
        PrintStream errors = System.err;
        try {
            new TestWorker(arguments).serve();
        } catch (IOException | ReflectiveOperationException | InterruptedException | RuntimeException | Error e) {
            e.printStackTrace(errors);
        }
        Runtime.getRuntime().halt(1);
    }

    private void serve() throws IOException, InterruptedException {
        for (Request request = channel.receive(); request != null; request = channel.receive()) {
            int command = request.integer();
            if (command == RUN) {
                run(new Recorder(channel, request));
            } else if (command == BUILD) {
                String errors = Build.run(request.list(request::text));
                channel.send(new Reply().flag(errors == null).text(errors == null ? "" : errors));
            } else {
                channel.send(compile(request, command == LOAD));
            }
        }
    }

    private Reply compile(Request request, boolean keep) throws IOException {
        String name = request.text();
        String text = new String(request.text().getBytes(StandardCharsets.ISO_8859_1), encoding);
        boolean isOriginal = originals.putIfAbsent(name, text) == null;
        if (isOriginal && REPLAYS) {
            return new Reply().flag(true);
        }
        Map<String, byte[]> saved = isOriginal ? SavedClasses.read(name) : null;
        if (saved != null) {
            classesByFile.put(name, saved);
            return new Reply().flag(true);
        }
        if (compiler == null) {
            compiler = new WarmCompiler();
        }
        WarmCompiler.Result result = compiler.compile(name, text, originals.get(name));
        if (result.error() != null) {
            return new Reply().flag(false).wide(result.error().getLineNumber()).text(result.error().getMessage(null));
        }
        if (isOriginal) {
            SavedClasses.write(name, result.classes());
        }
        if (keep) {
            classesByFile.put(name, result.classes());
        }
        return new Reply().flag(true);
    }

    private void run(Recorder recorder) throws IOException, InterruptedException {
        Map<String, byte[]> variant = new HashMap<>();
        classesByFile.values().forEach(variant::putAll);
        FreshLoader loader = new FreshLoader(variant);
        jdk.restore(loader);
        // A thread of its own leaves no thread-local state behind.
        Thread thread = new Thread(() -> runClass(loader, recorder), "main");
        thread.setContextClassLoader(loader);
        int threads = Thread.activeCount();
        thread.start();
        thread.join();
        if (REPLAYS) {
            Watch.end(loader.hasOthers);
        }
        recorder.done(FreshLoader.sawAwt || Thread.activeCount() > threads);
    }

    private void runClass(ClassLoader loader, Recorder recorder) {
        try {
            if (FreshLoader.sawAwt) {
                FreshEventQueue.install();
            }
            Class<?> type = Class.forName(recorder.group(), false, loader);
            for (Framework framework : frameworks) {
                if (!Modifier.isAbstract(type.getModifiers()) && framework.recognises(type)) {
                    framework.run(type, recorder);
                    return;
                }
            }
        } catch (ClassNotFoundException fileWithoutItsClass) {
            return;
        } catch (Exception | Error failure) {
            recorder.broke(failure);
        }
    }
}
