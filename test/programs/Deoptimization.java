/** What compiled code assumed stops being true while that code is running, or waiting further down a stack. */
public class Deoptimization {
    static final int HOT = 100_000;

    static class Animal { int legs() { return 4; } }
    static class Bird extends Animal { int legs() { return 2; } }
    static class Tool { long weigh(long n) { return n + 1; } }
    static class Hammer extends Tool { long weigh(long n) { return n * 2; } }
    static class Gear { int teeth() { return 1; } }
    static class BigGear extends Gear { int teeth() { return 100; } }
    interface Coin { int value(); }
    static class Penny implements Coin { public int value() { return 1; } }
    static class Nickel implements Coin { public int value() { return 5; } }
    static class Dime implements Coin { public int value() { return 10; } }
    static class Late { static final long VALUE = Long.parseLong("1234567890123"); }

    /** By name, so that not even the verifier loads the class early. */
    @SuppressWarnings("unchecked")
    static <T> T load(String name) {
        try {
            return (T) Class.forName("Deoptimization$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long overrideAppearsInLoop() {
        Animal animal = new Animal();
        long sum = 0;
        for (int i = 0; i < HOT; i++) {
            if (i == HOT - 10) animal = load("Bird");
            sum += animal.legs();
        }
        return sum;
    }

    static Tool tool = new Tool();

    /** The class arrives at the bottom of a stack of compiled frames, each of which has inlined the old method. */
    static long overrideAppearsBelow(int depth, double keep, Runnable atBottom) {
        if (depth == 0) {
            atBottom.run();
            return 1;
        }
        long before = tool.weigh(depth);
        return before + tool.weigh(overrideAppearsBelow(depth - 1, keep / 2, atBottom)) + (long) keep;
    }

    static volatile Gear gear = new Gear();
    static volatile int turns;

    static void overrideAppearsInAnotherThread() throws InterruptedException {
        Thread spinner = new Thread(() -> {
            while (gear.teeth() == 1) turns++;
            System.out.println("saw " + gear.teeth());
        });
        spinner.start();
        while (turns < HOT) Thread.yield();
        gear = load("BigGear");
        spinner.join();
    }

    static int count(Coin coin) {
        return coin.value() + (coin instanceof Penny ? 0 : 1000);
    }

    static long coldBranch(int i, long wide, double real) {
        return wide + (i == HOT - 5 ? Late.VALUE : i) * (long) real;
    }

    /** The branch that never ran is two calls deep, with values on each operand stack and a monitor held. */
    static synchronized double inlined(int i, float single, Object lock) {
        synchronized (lock) {
            return single * 2 + (double) (7L + coldBranch(i, 1L << 40, 3.5)) + lock.toString().length();
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(overrideAppearsInLoop());

        Runnable[] actions = {() -> {}, Thread::onSpinWait, () -> {}, () -> tool = load("Hammer")};
        long sum = 0;
        for (int i = 0; i < 6000; i++) sum += overrideAppearsBelow(20, 1e6, actions[i % 3]);
        System.out.println(sum + " " + overrideAppearsBelow(20, 1e6, actions[3]));

        overrideAppearsInAnotherThread();

        Coin[] purse = {new Penny(), new Penny(), new Penny()};
        for (String newcomer : new String[] {"Nickel", "Dime", "Penny"}) {
            for (int i = 0; i < HOT; i++) sum += count(purse[i % 3]);
            purse[newcomer.length() % 3] = load(newcomer);
            System.out.println(sum);
        }

        double total = 0;
        for (int i = 0; i < HOT; i++) total += inlined(i, 1.5f, "lock");
        System.out.println(total + " " + Thread.holdsLock("lock") + " " + Thread.holdsLock(Deoptimization.class));
    }
}
