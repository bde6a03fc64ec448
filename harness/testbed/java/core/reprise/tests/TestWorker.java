package reprise.tests;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import reprise.wire.Channel;
import reprise.wire.Reply;
import reprise.wire.Request;

/** Compiles variants of source files and runs test classes on them. See {@code test_worker/mod.rs}. */
public final class TestWorker {
    /** Whether it runs one test on texts of its file, whose unchanged classes are on the class path. */
    static final boolean REPLAYS = Boolean.getBoolean("reprise.replays");

    /** Whether each run meets what the earlier ones have left, as in a build tool's own JVM. */
    private static final boolean KEEPS_STATE = System.getenv("REPRISE_KEEPS_STATE") != null;

    private static final int RUN = 2;
    private static final int LOAD = 1;
    private static final int BUILD = 3;
    private static final int SPLICE = 6;

    private final Channel channel = new Channel();
    private final JdkState jdk = new JdkState();
    private final List<Framework> frameworks = new ArrayList<>();
    private final Map<String, Map<String, byte[]>> classesByFile = new HashMap<>();
    /** The first text of each file, which is the unchanged one. */
    private final Map<String, String> originals = new HashMap<>();
    private final String encoding;
    private WarmCompiler compiler;
    private Object splicer;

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

    private void serve() throws IOException, InterruptedException, ReflectiveOperationException {
        for (Request request = channel.receive(); request != null; request = channel.receive()) {
            int command = request.integer();
            if (command == RUN) {
                run(new Recorder(channel, request));
            } else if (command == BUILD) {
                String errors = Build.run(request.list(request::text));
                channel.send(new Reply().flag(errors == null).text(errors == null ? "" : errors));
            } else {
                channel.send(compile(request, command));
            }
        }
    }

    private Reply compile(Request request, int command) throws IOException, ReflectiveOperationException {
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
        if (command == LOAD) {
            classesByFile.put(name, result.classes());
        } else if (command == SPLICE && !splicer(request).test(result.classes(), classesByFile.get(name))) {
            return new Reply().flag(false).wide(0).text("these methods need their whole file");
        }
        return new Reply().flag(true);
    }

    /** It has a loader of its own, since the project may use another release of ASM. */
    @SuppressWarnings("unchecked")
    private BiPredicate<Map<String, byte[]>, Map<String, byte[]>> splicer(Request request)
            throws IOException, ReflectiveOperationException {
        if (splicer == null) {
            List<URL> classPath = new ArrayList<>();
            for (String entry : request.list(request::text)) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
            var loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            splicer = loader.loadClass("reprise.splice.Splicer").getConstructor().newInstance();
        }
        return (BiPredicate<Map<String, byte[]>, Map<String, byte[]>>) splicer;
    }

    private void run(Recorder recorder) throws IOException, InterruptedException {
        if (KEEPS_STATE) {
            runClass(ClassLoader.getSystemClassLoader(), recorder);
            recorder.done(false);
            return;
        }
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
