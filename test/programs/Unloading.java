// options: -Xmx16m
import java.lang.management.ManagementFactory;

/** Throw-away loaders, each with a class that has run and holds some of the heap, fit in a small heap. */
public class Unloading {
    public static class Guest implements Runnable {
        static final int[] BALLAST = new int[8000];

        @Override
        public void run() {
            BALLAST[0]++;
        }
    }

    static class Throwaway extends ClassLoader {
        Runnable load(byte[] bytes) throws Exception {
            return (Runnable) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = ClassLoader.getSystemResourceAsStream("Unloading$Guest.class").readAllBytes();
        int loaders = Integer.getInteger("loaders", 1000);
        for (int i = 0; i < loaders; i++) new Throwaway().load(bytes).run();
        System.gc();
        // Twice the heap was loaded. How much more than half is gone is the VM's choice: soft references may keep some.
        System.out.println(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() >= loaders / 2);
    }
}
