package reprise.tests;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** The probed classes of the unchanged targets, kept so that the next worker need not start javac. */
final class SavedClasses {
    private static final Path HOME = Path.of(System.getProperty("reprise.saved", ""));

    private SavedClasses() {}

    /** The classes of a source file, or null. */
    static Map<String, byte[]> read(String source) throws IOException {
        if (!Files.isDirectory(folder(source))) {
            return null;
        }
        Map<String, byte[]> classes = new HashMap<>();
        try (var files = Files.newDirectoryStream(folder(source))) {
            for (Path file : files) {
                classes.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
        return classes;
    }

    static void write(String source, Map<String, byte[]> classes) throws IOException {
        Path draft = Files.createTempDirectory(HOME, "draft");
        for (var entry : classes.entrySet()) {
            Files.write(draft.resolve(entry.getKey()), entry.getValue());
        }
        Files.move(draft, folder(source));
    }

    private static Path folder(String source) {
        return HOME.resolve(UUID.nameUUIDFromBytes(source.getBytes(StandardCharsets.UTF_8)).toString());
    }
}
