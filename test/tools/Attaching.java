import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.tools.attach.VirtualMachine;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import javax.management.ObjectName;

/** Looks into its own VM as tools do. The argument is an agent's jar. */
public class Attaching {
    static final long[] MARKED = {0x0102030405060708L, 0x1112131415161718L};
    static final Attaching[] KEPT = {new Attaching(), new Attaching(), new Attaching()};

    public static void agentmain(String options) {
        System.out.println("agentmain " + options);
    }

    public static void main(String[] args) throws Exception {
        String pid = String.valueOf(ProcessHandle.current().pid());
        VirtualMachine self = VirtualMachine.attach(pid);
        System.out.println(self.getSystemProperties().get("jdk.attach.allowAttachSelf"));
        self.loadAgent(args[0], "late");
        System.out.println("listed: " + VirtualMachine.list().stream().anyMatch(each -> each.id().equals(pid)));

        String histogram = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
        histogram.lines().filter(line -> line.endsWith(" Attaching")).forEach(line -> System.out.println(line.trim().split(" +")[1]));

        Path path = Path.of(pid + ".hprof");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(path.toString(), true);
        System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
        ByteBuffer dump = ByteBuffer.wrap(Files.readAllBytes(path));
        int tag = 0;
        for (dump.position(31); dump.hasRemaining(); dump.position(dump.position() + 9 + dump.getInt(dump.position() + 5)))
            tag = dump.get(dump.position());
        int at = 0;
        while (dump.getLong(at) != MARKED[0] || dump.getLong(at + 8) != MARKED[1]) at++;
        System.out.println("last record " + tag + ", an array of " + dump.getInt(at - 5) + " of type " + dump.get(at - 1));
    }
}
