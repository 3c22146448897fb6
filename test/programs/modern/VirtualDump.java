// since: 25
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.locks.LockSupport;

/** A dump shows the monitors that each virtual thread holds, and the one that it waits for. */
public class VirtualDump {
    static class Outer {}
    static class Inner {}

    static synchronized void park(Object blocker) {
        while (true) LockSupport.park(blocker);
    }

    static void await(Object monitor) {
        synchronized (monitor) {
            try {
                while (true) monitor.wait();
            } catch (InterruptedException e) {}
        }
    }

    static void start(String name, Thread.State state, Runnable body) throws Exception {
        Thread thread = Thread.ofVirtual().name(name).start(() -> {
            synchronized (new Outer()) {
                body.run();
            }
        });
        while (thread.getState() != state) Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        start("parked", Thread.State.WAITING, () -> park(new Inner()));
        start("blocked", Thread.State.BLOCKED, () -> park(null));
        start("waiting", Thread.State.WAITING, () -> await(new Inner()));
        Path file = Files.createTempDirectory("dump").resolve("threads");
        start("mounted", Thread.State.TERMINATED, () -> dump(file));
        for (String name : new String[] {"parked", "blocked", "waiting", "mounted"}) {
            System.out.println(name);
            Files.readString(file).split("\"" + name + "\"")[1].split("\n\n")[0].lines()
                .filter(line -> line.contains("VirtualDump") || line.contains(" - "))
                .forEach(line -> System.out.println(line.replaceAll("@\\w+", "")));
        }
        Files.delete(file);
        Files.delete(file.getParent());
    }

    static void dump(Path file) {
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }
}
