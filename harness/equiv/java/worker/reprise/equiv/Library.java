package reprise.equiv;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks through the library of a class for other classes that a program may need. */
final class Library {
    /** In a larger library, only the classes in the nearest packages are looked at. */
    private static final int MOST_CLASSES = 3000;
    private static final Pattern UNNAMEABLE = Pattern.compile("\\$\\d|-");

    private final Map<String, List<Class<?>>> byPackage = new HashMap<>();

    /** The public classes that extend or implement a type, nearest first. */
    List<String> subtypes(Class<?> type, Class<?> studied) {
        return find(type, studied, other -> type.isAssignableFrom(other));
    }

    /** The public classes with a method that may return an object of a type, nearest first. */
    List<String> makers(Class<?> type, Class<?> studied) {
        return find(type, studied, other -> Arrays.stream(other.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers())).map(Method::getReturnType)
                .anyMatch(made -> type.isAssignableFrom(made)
                        || made.isAssignableFrom(type) && made.getClassLoader() == type.getClassLoader()));
    }

    /** The public classes with a static method that returns an object of a type, nearest first. */
    List<String> factories(Class<?> type, Class<?> studied) {
        return find(type, studied, other -> Arrays.stream(other.getDeclaredMethods()).anyMatch(method ->
                Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers())
                        && type.isAssignableFrom(method.getReturnType())));
    }

    /** The classes in the same package that only hold static methods. */
    List<String> utilities(Class<?> studied) {
        return find(studied, studied, other -> other.getPackageName().equals(studied.getPackageName())
                && !other.isInterface() && !other.isEnum() && other.getEnclosingClass() == null
                && other.getSuperclass() == Object.class && Arrays.stream(other.getDeclaredMethods())
                        .allMatch(method -> Modifier.isStatic(method.getModifiers())));
    }

    /** The names that a class lists itself, such as the ids of time zones: nobody would guess them. */
    static List<String> listedNames(Class<?> type) {
        TreeSet<String> names = new TreeSet<>();
        for (Method method : type.getMethods()) {
            if (Modifier.isStatic(method.getModifiers()) && method.getParameterCount() == 0
                    && method.getName().matches("(get)?[aA]vailable.*|.*(Names|Ids|IDs)")) {
                try {
                    Object listed = method.invoke(null);
                    Collection<?> items = listed instanceof String[] array ? List.of(array)
                            : listed instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) listed;
                    items.stream().filter(String.class::isInstance).forEach(item -> names.add((String) item));
                } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                    // This method lists no names.
                }
            }
        }
        return new ArrayList<>(names);
    }

    static byte[] classFile(String name) throws IOException {
        try (InputStream file = ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            return file.readAllBytes();
        }
    }

    private List<String> find(Class<?> type, Class<?> studied, Predicate<Class<?>> wanted) {
        return Stream.of(type, studied).flatMap(near -> neighbours(near).stream()).distinct().filter(other -> {
            try {
                return other != type && wanted.test(other);
            } catch (LinkageError e) {
                return false;
            }
        }).map(Class::getName).toList();
    }

    private List<Class<?>> neighbours(Class<?> near) {
        if (near.getClassLoader() != ClassLoader.getSystemClassLoader()) {
            return List.of();
        }
        return byPackage.computeIfAbsent(near.getPackageName(), home -> classNames(near).stream()
                .sorted(Comparator.<String>comparingInt(name -> distance(home, name)).thenComparing(name -> name))
                .limit(MOST_CLASSES).<Class<?>>map(Library::loadAccessible).filter(Objects::nonNull).toList());
    }

    /** The steps from one package to that of a class. Going up counts for more than going down. */
    private static int distance(String home, String name) {
        String[] from = home.split("\\.");
        String[] to = name.split("\\.");
        int shared = Math.max(0, Arrays.mismatch(from, to));
        return 3 * (from.length - shared) + to.length - shared;
    }

    private static Class<?> loadAccessible(String name) {
        try {
            Class<?> type = Catalogue.load(name);
            return Catalogue.isAccessible(type) ? type : null;
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    private static List<String> classNames(Class<?> member) {
        try {
            Path source = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
            if (Files.isDirectory(source)) {
                return classNames(source);
            }
            try (FileSystem jar = FileSystems.newFileSystem(source)) {
                return classNames(jar.getPath("/"));
            }
        } catch (IOException | URISyntaxException e) {
            throw new UncheckedIOException(new IOException("cannot list the library of " + member.getName(), e));
        }
    }

    private static List<String> classNames(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString())
                    .filter(name -> name.endsWith(".class") && !UNNAMEABLE.matcher(name).find())
                    .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.')).toList();
        }
    }
}
