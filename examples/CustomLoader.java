import java.io.IOException;
import java.io.InputStream;

/**
 * A class is its name and its loader: two loaders make two classes from the same bytes, each with its own variables.
 *
 *   bin/dalgona examples/CustomLoader.java
 */
public class CustomLoader extends ClassLoader {
    private static final String COUNTER = "CustomLoader$Counter";

    public static class Counter implements Runnable {
        private static int count;

        @Override
        public void run() {
            System.out.println(getClass().getClassLoader().getName() + " counts " + ++count);
        }
    }

    CustomLoader(String name) {
        super(name, null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> type = findLoadedClass(name);
        if (type == null) type = name.equals(COUNTER) ? findClass(name) : findSystemClass(name);
        if (resolve) resolveClass(type);
        return type;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = CustomLoader.class.getResourceAsStream(name + ".class")) {
            byte[] bytes = in.readAllBytes();
            System.out.println(getName() + " defines " + name);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    public static void main(String[] args) throws Exception {
        Runnable first = (Runnable) new CustomLoader("first").loadClass(COUNTER, true).getConstructor().newInstance();
        Runnable second = (Runnable) new CustomLoader("second").loadClass(COUNTER, true).getConstructor().newInstance();
        first.run();
        first.run();
        second.run();
        System.out.println("Same class: " + (first.getClass() == second.getClass()));
    }
}
