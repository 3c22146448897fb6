import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.*;
import java.net.Socket;
import java.nio.file.*;
import java.util.*;

/** Debugs `Target` and prints what it sees. Its arguments are the folder of the second `Subject`, and a `java` command. */
public class Debugging {
    static class Target {
        record Pair(int left, int right) {}

        static volatile boolean isLast;
        static int total;
        static final Object LOCK = new Object();

        static void stop() {}

        static int leaf(int number) {
            if (isLast) stop();
            return number;
        }

        static int hot(int number) {
            int unused = number * 3;
            Pair pair = new Pair(number, 7);
            int factor = 2;
            return leaf(number) * factor + pair.right();
        }

        static int locked(int number) {
            synchronized (LOCK) {
                total += number;
                stop();
                return total;
            }
        }

        static int bits(int number) {
            return Integer.bitCount(number);
        }

        static Thread parked;

        /** Leaves a virtual thread unmounted, where there are any. */
        static void park() throws Exception {
            Runnable task = () -> new Target().hold("kept " + isLast, -1L << 40, -2.5f, -3);
            parked = Runtime.version().feature() < 21 ? new Thread(task) : (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
            if (parked.getState() == Thread.State.NEW) {
                parked.setDaemon(true);
                parked.start();
            }
            while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
            System.gc();
            stop();
        }

        void hold(String text, long wide, float real, int small) {
            while (true) java.util.concurrent.locks.LockSupport.park();
        }

        static String spin() {
            for (isLast = false; ; ) total++;
        }

        public static void main(String[] args) throws Exception {
            for (int i = 0; i < 3_000_000; i++) total += hot(i) + bits(i);
            isLast = true;
            System.out.println("hot " + hot(5));
            total = 0;
            System.out.println("locked " + locked(4) + " " + Thread.holdsLock(LOCK));
            try {
                System.arraycopy(args, 0, args, 0, 9);
            } catch (IndexOutOfBoundsException e) {
                System.out.println(Subject.across(Target::stop) + " " + Subject.number());
            }
            int[] copy = new int[2];
            System.arraycopy(new int[] {5, 6}, 1, copy, 0, 1);
            java.lang.reflect.Array.getInt(copy, 0);
            total += bits(7) + (int) StrictMath.sin(total) + (int) Double.doubleToRawLongBits(total);
            park();
            synchronized (LOCK) {
                LOCK.wait(1);
            }
            System.out.println(spin());
        }
    }

    static VirtualMachine vm;

    static <Kind extends Event> Kind quietNext(Class<Kind> kind) throws InterruptedException {
        vm.resume();
        Event event = vm.eventQueue().remove().iterator().next();
        if (!kind.isInstance(event)) throw new AssertionError(event);
        return kind.cast(event);
    }

    static <Kind extends Event> Kind next(Class<Kind> kind) throws InterruptedException {
        Kind event = quietNext(kind);
        if (event instanceof LocatableEvent placed) System.out.println(kind.getSimpleName() + " " + placed.location());
        return event;
    }

    static <Request extends EventRequest> Request once(Request request) {
        request.addCountFilter(1);
        request.enable();
        return request;
    }

    static void awaitExit(String type, String method) throws InterruptedException {
        MethodExitRequest exit = vm.eventRequestManager().createMethodExitRequest();
        exit.addClassFilter(type);
        exit.enable();
        MethodExitEvent event;
        do event = quietNext(MethodExitEvent.class);
        while (!event.method().name().equals(method));
        System.out.println(event.method() + " gives " + event.returnValue());
        exit.disable();
    }

