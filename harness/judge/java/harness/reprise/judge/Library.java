package reprise.judge;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Who extends and who returns each class, in the jar or folder of the target. Loads no class. */
final class Library {
    private static final int FAR = 3;

    private final Map<String, Set<String>> children = new HashMap<>();
    private final Map<String, Set<String>> suppliers = new HashMap<>();
    private final Set<String> hidden = new TreeSet<>();
    private final String target;

    /** Names are internal ones, such as {@code java/util/Stack}. */
    Library(List<Path> classPath, String target) throws IOException {
        this.target = target;
        for (Path entry : classPath) {
            if (Files.isRegularFile(entry)) {
                readJar(entry);
            } else if (Files.exists(entry.resolve(target + ".class"))) {
                for (Path file : classFiles(entry)) {
                    index(Files.readAllBytes(file));
                }
            }
        }
    }

    static List<Path> classFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".class")).sorted().toList();
        }
    }

    /** The bytecode of any class, the JDK's too, or null. */
    static byte[] bytes(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The classes below {@code name}, those nearest to the target first. */
    List<String> descendants(String name) {
        Set<String> found = new TreeSet<>();
        List<String> open = new ArrayList<>(List.of(name));
        while (!open.isEmpty()) {
            for (String child : children.getOrDefault(open.remove(open.size() - 1), Set.of())) {
                if (found.add(child)) {
                    open.add(child);
                }
            }
        }
        return nearestFirst(found, target);
    }

    /** The public classes with a public method that returns one of {@code names}, nearest first. */
    List<String> suppliers(List<String> names) {
        Set<String> found = new TreeSet<>();
        for (String name : names) {
            found.addAll(suppliers.getOrDefault(name, Set.of()));
        }
        return nearestFirst(found, names.get(0));
    }

    boolean isPublic(String name) {
        return !hidden.contains(name);
    }

    /** Classes of far packages, such as a library's user interface, only count where there are no others. */
    private static List<String> nearestFirst(Collection<String> names, String centre) {
        List<String> sorted = new ArrayList<>(names);
        sorted.sort(Comparator.comparingInt(name -> distance(name, centre)));
        if (!sorted.isEmpty() && distance(sorted.get(0), centre) < FAR) {
            sorted.removeIf(name -> distance(name, centre) == FAR);
        }
        return sorted;
    }

    private static int distance(String name, String centre) {
        return name.startsWith(centre) ? 0 : name.startsWith(folder(centre)) ? 1
                : centre.startsWith(folder(name)) ? 2 : FAR;
    }

    private static String folder(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    private void readJar(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            if (zip.getEntry(target + ".class") == null) {
                return;
            }
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF/")) {
                    try (InputStream in = zip.getInputStream(entry)) {
                        index(in.readAllBytes());
                    }
                }
            }
        }
    }

    private void index(byte[] code) {
        ClassReader reader = new ClassReader(code);
        String name = reader.getClassName();
        note(children, reader.getSuperName(), name);
        for (String parent : reader.getInterfaces()) {
            note(children, parent, name);
        }
        if ((reader.getAccess() & Opcodes.ACC_PUBLIC) == 0) {
            hidden.add(name);
            return;
        }
        reader.accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                int result = type.indexOf(")L");
                if (result >= 0 && (access & Opcodes.ACC_PUBLIC) != 0) {
                    note(suppliers, type.substring(result + 2, type.length() - 1), name);
                }
                return null;
            }
        }, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }

    private static void note(Map<String, Set<String>> index, String key, String name) {
        index.computeIfAbsent(key, absent -> new TreeSet<>()).add(name);
    }
}
