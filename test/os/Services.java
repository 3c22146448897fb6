import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import com.sun.security.auth.module.UnixSystem;
import java.lang.management.ManagementFactory;
import java.lang.module.*;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;
import java.util.*;

/** Native methods that few programs reach. */
public class Services extends Check {
    public interface Doubler extends Remote {
        int twice(int value) throws RemoteException;
    }

    static byte[] sink;

    public static void main(String[] args) throws Exception {
        UnixSystem user = new UnixSystem();
        value("user", () -> new Object[] {user.getUsername(), user.getUid(), user.getGid(), user.getGroups()});

        System.setProperty("java.rmi.server.hostname", "127.0.0.1");
        Doubler server = value -> 2 * value;
        Remote stub = UnicastRemoteObject.exportObject(server, 0, null, port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress()));
        value("remote call", () -> ((Doubler) stub).twice(21));
        value("unexported", () -> UnicastRemoteObject.unexportObject(server, true));

        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        value("sizes", () -> List.of(system.getTotalMemorySize(), system.getTotalSwapSpaceSize()));
        value("loads", () -> List.of(system.getCpuLoad() <= 1, system.getProcessCpuLoad() <= 1));

        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        Thread other = new Thread(() -> sink = new byte[30_000_000]);
        other.start();
        other.join();
        for (int i = 0; i < 50_000; i++) sink = new byte[1000];
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        value("allocated", () -> List.of(bytes / 10_000_000, threads.getThreadAllocatedBytes(other.getId())));

        // While the process is stopped, the wall clock runs on in the middle of this thread's turn.
        long pid = ProcessHandle.current().pid(), cpuBefore = threads.getCurrentThreadCpuTime(), processBefore = system.getProcessCpuTime();
        Process stopper = new ProcessBuilder("sh", "-c", "sleep 0.05; kill -STOP " + pid + "; sleep 0.3; kill -CONT " + pid).start();
        while (stopper.isAlive()) sink = new byte[1];
        long cpu = threads.getCurrentThreadCpuTime() - cpuBefore;
        value("processor time", () -> cpu > 0 && cpu <= system.getProcessCpuTime() - processBefore + 50_000_000);

        var module = new ModuleReference(ModuleDescriptor.newModule("empty").build(), null) {
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        var configuration = ModuleLayer.boot().configuration().resolve(new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(name.equals("empty") ? module : null); }
            public Set<ModuleReference> findAll() { return Set.of(module); }
        }, ModuleFinder.of(), Set.of("empty"));
        ClassLoader loader = new ClassLoader() {};
        for (int i = 0; i < 2; i++) value("module", () -> ModuleLayer.boot().defineModules(configuration, name -> loader));
    }
}