    public static void main(String[] args) throws Exception {
        List<String> command = new ArrayList<>(List.of(args).subList(1, args.length));
        command.addAll(List.of("-agentlib:jdwp=transport=dt_socket,server=y,address=0", "-cp", System.getProperty("java.class.path"), "Debugging$Target"));
        Process process = new ProcessBuilder(command).start();
        try {
            BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream()));
            String port = output.readLine().replaceAll(".* ", "");
            try (Socket stranger = new Socket("127.0.0.1", Integer.parseInt(port))) {
                stranger.getOutputStream().write("GET / HTTP/1.1".getBytes());
                stranger.getInputStream().read();
            }
            AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                    .filter(each -> each.name().endsWith("SocketAttach")).findAny().get();
            Map<String, Connector.Argument> settings = connector.defaultArguments();
            settings.get("hostname").setValue("127.0.0.1");
            settings.get("port").setValue(port);
            vm = connector.attach(settings);
            debug(Path.of(args[0], "Subject.class"));
            output.lines().forEach(System.out::println);
            System.out.println("exit " + process.waitFor());
        } finally {
            process.destroyForcibly();
        }
    }

    static void debug(Path secondSubject) throws Exception {
        EventRequestManager requests = vm.eventRequestManager();
        ThreadReference main = ((VMStartEvent) vm.eventQueue().remove().iterator().next()).thread();
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("*Target");
        once(prepare);
        ClassType target = (ClassType) next(ClassPrepareEvent.class).referenceType();
        requests.createBreakpointRequest(target.methodsByName("stop").get(0).location()).enable();

        next(BreakpointEvent.class);
        StackFrame hot = main.frame(2);
        for (LocalVariable each : hot.visibleVariables())
            System.out.println(each.name() + " = " + hot.getValue(each).toString().replaceAll("id=\\d+", ""));
        ObjectReference pair = (ObjectReference) hot.getValue(hot.visibleVariableByName("pair"));
        hot.setValue(hot.visibleVariableByName("factor"), vm.mirrorOf(100));
        System.out.println(pair.invokeMethod(main, pair.referenceType().methodsByName("toString").get(0), List.of(), 0));
        System.out.println("pairs: " + pair.referenceType().instances(0).size());

        once(requests.createModificationWatchpointRequest(target.fieldByName("total")));
        System.out.println(next(ModificationWatchpointEvent.class).valueToBe());
        next(BreakpointEvent.class);
        System.out.println("entered at " + main.ownedMonitorsAndFrames().get(0).stackDepth());
        main.popFrames(main.frame(1));
        System.out.println("dropped to " + main.frame(0).location() + ", holding " + main.ownedMonitors().size());
        for (int depth : new int[] {StepRequest.STEP_INTO, StepRequest.STEP_OVER}) {
            StepRequest step = once(requests.createStepRequest(main, StepRequest.STEP_LINE, depth));
            next(StepEvent.class);
            requests.deleteEventRequest(step);
        }
        System.out.println("total " + target.getValue(target.fieldByName("total")));
        main.forceEarlyReturn(vm.mirrorOf(-1));

        ExceptionRequest thrown = requests.createExceptionRequest(null, true, true);
        thrown.addClassFilter("java.lang.System");
        once(thrown);
        System.out.println("caught at " + next(ExceptionEvent.class).catchLocation());

        next(BreakpointEvent.class);
        vm.redefineClasses(Map.of(vm.classesByName("Subject").get(0), Files.readAllBytes(secondSubject)));
        System.out.println("obsolete: " + main.frames().stream().filter(each -> each.location().method().isObsolete()).count());
        MethodExitRequest exit = requests.createMethodExitRequest();
        exit.addClassFilter("Subject");
        once(exit);
        System.out.println(next(MethodExitEvent.class).returnValue());
        awaitExit("java.lang.System", "arraycopy");
        awaitExit("java.lang.reflect.Array", "getInt");
        once(requests.createBreakpointRequest(vm.classesByName("java.lang.Integer").get(0).methodsByName("bitCount").get(0).location()));
        next(BreakpointEvent.class);
        awaitExit("java.lang.StrictMath", "sin");
        awaitExit("java.lang.Double", "doubleToRawLongBits");

        next(BreakpointEvent.class);
        for (StackFrame frame : ((ThreadReference) target.getValue(target.fieldByName("parked"))).frames()) {
            if (!frame.location().method().name().equals("hold")) continue;
            System.out.println("parked in a " + frame.thisObject().type().name());
            for (LocalVariable each : frame.visibleVariables()) System.out.println(each.name() + " = " + frame.getValue(each));
        }

        MonitorWaitedRequest waited = requests.createMonitorWaitedRequest();
        waited.addThreadFilter(main);
        once(waited);
        System.out.println("timed out: " + quietNext(MonitorWaitedEvent.class).timedout());

        vm.resume();
        while (((BooleanValue) target.getValue(target.fieldByName("isLast"))).value()) Thread.sleep(10);
        vm.suspend();
        main.forceEarlyReturn(vm.mirrorOf("let go"));
        next(VMDeathEvent.class);
    }
}
