import java.util.concurrent.CountDownLatch;

/** When a class is initialised, in what order, and what failure or another thread sees (JVMS 5.5). */
public class Initialization {
    static int note(String event) {
        System.out.println("  " + event);
        return event.length();
    }

    interface Plain { int PLAIN = note("Plain"); }
    interface WithDefault { int DEFAULT = note("WithDefault"); default void method() {} }
    interface Child extends WithDefault { int CHILD = note("Child"); }
    static class Parent { static int inherited = note("Parent"); }
    static class Leaf extends Parent implements Plain, Child {
        static final String CONSTANT = "constant";
        static { note("Leaf"); }
    }
    static class Called { static { note("Called"); } static void call(int argument) {} }
    static class Stored { static int field = note("Stored"); }
    static class Named { static { note("Named"); } }
    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }
    static class Broken { static int value = 1 / (note("Broken") - 6); }
    static class BrokenChild extends Broken {}
    static class Fatal { static { if (note("Fatal") > 0) throw new AssertionError("not wrapped"); } }

    /** The loop gets hot while its own class is still being initialised. */
    static class Busy {
        static final long SUM;
        static {
            long sum = 0;
            for (int i = 0; i < 100_000; i++) sum += read() + i;
            SUM = sum;
        }
        static long read() { return SUM; }
    }

    static final CountDownLatch SLOW_STARTED = new CountDownLatch(1);

    static class Slow {
        static int value = 1;
        static {
            SLOW_STARTED.countDown();
            try {
                Thread.sleep(50);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = 2;
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("passive: " + Leaf.CONSTANT + " " + Leaf.class + " " + new Leaf[1].length
                + " " + (new Object() instanceof Leaf));
        System.out.println("inherited field: " + Leaf.inherited);
        System.out.println("new: " + (new Leaf() != null));
        System.out.println("interface field: " + Leaf.CHILD + " " + Leaf.PLAIN);
        Called.call(note("argument"));
        Stored.field = note("value");
        Class.forName("Initialization$Named", false, Initialization.class.getClassLoader());
        System.out.println("forName: " + Class.forName("Initialization$Named"));
        System.out.println("cycle: " + Ping.value + " " + Pong.value);
        System.out.println("busy: " + Busy.read());

        for (int attempt = 0; attempt < 5; attempt++) {
            try {
                System.out.println(attempt < 2 ? Broken.value : attempt == 2 ? new BrokenChild() : new Fatal());
            } catch (Error e) {
                System.out.println(e + " caused by " + e.getCause());
            }
        }

        Thread initializer = new Thread() {
            @Override
            public void run() { new Slow(); }
        };
        initializer.start();
        SLOW_STARTED.await();
        System.out.println("after waiting: " + Slow.value);
    }
}
