package reprise.tests;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** The real javac, in this process. It writes its classes to a folder on the class path. */
final class Build {
    /** The options of the last build, or null if there was none. */
    private static List<String> options;

    private Build() {}

    /** Returns javac's errors, or null. */
    static synchronized String run(List<String> arguments) {
        options = new ArrayList<>(arguments);
        options.removeIf(argument -> argument.endsWith(".java"));
        StringWriter log = new StringWriter();
        PrintWriter out = new PrintWriter(log);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));
        return status == 0 ? null : log.toString();
    }

    /** Compiles a class that the build left out, as only reflection leads to it. */
    static synchronized boolean onDemand(String name) {
        String path = name.replaceFirst("\\$.*", "").replace('.', '/');
        URL source = options == null ? null : ClassLoader.getSystemResource(path + ".java");
        if (source == null || !source.getProtocol().equals("file")
                || ClassLoader.getSystemResource(path + ".class") != null) {
            return false;
        }
        List<String> arguments = new ArrayList<>(options);
        arguments.add(Path.of(URI.create(source.toString())).toString());
        return run(arguments) == null;
    }
}
