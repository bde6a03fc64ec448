package reprise.judge;

import com.code_intelligence.jazzer.Jazzer;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import reprise.leash.Leash;

/**
 * Starts Jazzer on the claims of one method, in a scratch folder whose {@code classes} has them.
 *
 * <p>Arguments: the seed, the target's class, {@code instance} or {@code static}, and the class of
 * each claim, followed by {@code !} if it also claims to throw alike.
 */
public final class Main {
    private static final String ORIGINAL = "JudgedOriginal";
    private static final int SEED_INPUTS = 1_000;
    private static final int MOST_RUNS = 120_000;
    /** They report vulnerabilities, which would end the run. */
    private static final List<String> SANITIZERS = List.of("BigDecimal", "ClojureLangHooks", "Deserialization",
            "ExpressionLanguageInjection", "FilePathTraversal", "LdapInjection", "NamingContextLookup",
            "OsCommandInjection", "ReflectiveCall", "RegexInjection", "RegexRoadblocks", "ScriptEngineInjection",
            "ServerSideRequestForgery", "SqlInjection", "TemplateInjection", "UnsafeSanitizer", "XPathInjection",
            "XmlParserSsrfGuidance");

    private Main() {}

    /** Ends the JVM when the rulings are written. */
    public static void main(String[] arguments) throws Exception {
        int seed = Integer.parseInt(arguments[0]);
        String targetClass = arguments[1].replace('.', '/');
        List<String> claimed = List.of(arguments).subList(3, arguments.length);
        List<String> bodies = new ArrayList<>(List.of(ORIGINAL));
        claimed.forEach(claim -> bodies.add(claim.replace("!", "")));

        List<Path> classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of).toList();
        Library library = new Library(classPath, targetClass);
        Reach reach = new Reach(library, targetClass, bodies);
        confine(classPath);

        List<Claim> claims = new ArrayList<>();
        for (String claim : claimed) {
            claims.add(new Claim(claim.replace("!", ""), claim.endsWith("!")));
        }
        Target target = new Target(Target.body(ORIGINAL), arguments[2].equals("instance"),
                new Catalogue(library, load(arguments[1]), scenarios(bodies)), new Constants(reach));
        FuzzTarget.prepare(target, claims, SEED_INPUTS);

        bodies.addAll(reach.classes);
        String instrumented = String.join(":", bodies).replace('/', '.');
        Jazzer.main(new String[] {
            "--target_class=" + FuzzTarget.class.getName(),
            "--instrumentation_includes=" + instrumented,
            "--custom_hook_includes=" + instrumented,
            "--disabled_hooks=" + String.join(":", SANITIZERS.stream().map("com.code_intelligence.jazzer.sanitizers."::concat).toList()),
            "--mutator_framework=false",
            "-seed=" + seed, "-seed_inputs=@" + writeSeeds(seed), "-runs=" + MOST_RUNS, "-max_len=" + Tape.LENGTH,
            "-timeout=0", "-rss_limit_mb=0", "-verbosity=0", "-reduce_inputs=0",
        });
    }

    private static void confine(List<Path> classPath) throws ClassNotFoundException, UnmodifiableClassException {
        List<Path> readable = new ArrayList<>(classPath);
        Stream.of(System.getProperty("java.home"), "", "/dev/random", "/dev/urandom")
                .forEach(root -> readable.add(Path.of(root).toAbsolutePath()));
        Leash.allowReading(readable);
        Agent.install();
    }

    /** The user's classes, which were compiled with the bodies. */
    private static List<Class<?>> scenarios(List<String> bodies) throws IOException, ClassNotFoundException {
        Path folder = Path.of("classes");
        List<Class<?>> classes = new ArrayList<>();
        for (Path file : Library.classFiles(folder)) {
            String name = folder.relativize(file).toString().replace(".class", "").replace('/', '.');
            if (!bodies.contains(name) && !name.contains("$")) {
                classes.add(load(name));
            }
        }
        return classes;
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    /** A list, since the order of a folder's files differs among file systems. */
    private static Path writeSeeds(int seed) throws IOException {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < SEED_INPUTS; i++) {
            names.add(Files.write(Path.of("seed" + i), Tape.random(Heap.mix(seed, (long) i << 32))).toString());
        }
        return Files.writeString(Path.of("seeds"), String.join(",", names));
    }
}
