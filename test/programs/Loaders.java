import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Delegation, name spaces, lazy resolution, and what defineClass refuses. */
public class Loaders {
    public static class Plugin implements Runnable {
        static int runs;

        @Override
        public void run() {
            System.out.println("run " + ++runs + " in " + getClass().getClassLoader().getName());
            if (runs == 2) System.out.println(new Helper().getClass().getClassLoader().getName());
            if (runs >= 3) new Absent();
        }
    }

    static class Helper {}
    static class Absent {}

    static byte[] bytesOf(String name) {
        try (var in = Loaders.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static class Isolating extends ClassLoader {
        final List<String> requests = new ArrayList<>();

        Isolating(String name) {
            super(name, null);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            requests.add(name);
            if (name.endsWith("Absent")) throw new ClassNotFoundException(name);
            Class<?> defined = define(name, bytesOf(name));
            resolveClass(defined);
            return defined;
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }

        void tryToDefine(String name, byte[] bytes) {
            try {
                System.out.println(define(name, bytes));
            } catch (LinkageError | SecurityException e) {
                System.out.println(e.toString().replaceAll("@[0-9a-f]+", ""));
            }
        }

        String known(String name) throws ClassNotFoundException {
            return findLoadedClass(name) + " " + findSystemClass(name).getClassLoader().getName();
        }
    }

    static byte[] withByte(byte[] bytes, int index, int value) {
        byte[] changed = bytes.clone();
        changed[index] = (byte) value;
        return changed;
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : List.of(String.class, int[].class, java.sql.Date.class, Loaders.class, Loaders[][].class)) {
            ClassLoader loader = type.getClassLoader();
            System.out.println(type + " " + (loader == null ? null : loader.getName()) + " " + type.getModule().getName());
        }

        Isolating one = new Isolating("one"), two = new Isolating("two");
        System.out.println(one.known("Loaders$Plugin"));
        Runnable first = (Runnable) one.loadClass("Loaders$Plugin").getConstructor().newInstance();
        Runnable second = (Runnable) Class.forName("Loaders$Plugin", true, two).getConstructor().newInstance();
        System.out.println(one.known("Loaders$Plugin") + " " + (first.getClass() == second.getClass()) + " "
                + (first instanceof Plugin) + " " + first.getClass().isInstance(second));
        second.run();
        for (int i = 0; i < 4; i++) {
            try {
                first.run();
            } catch (NoClassDefFoundError e) {
                System.out.println(e + " caused by " + e.getCause());
            }
            System.out.println(one.requests);
        }
        System.out.println(Class.forName("[[LLoaders$Helper;", false, two).getClassLoader().getName());

        byte[] helper = bytesOf("Loaders$Helper");
        one.tryToDefine("Loaders$Helper", helper);
        one.tryToDefine("Other", helper);
        one.tryToDefine("java.lang.Helper", helper);
        one.tryToDefine("Cut", Arrays.copyOf(helper, 40));
        one.tryToDefine("Magic", withByte(helper, 0, 0));
        one.tryToDefine("Future", withByte(helper, 7, 99));
        new Isolating("three").tryToDefine("Loaders$Helper", Arrays.copyOf(helper, helper.length + 1));
        new Isolating("four").tryToDefine(null, helper);

        for (String name : new String[] {"java/lang/String", "[I", "[V", "int", "[Ljava.lang.String", "[LMissing;", ""}) {
            try {
                System.out.println(Class.forName(name));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    }
}
