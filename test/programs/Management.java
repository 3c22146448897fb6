// options: -XX:+UseSerialGC -Xmx64m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** The platform's beans have the Serial collector's names, and figures that follow what the program does. */
public class Management {
    static byte[] ballast;

    static BlockingQueue<Notification> listenTo(Object bean) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        ((NotificationEmitter) bean).addNotificationListener((notification, ignored) -> queue.add(notification), null, null);
        return queue;
    }

    static void memory() throws InterruptedException {
        MemoryPoolMXBean old = null;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() != MemoryType.HEAP) continue;
            System.out.println(pool.getName() + " " + new TreeSet<>(List.of(pool.getMemoryManagerNames())) + " "
                    + pool.isUsageThresholdSupported() + " " + pool.isCollectionUsageThresholdSupported() + " "
                    + (pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed()));
            if (pool.getName().equals("Tenured Gen")) old = pool;
        }
        GarbageCollectorMXBean full = null;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println(collector.getName() + " " + List.of(collector.getMemoryPoolNames()));
            if (collector.getName().equals("MarkSweepCompact")) full = collector;
        }

        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        BlockingQueue<Notification> collections = listenTo(full), thresholds = listenTo(memory);
        long count = full.getCollectionCount();
        old.setCollectionUsageThreshold(10 << 20);
        ballast = new byte[12 << 20];
        memory.gc();
        GcInfo last = ((com.sun.management.GarbageCollectorMXBean) full).getLastGcInfo();
        System.out.println((full.getCollectionCount() > count) + " " + (memory.getHeapMemoryUsage().getUsed() > 12 << 20) + " "
                + (last.getMemoryUsageAfterGc().get("Tenured Gen").getUsed() > 12 << 20) + " " + last.get("GcThreadCount") + " "
                + (memory.getNonHeapMemoryUsage().getUsed() > 0));
        GarbageCollectionNotificationInfo told;
        do told = GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
        while (!told.getGcCause().equals("System.gc()"));
        System.out.println(told.getGcName() + ", " + told.getGcAction());
        Notification excess = thresholds.take();
        System.out.println(excess.getType() + " " + MemoryNotificationInfo.from((CompositeData) excess.getUserData()).getPoolName());
    }

    public static void main(String[] args) throws Exception {
        memory();

        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Object() {};
        System.out.println((classes.getTotalLoadedClassCount() > loaded) + " " + classes.isVerbose());

        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Xmx64m") + " " + runtime.getSpecVersion() + " "
                + (Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000));

        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getName() + " " + (system.getProcessCpuTime() > 0) + " "
                + (system.getFreeMemorySize() <= system.getTotalMemorySize()) + " " + (system.getOpenFileDescriptorCount() >= 3));
        System.out.println(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("UseSerialGC").getValue());
    }
}
