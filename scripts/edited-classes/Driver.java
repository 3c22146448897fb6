import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Links and runs the named classes from the class path, then from two loaders that say what they are asked. */
public class Driver {
    static class Telling extends ClassLoader {
        final Path folder;
        final String digits;

        /** Defines the classes whose names end in one of the digits. */
        Telling(ClassLoader parent, Path folder, String digits) {
            super(parent);
            this.folder = folder;
            this.digits = digits;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("java.") || digits.indexOf(name.charAt(name.length() - 1)) < 0)
                return super.loadClass(name, resolve);
            System.out.println("  asked for " + name);
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            try {
                byte[] bytes = Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class"));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name);
            }
        }
    }

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        ClassLoader split = new Telling(new Telling(null, folder, "0123456789"), folder, args[1]);
        for (ClassLoader loader : new ClassLoader[] {Driver.class.getClassLoader(), split}) {
            for (int i = 2; i < args.length; i++) {
                try {
                    Class<?> type = Class.forName(args[i], true, loader);
                    System.out.println(type + " " + type.getField("value").get(null));
                } catch (ReflectiveOperationException | LinkageError e) {
                    System.out.println(e.toString().replaceAll("@[0-9a-f]+", ""));
                    for (StackTraceElement frame : e.getStackTrace()) System.out.println("  at " + frame.getMethodName());
                }
            }
        }
    }
}
