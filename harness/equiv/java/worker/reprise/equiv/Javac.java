package reprise.equiv;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles bodies with the JDK's own compiler, and lists the members and literals that each uses. */
final class Javac {
    record Use(String owner, String signature, boolean onSelf, boolean isStatic) { }

    /** The simple name of its boxed type, and how it prints. */
    record Literal(String type, String text) { }

    record Compiled(List<String> errors, String packageName, List<Use> uses, List<Literal> literals) { }

    private static final class Unit {
        final List<String> errors = new ArrayList<>();
        final List<Use> uses = new ArrayList<>();
        final List<Literal> literals = new ArrayList<>();
        String packageName;
    }

    private JavaCompiler compiler;
    private StandardJavaFileManager files;

    List<Compiled> compile(Request.Compile request) throws IOException {
        if (compiler == null) {
            compiler = ToolProvider.getSystemJavaCompiler();
            if (compiler == null) {
                throw new IOException("this Java has no compiler: install a full JDK");
            }
            files = compiler.getStandardFileManager(null, Locale.ENGLISH, StandardCharsets.UTF_8);
        }
        List<Path> sources = Arrays.stream(request.sources()).map(Path::of).toList();
        Map<Path, Unit> units = new HashMap<>();
        sources.forEach(source -> units.put(source, new Unit()));
        // One faulty unit stops javac from writing any class, so the others go round again.
        List<Path> pending = new ArrayList<>(sources);
        do {
            compile(pending, request.folder(), units);
        } while (pending.removeIf(source -> !units.get(source).errors.isEmpty()) && !pending.isEmpty());
        return sources.stream().map(units::get).map(unit -> new Compiled(unit.errors, unit.packageName, unit.uses, unit.literals)).toList();
    }

    private void compile(List<Path> sources, String folder, Map<Path, Unit> units) throws IOException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options = List.of("-proc:none", "-nowarn", "-implicit:none", "-Xmaxerrs", "10000", "-d", folder);
        JavacTask task = (JavacTask) compiler.getTask(null, files, diagnostics, options, null,
                files.getJavaFileObjectsFromPaths(sources));
        Iterable<? extends CompilationUnitTree> trees = task.parse();
        if (report(diagnostics, sources, units)) {
            return;
        }
        task.analyze();
        if (report(diagnostics, sources, units)) {
            return;
        }
        for (CompilationUnitTree tree : trees) {
            Unit unit = units.get(files.asPath(tree.getSourceFile()));
            unit.packageName = Objects.toString(tree.getPackageName(), null);
            new Uses(task, unit).scan(tree, null);
        }
        task.generate();
        report(diagnostics, sources, units);
    }

    private boolean report(DiagnosticCollector<JavaFileObject> diagnostics, List<Path> sources, Map<Path, Unit> units) {
        boolean failed = false;
        for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                failed = true;
                Unit unit = diagnostic.getSource() == null ? null : units.get(files.asPath(diagnostic.getSource()));
                String error = diagnostic.getLineNumber() + ":" + diagnostic.getMessage(Locale.ENGLISH);
                (unit != null ? List.of(unit) : sources.stream().map(units::get).toList())
                        .forEach(blamed -> blamed.errors.add(error));
            }
        }
        return failed;
    }

    /** Collects from the method named {@code body}. */
    private static final class Uses extends TreePathScanner<Void, Void> {
        private final JavacTask task;
        private final Unit unit;
        private boolean inBody;

        Uses(JavacTask task, Unit unit) {
            this.task = task;
            this.unit = unit;
        }

        @Override
        public Void visitMethod(MethodTree method, Void unused) {
            boolean outer = inBody;
            inBody |= method.getName().contentEquals("body");
            scan(inBody ? method.getBody() : null, null);
            inBody = outer;
            return null;
        }

        @Override
        public Void visitMemberSelect(MemberSelectTree select, Void unused) {
            note(select.getExpression());
            return super.visitMemberSelect(select, null);
        }

        @Override
        public Void visitNewClass(NewClassTree creation, Void unused) {
            note(null);
            return super.visitNewClass(creation, null);
        }

        @Override
        public Void visitLiteral(LiteralTree literal, Void unused) {
            if (inBody && literal.getValue() != null) {
                unit.literals.add(new Literal(literal.getValue().getClass().getSimpleName(), literal.getValue().toString()));
            }
            return null;
        }

        private void note(ExpressionTree receiver) {
            Element member = Trees.instance(task).getElement(getCurrentPath());
            if (!inBody || member == null || !(member instanceof ExecutableElement || member.getKind() == ElementKind.FIELD)) {
                return;
            }
            String signature = member.getSimpleName() + (member instanceof ExecutableElement method
                    ? method.getParameters().stream().map(parameter -> task.getTypes().erasure(parameter.asType())
                            .toString().replace("...", "[]").replaceAll(".*\\.", "")).collect(Collectors.joining(",", "(", ")"))
                    : "");
            boolean onSelf = receiver instanceof IdentifierTree name && name.getName().contentEquals("self");
            unit.uses.add(new Use(member.getEnclosingElement().toString(), signature, onSelf,
                    member.getModifiers().contains(Modifier.STATIC)));
        }
    }
}
