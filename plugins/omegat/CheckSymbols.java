import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * Checks the plugin against the sources of other versions of OmegaT, without their libraries:
 *
 * <pre>java plugins/omegat/CheckSymbols.java OMEGAT_SOURCE_FOLDER...</pre>
 *
 * The plugin must compile against each, and every name in it must mean a symbol of the same kind and the same
 * erased type as in the jar that it is built with. That is what the JVM links by.
 */
public class CheckSymbols {
    private static final Path PLUGIN = Path.of("plugins/omegat/src").toAbsolutePath();
    private static final String BUILT_WITH = "/usr/share/omegat/OmegaT.jar";

    public static void main(String[] folders) throws IOException {
        Set<String> linked = symbols("-classpath", BUILT_WITH);
        boolean failed = folders.length == 0;
        for (String folder : folders) {
            Set<String> found = symbols("-sourcepath", folder);
            Set<String> faults = new TreeSet<>();
            linked.stream().filter(one -> !found.contains(one)).forEach(one -> faults.add("lacks " + one));
            found.stream().filter(one -> !linked.contains(one)).forEach(one -> faults.add("has " + one));
            System.out.println(folder + ": " + linked.size() + " symbols, " + faults.size() + " faults");
            faults.forEach(fault -> System.out.println("  " + fault));
            failed |= !faults.isEmpty();
        }
        System.exit(failed ? 1 : 0);
    }

    /** With the errors that javac finds in the plugin's own files. */
    private static Set<String> symbols(String pathOption, String path) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var sources = Files.walk(PLUGIN).filter(file -> file.toString().endsWith(".java")).toList();
        var options = List.of(pathOption, path, "-proc:none", "-Xmaxerrs", "1000000");
        var task = (JavacTask) compiler.getTask(
                null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(sources));
        Set<String> symbols = new TreeSet<>();
        Trees trees = Trees.instance(task);
        var scanner = new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                Element element =
                        tree == null ? null : trees.getElement(new TreePath(getCurrentPath(), tree));
                if (element != null && isOmegats(task, element)) {
                    symbols.add(described(task, element));
                }
                return super.scan(tree, unused);
            }
        };
        var units = task.parse();
        // This enters the classes. Each of ours is then checked when it is first asked about, and none of
        // OmegaT's.
        task.getElements().getTypeElement("tashih.omegat.Plugin");
        for (CompilationUnitTree unit : units) {
            scanner.scan(new TreePath(unit), null);
        }
        for (var diagnostic : diagnostics.getDiagnostics()) {
            JavaFileObject file = diagnostic.getSource();
            boolean ours = file != null && files.asPath(file).toAbsolutePath().startsWith(PLUGIN);
            if (ours && diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                symbols.add("an error: " + diagnostic);
            }
        }
        return symbols;
    }

    private static boolean isOmegats(JavacTask task, Element element) {
        return element.getKind() != ElementKind.PACKAGE
                && String.valueOf(task.getElements().getPackageOf(element)).startsWith("org.omegat");
    }

    private static String described(JavacTask task, Element element) {
        boolean member = !element.getKind().isClass() && !element.getKind().isInterface();
        return (member && element.getModifiers().contains(Modifier.STATIC) ? "static " : "")
                + element.getKind() + " " + element.getEnclosingElement() + "." + element.getSimpleName()
                + " " + task.getTypes().erasure(element.asType());
    }
}
