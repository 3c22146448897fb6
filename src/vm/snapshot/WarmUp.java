import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.PermissionCollection;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs once before a snapshot is taken, so that what most programs start with is loaded, resolved and generated already.
 * It must touch nothing outside the VM: no real files, clocks, random numbers or threads.
 */
final class WarmUp extends URLClassLoader {
    private static final String[] MODULE_CLASSES = {
        "jdk.internal.module.ModuleBootstrap", "jdk.internal.module.ModuleInfo", "jdk.internal.module.ModuleLoaderMap",
        "jdk.internal.module.ModulePath", "jdk.internal.module.ModuleReferences", "jdk.internal.module.Modules",
    };

    /** Initialised, if the library has them. None of them reads a property, or asks anything of the machine. */
    private static final String[] LAUNCHER_CLASSES = {
        "java.lang.Shutdown", "jdk.internal.misc.Blocker", "jdk.internal.misc.MethodFinder", "sun.launcher.LauncherHelper",
        "java.io.ByteArrayInputStream", "java.nio.file.LinkOption", "java.nio.file.StandardOpenOption",
        "java.nio.file.attribute.FileTime", "java.util.BitSet", "java.util.IdentityHashMap", "java.util.concurrent.TimeUnit",
        "java.util.concurrent.locks.ReentrantLock$NonfairSync", "java.util.jar.Attributes$Name", "java.util.zip.ZipCoder",
        "java.util.zip.ZipUtils", "jdk.internal.ref.Cleaner", "sun.nio.fs.UnixConstants",
    };

    private WarmUp(URL folder) {
        super(new URL[] {folder});
    }

    /** Before Java 25, a file's permissions would set the default file system up, which asks the operating system. */
    @Override
    protected PermissionCollection getPermissions(CodeSource source) {
        return new Permissions();
    }

    /** The build runs this to learn which of the VM's own functions, and which of the library's, a start needs. */
    public static void main(String[] args) {
        concatenation(System.out, "text", 1, 2L, 'c', 3.0, List.of());
        lambdas(System.out, "text", 1);
    }

    static void run() throws Exception {
        PrintStream out = new PrintStream(new BufferedOutputStream(new ByteArrayOutputStream()), true);
        launching(out);
        out.println(new String("text".getBytes("ANSI_X3.4-1968")));
        concatenation(out, "text", 1, 2L, 'c', 3.0, List.of());
        lambdas(out, "text", 1);
        collections(out);
    }

    private static void launching(PrintStream out) throws Exception {
        URL url = new URL(new URL("file", "", "/classes/"), "Main.class");
        out.println(new File(new File(url.getFile()), "a/b").getPath());
        out.println(new ProtectionDomain(new CodeSource(url, (CodeSigner[]) null), null).getCodeSource().getLocation());
        out.println(WarmUp.class.getMethod("toString").getReturnType().getSimpleName());
        load("java.lang.VirtualThread", false, null, out);
        for (String name : LAUNCHER_CLASSES) load(name, true, null, out);
        if (ModuleLayer.boot() == null) {
            modules(out);
            return;
        }
        // The working folder is a placeholder in memory, which holds a copy of this class.
        URL folder = new File(System.getProperty("user.dir")).toURI().toURL();
        ClassLoader loader = new WarmUp(folder);
        load("Absent", true, loader, out);
        load("WarmUp", true, loader, out);
        Thread.currentThread().getContextClassLoader();
    }

    /** For a snapshot from before the module system's start, which will then resolve the program's modules. */
    private static void modules(PrintStream out) throws Exception {
        for (String name : MODULE_CLASSES) load(name, false, null, out);
        // ModuleFinder.ofSystem would set the default file system up.
        Class<?> finders = Class.forName("jdk.internal.module.SystemModuleFinders");
        Method all = finders.getDeclaredMethod("allSystemModules");
        Method finderOf = finders.getDeclaredMethod("of", all.getReturnType());
        Method.setAccessible(new Method[] {all, finderOf}, true);
        ModuleFinder system = (ModuleFinder) finderOf.invoke(null, all.invoke(null));
        out.println(Configuration.empty().resolveAndBind(system, ModuleFinder.of(), List.of("java.sql")));
    }

    private static void load(String name, boolean initialize, ClassLoader loader, PrintStream out) {
        try {
            Class.forName(name, initialize, loader);
        } catch (ClassNotFoundException absent) {
            out.println(absent.getMessage());
        }
    }

    private static void concatenation(PrintStream out, String s, int i, long l, char c, double d, Object o) {
        out.println("a" + s);
        out.println("a" + i);
        out.println("a" + l);
        out.println(s + s);
        out.println("a" + s + "b");
        out.println("a" + i + "b");
        out.println("a" + s + "b" + s);
        out.println("a" + s + "b" + i);
        out.println("a" + i + "b" + s);
        out.println("a" + i + "b" + i + "c");
        out.println(s + "a" + o + "b" + l);
        out.println("a" + s + "b" + s + "c" + s + "d");
        out.println("a" + c + "b" + d + "c" + (i > 0));
    }

    private static void lambdas(PrintStream out, String s, int i) {
        Runnable plain = () -> {};
        Runnable capturing = () -> out.print(s);
        Supplier<String> bound = s::trim;
        Supplier<Integer> boxing = () -> i;
        Supplier<List<String>> constructing = ArrayList::new;
        Consumer<Object> printing = out::println;
        IntBinaryOperator adding = (a, b) -> a + b + i + s.length();
        BiFunction<Integer, Integer, Integer> adapting = Integer::sum;
        plain.run();
        capturing.run();
        printing.accept(bound.get());
        printing.accept(constructing.get());
        out.println(adding.applyAsInt(boxing.get(), adapting.apply(1, 2)));
        out.println(new AtomicReference<>(s).compareAndSet(s, null));
    }

    private static void collections(PrintStream out) {
        Map<String, Integer> lengths = new TreeMap<>();
        List<String> words = new ArrayList<>(new ArrayDeque<>(List.of("b a,c".split("[ ,]+"))));
        words.sort(Comparator.comparing(String::length));
        words.forEach(word -> lengths.merge(word, word.length(), Integer::sum));
        out.println(new LinkedHashMap<>(lengths));
        out.println(words.stream().filter(word -> !word.isEmpty()).map(String::trim).collect(Collectors.toList()));
        out.println(IntStream.range(0, 2).mapToObj(Integer::toString).collect(Collectors.joining(",")));
        out.println(String.format("%s %5s", words, 1));
    }
}
