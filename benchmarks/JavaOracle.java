import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * Writes what javac resolves each call to. Arguments: a root, an output file, and javac's options.
 *
 * <p>A row is: file, line, called name, and then the file, line and name of the method and of its
 * class. These are empty where the sources hold no such declaration. A call that javac could not
 * resolve has "?" for its target's file.
 */
public class JavaOracle {
    static Path root;
    static Trees trees;
    static final Map<Element, String> places = new HashMap<>();

    public static void main(String[] args) throws Exception {
        root = Path.of(args[0]).toAbsolutePath();
        List<String> options = new ArrayList<>(List.of(args).subList(2, args.length));
        options.addAll(List.of("-proc:none", "-nowarn", "-XDshould-stop.ifError=ATTR"));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var sources = Files.walk(root).filter(it -> it.toString().endsWith(".java"))
            .filter(it -> !it.endsWith("module-info.java")).sorted().toList();
        var files = manager.getJavaFileObjectsFromPaths(sources);
        var task = (JavacTask) compiler.getTask(null, manager, it -> {}, options, null, files);
        trees = Trees.instance(task);
        var units = task.parse();
        task.analyze();
        for (var unit : units) new Declarations(unit).scan(unit, null);
        try (var out = new PrintWriter(args[1], StandardCharsets.UTF_8)) {
            for (var unit : units) new Calls(unit, out).scan(unit, null);
        }
    }

    static class Scanner extends TreePathScanner<Void, Void> {
        final CompilationUnitTree unit;
        final String file;

        Scanner(CompilationUnitTree unit) {
            this.unit = unit;
            file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
        }

        long start(Tree tree) { return trees.getSourcePositions().getStartPosition(unit, tree); }
        long end(Tree tree) { return trees.getSourcePositions().getEndPosition(unit, tree); }
        long line(long offset) { return unit.getLineMap().getLineNumber(offset); }
        Element element() { return trees.getElement(getCurrentPath()); }
    }

    static class Declarations extends Scanner {
        Declarations(CompilationUnitTree unit) { super(unit); }

        void place(Tree tree, Element element) {
            if (element != null && end(tree) >= 0) {
                places.put(element, file + "\t" + line(start(tree)) + "\t" + element.getSimpleName());
            }
        }

        @Override public Void visitClass(ClassTree tree, Void none) {
            place(tree, element());
            if (element() instanceof TypeElement type) {
                for (Tree member : tree.getMembers()) {  // a component declares its accessor
                    for (var it : type.getRecordComponents()) {
                        if (member instanceof VariableTree field && field.getName() == it.getSimpleName()) {
                            places.put(it.getAccessor(), file + "\t" + line(start(field)) + "\t" + field.getName());
                        }
                    }
                }
            }
            return super.visitClass(tree, none);
        }

        @Override public Void visitMethod(MethodTree tree, Void none) {
            place(tree, element());
            return super.visitMethod(tree, none);
        }
    }

    static class Calls extends Scanner {
        final PrintWriter out;

        Calls(CompilationUnitTree unit, PrintWriter out) {
            super(unit);
            this.out = out;
        }

        void write(long offset, Object name, Element target) {
            String found = "?\t\t\t\t\t";
            if (target instanceof ExecutableElement) {
                found = places.getOrDefault(target, "\t\t") + "\t"
                    + places.getOrDefault(target.getEnclosingElement(), "\t\t");
            }
            out.println(file + "\t" + line(offset) + "\t" + name + "\t" + found);
        }

        @Override public Void visitMethodInvocation(MethodInvocationTree tree, Void none) {
            Tree select = tree.getMethodSelect();
            if (end(select) >= 0 && end(tree) >= 0) {  // not the `super()` that javac adds
                String name = select instanceof MemberSelectTree it ? it.getIdentifier().toString() : select.toString();
                write(end(select) - 1, name, element());
            }
            return super.visitMethodInvocation(tree, none);
        }

        @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
            write(end(tree) - 1, tree.getName().toString().replace("<init>", "new"), element());
            return super.visitMemberReference(tree, none);
        }

        @Override public Void visitNewClass(NewClassTree tree, Void none) {
            Element[] target = {element()};
            if (tree.getClassBody() != null) {  // what counts is the constructor that it passes on to
                new TreePathScanner<Void, Void>() {
                    @Override public Void visitMethod(MethodTree method, Void none) {
                        boolean isOwn = getCurrentPath().getParentPath().getLeaf() == tree.getClassBody();
                        return isOwn && method.getReturnType() == null ? super.visitMethod(method, none) : null;
                    }

                    @Override public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
                        if (end(call) < 0) target[0] = trees.getElement(getCurrentPath());
                        return null;
                    }
                }.scan(new TreePath(getCurrentPath(), tree.getClassBody()), null);
            }
            boolean isWritten = end(tree.getIdentifier()) >= 0;
            Element named = trees.getElement(new TreePath(getCurrentPath(), tree.getIdentifier()));
            if (named != null && named.getKind().isInterface()) {  // it has no constructor
                return super.visitNewClass(tree, none);
            }
            if (isWritten || tree.getClassBody() != null || !tree.getArguments().isEmpty()) {
                write(start(tree.getIdentifier()), "new", target[0]);
            }
            return super.visitNewClass(tree, none);
        }
    }
}
