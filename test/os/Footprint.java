import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.*;

/** Dead classes are unloaded while the heap is quiet, and memory that is dropped goes back to the system. */
public class Footprint extends ClassLoader {
    static class Plugin {
        static final String X10 = "0123456789", X100 = X10 + X10 + X10 + X10 + X10 + X10 + X10 + X10 + X10 + X10;
        static final String X1000 = X100 + X100 + X100 + X100 + X100 + X100 + X100 + X100 + X100 + X100;
        static final String X8000 = X1000 + X1000 + X1000 + X1000 + X1000 + X1000 + X1000 + X1000;
        static final String X64000 = X8000 + X8000 + X8000 + X8000 + X8000 + X8000 + X8000 + X8000;
    }

    static Object ballast;

    public static void main(String[] args) throws Exception {
        byte[] bytes = Footprint.class.getResourceAsStream("Footprint$Plugin.class").readAllBytes();
        for (int i = 0; i < 400; i++) new Footprint().defineClass(null, bytes, 0, bytes.length);
        System.out.println("unloaded: " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 100));

        var dropped = new java.lang.ref.WeakReference<>(new java.util.zip.Deflater());
        for (int i = 0; i < 300; i++) new java.util.zip.Deflater();
        System.out.println("stream found: " + dropped.refersTo(null));

        ballast = new byte[2000][100_000];
        System.out.println("heap returned: " + isReturned());
        ballast = ByteBuffer.allocateDirect(150_000_000);
        System.out.println("buffer returned: " + isReturned());
    }

    static boolean isReturned() throws Exception {
        long before = residentKilobytes();
        ballast = null;
        System.gc();
        for (int i = 0; i < 100 && before - residentKilobytes() < 80_000; i++) Thread.sleep(20);
        return before - residentKilobytes() >= 80_000;
    }

    static long residentKilobytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/status")).split("VmRSS:\\s*")[1].split(" ")[0]);
    }
}
