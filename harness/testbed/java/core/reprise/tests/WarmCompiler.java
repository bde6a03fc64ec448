package reprise.tests;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles one source file at a time, in memory, against the project's built classes. */
final class WarmCompiler {
    private static final List<String> OPTIONS =
            List.of("-nowarn", "-Xlint:none", "-g", "-parameters", "-implicit:none", "-XDstringConcat=inline");

    /** The classes of a file, or the first error in it. */
    record Result(Map<String, byte[]> classes, Diagnostic<?> error) {}

    private enum Way { REUSED_CONTEXT, PLAIN, WITH_PROCESSORS }

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final Output files = new Output(javac.getStandardFileManager(null, null, null));
    private final Map<String, Way> ways = new HashMap<>();
    private final ReusedContext context = new ReusedContext();
    /** Finding the fastest way pays only after this many texts, and most reductions need fewer. */
    private int plainTries = TestWorker.REPLAYS ? 4 : 0;

    /** Compiles a variant of a file whose unchanged text is {@code original}. */
    Result compile(String name, String text, String original) {
        if (!ways.containsKey(name) && plainTries-- > 0) {
            Result result = compile(name, text, Way.PLAIN);
            if (result.error() == null) {
                return result;
            }
        }
        if (!ways.containsKey(name)) {
            Result result = findWay(name, original);
            if (result.error() != null || text.equals(original)) {
                return result;
            }
        }
        return compile(name, text, ways.get(name));
    }

    /** Learns the fastest way that works for a file. */
    private Result findWay(String name, String text) {
        Result result = null;
        for (Way way : Way.values()) {
            try {
                result = compile(name, text, way);
                // Only a second time shows whether the first left the context fit for use.
                if (way == Way.REUSED_CONTEXT && result.error() == null) {
                    result = compile(name, text, way);
                }
            } catch (RuntimeException | LinkageError unsupported) {
                continue;
            }
            if (result.error() == null) {
                ways.put(name, way);
                break;
            }
        }
        return result;
    }

    private Result compile(String name, String text, Way way) {
        List<JavaFileObject> source = List.of(new SimpleJavaFileObject(uri(name), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        });
        List<String> options = new ArrayList<>(OPTIONS);
        // JDK 23 stopped looking for processors by itself.
        if (way != Way.WITH_PROCESSORS || Runtime.version().feature() >= 23) {
            options.add(way == Way.WITH_PROCESSORS ? "-proc:full" : "-proc:none");
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        files.classes = new HashMap<>();
        if (way == Way.REUSED_CONTEXT) {
            context.compile(files, diagnostics, options, source);
        } else {
            javac.getTask(null, files, diagnostics, options, null, source).call();
        }
        var errors = diagnostics.getDiagnostics().stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR);
        return new Result(files.classes, errors.findFirst().orElse(null));
    }

    private static URI uri(String name) {
        return new java.io.File("/", name).toURI();
    }

    /** Keeps class files in memory, and lists each package once. */
    private static final class Output extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, List<JavaFileObject>> listings = new HashMap<>();
        private Map<String, byte[]> classes;

        Output(JavaFileManager files) {
            super(files);
        }

        @Override
        public Iterable<JavaFileObject> list(Location at, String name, Set<JavaFileObject.Kind> kinds, boolean deep)
                throws IOException {
            if (at != StandardLocation.CLASS_PATH || deep) {
                return super.list(at, name, kinds, deep);
            }
            if (!listings.containsKey(name)) {
                List<JavaFileObject> listing = new ArrayList<>();
                super.list(at, name, Set.of(JavaFileObject.Kind.CLASS), false).forEach(listing::add);
                listings.put(name, listing);
            }
            return listings.get(name);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location at, String name, JavaFileObject.Kind kind, FileObject from)
                throws IOException {
            if (kind != JavaFileObject.Kind.CLASS) {
                return super.getJavaFileForOutput(at, name, kind, from);
            }
            return new SimpleJavaFileObject(uri(name), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(name, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
