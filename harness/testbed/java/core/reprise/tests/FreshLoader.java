package reprise.tests;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;

/**
 * Defines the project's classes and its libraries anew, so that no static state passes from one
 * run to the next. Only the JDK and the test frameworks are shared.
 */
final class FreshLoader extends URLClassLoader {
    private static final List<String> FRAMEWORKS = List.of(
            "junit.", "org.junit.", "org.hamcrest.", "org.opentest4j.", "org.apiguardian.",
            "org.assertj.", "org.mockito.", "net.bytebuddy.", "org.objenesis.");
    private static final Map<String, Optional<ClassFile>> FILES = new ConcurrentHashMap<>();

    /** Whether any run has used AWT or Swing. */
    static volatile boolean sawAwt;

    static {
        registerAsParallelCapable();
    }

    private record ClassFile(byte[] bytes, CodeSource source, Manifest manifest) {}

    /** Whether it has defined any class but the outermost ones of the variant. */
    volatile boolean hasOthers;

    private final Map<String, byte[]> variant;

    /** The classes of {@code variant} take the place of those on the class path. */
    FreshLoader(Map<String, byte[]> variant) {
        super(new URL[0], getSystemClassLoader());
        this.variant = variant;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            ClassFile file = FILES.computeIfAbsent(name, FreshLoader::read).orElse(null);
            byte[] bytes = variant.getOrDefault(name, file == null ? null : file.bytes());
            if (bytes == null) {
                return getParent().loadClass(name);
            }
            hasOthers |= !variant.containsKey(name) || name.contains("$");
            String home = name.substring(0, Math.max(0, name.lastIndexOf('.')));
            synchronized (this) {
                if (file != null && file.manifest() != null && getDefinedPackage(home) == null) {
                    definePackage(home, file.manifest(), file.source().getLocation());
                }
            }
            return defineClass(name, bytes, 0, bytes.length, file == null ? null : file.source());
        }
    }

    /** The class's file, unless the class is shared or missing. */
    private static Optional<ClassFile> read(String name) {
        if (name.startsWith("java.awt.") || name.startsWith("javax.swing.")) {
            sawAwt = true;
        }
        boolean isOurs = name.startsWith("reprise.tests.") || name.startsWith("reprise.wire.");
        String path = name.replace('.', '/') + ".class";
        if (isOurs || name.startsWith("java.")) {
            return Optional.empty();
        }
        URL url = getSystemResource(path);
        if (url == null && Build.onDemand(name)) {
            url = getSystemResource(path);
        }
        if (url == null || url.getProtocol().equals("jrt")) {
            return Optional.empty();
        }
        try {
            URLConnection connection = url.openConnection();
            JarURLConnection jar = connection instanceof JarURLConnection inJar ? inJar : null;
            if (jar != null && FRAMEWORKS.stream().anyMatch(name::startsWith)) {
                return Optional.empty();
            }
            String up = "./" + "../".repeat((int) name.chars().filter(c -> c == '.').count());
            URL location = jar != null ? jar.getJarFileURL() : URI.create(url.toString()).resolve(up).toURL();
            try (InputStream in = connection.getInputStream()) {
                CodeSource source = new CodeSource(location, (CodeSigner[]) null);
                return Optional.of(new ClassFile(in.readAllBytes(), source, jar == null ? null : jar.getManifest()));
            }
        } catch (IOException unreadable) {
            throw new NoClassDefFoundError(name + ": " + unreadable);
        }
    }
}
