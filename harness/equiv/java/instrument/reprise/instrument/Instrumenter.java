package reprise.instrument;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import reprise.probe.Fuel;
import reprise.probe.Probes;

/** Puts probes into the library and into the JDK's classes of values, and guards on the JDK's ways out. */
public final class Instrumenter implements ClassFileTransformer, Consumer<Class<?>> {
    /** Where texts, numbers, dates and containers are handled. The JVM's own machinery gets no probes. */
    private static final String[] JDK_PREFIXES = {"java/lang/String", "java/lang/AbstractStringBuilder",
        "java/lang/Character", "java/lang/Integer", "java/lang/Long", "java/lang/Double", "java/lang/Float",
        "java/lang/Math", "java/math/", "java/net/URI", "java/text/", "java/time/", "java/util/regex/",
        "jdk/internal/math/"};
    private static final String CONTAINERS = "java/util/";

    private final Instrumentation instrumentation;
    private final ClassLoader platform = ClassLoader.getPlatformClassLoader();

    /** Further classes of the JDK that are under study. */
    private final Set<String> studied = new HashSet<>();

    public Instrumenter(Instrumentation instrumentation) throws IOException {
        this.instrumentation = instrumentation;
        // A class that is first loaded while another is being rewritten would be missed.
        try (InputStream sample = Object.class.getResourceAsStream("Boolean.class")) {
            rewrite(sample.readAllBytes(), "java/lang/Boolean", true, true);
        }
        instrumentation.addTransformer(this, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            String name = type.getName().replace('.', '/');
            if (isProbed(name) || Guards.stand(name)) {
                loaded.add(type);
            }
        }
        retransform(loaded);
    }

    /** Gives probes to a class under study and to its superclasses, wherever in the JDK they are. */
    @Override
    public void accept(Class<?> type) {
        List<Class<?>> added = new ArrayList<>();
        for (; type != null && type != Object.class; type = type.getSuperclass()) {
            String name = type.getName().replace('.', '/');
            if (isJdk(type.getClassLoader()) && !isProbed(name)) {
                studied.add(name);
                added.add(type);
            }
        }
        retransform(added);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> known, ProtectionDomain domain, byte[] bytes) {
        if (name == null || loader == getClass().getClassLoader() || name.startsWith("reprise/")
                || name.startsWith("jdk/internal/reflect/") || name.contains("$Proxy")) {
            return null;
        }
        Thread traced = Probes.traced;
        boolean pauses = traced == Thread.currentThread();
        long fuel = Fuel.pause();
        Probes.traced = pauses ? null : traced;
        try {
            boolean probed = !isJdk(loader) || isProbed(name);
            return probed || Guards.stand(name) ? rewrite(bytes, name, isJdk(loader), probed) : null;
        } finally {
            Probes.traced = pauses ? traced : Probes.traced;
            Fuel.resume(fuel);
        }
    }

    private void retransform(List<Class<?>> classes) {
        List<Class<?>> modifiable = new ArrayList<>();
        for (Class<?> type : classes) {
            if (instrumentation.isModifiableClass(type)) {
                modifiable.add(type);
            }
        }
        try {
            instrumentation.retransformClasses(modifiable.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException e) {
            throw new IllegalStateException(e);
        }
    }

    private boolean isJdk(ClassLoader loader) {
        return loader == null || loader == platform;
    }

    private boolean isProbed(String name) {
        for (String prefix : JDK_PREFIXES) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return name.startsWith(CONTAINERS) && name.indexOf('/', CONTAINERS.length()) < 0 || studied.contains(name);
    }

    private static byte[] rewrite(byte[] bytes, String owner, boolean inJdk, boolean probed) {
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor visitor = super.visitMethod(access, name, descriptor, signature, thrown);
                if (probed && !name.equals("<clinit>") && !(inJdk && isPlumbing(name, descriptor))) {
                    visitor = new MethodProbes(visitor, owner + " " + name + " " + descriptor, inJdk);
                }
                return inJdk ? Guards.on(visitor, owner, name, descriptor) : visitor;
            }
        }, 0);
        return writer.toByteArray();
    }

    /** Reflection boxes values, and compiled code reads a text's characters, only at times through these. */
    private static boolean isPlumbing(String name, String descriptor) {
        return name.equals("valueOf") && descriptor.indexOf(')') == 2 || name.equals("getChar") || name.equals("putChar")
                || name.equals("isLatin1") || name.equals("coder");
    }
}
