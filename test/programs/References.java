import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;

/** Each strength of reference, finalizers, cleaners and class unloading. */
public class References {
    static final CountDownLatch FINALIZED = new CountDownLatch(1);
    static volatile Phoenix risen;

    static class Phoenix {
        final int[] luggage = {7};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            risen = this;
            FINALIZED.countDown();
        }
    }

    /** An object has no finalizer until the constructor of Object has run. */
    static class Stillborn extends Phoenix {
        Stillborn(int divisor) {
            this(1 / divisor, divisor);
        }

        Stillborn(int quotient, int divisor) {}
    }

    public static class Guest {
        static final Object SELF = new Guest();
    }

    static class Throwaway extends ClassLoader {
        Class<?> defineGuest() throws Exception {
            byte[] bytes = getSystemResourceAsStream("References$Guest.class").readAllBytes();
            return Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
        }
    }

    static void strengths() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object strong = new Object();
        WeakReference<Object> held = new WeakReference<>(strong, queue);
        WeakReference<Object> dropped = new WeakReference<>(new Object(), queue);
        SoftReference<Object> soft = new SoftReference<>(new int[10]);
        WeakReference<Object> behindSoft = new WeakReference<>(soft.get());
        System.gc();
        System.out.println((held.get() == strong) + " " + dropped.get() + " " + (queue.remove() == dropped) + " "
                + queue.poll() + " " + (soft.get() != null && behindSoft.get() == soft.get()));
        Reference.reachabilityFence(strong);
    }

    static void finalization() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        risen = new Phoenix();
        WeakReference<Object> weak = new WeakReference<>(risen);
        PhantomReference<Object> phantom = new PhantomReference<>(risen, queue);
        risen = null;
        System.gc();
        FINALIZED.await();
        System.out.println(risen.luggage[0] + " " + weak.get() + " " + phantom.refersTo(risen) + " " + queue.poll());
        risen = null;
        do System.gc(); while (queue.remove(10) != phantom);
        System.out.println(risen + " " + phantom.refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        strengths();
        finalization();
        try {
            new Stillborn(0);
        } catch (ArithmeticException e) {
            System.gc();
            System.runFinalization();
            System.out.println(risen);
        }

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        Map<Object, String> map = new WeakHashMap<>();
        for (int i = 0; i < 100; i++) map.put(new Object(), "dropped");
        map.put(References.class, "kept");
        System.gc();
        cleaned.await();
        while (map.size() > 1) Thread.sleep(1);
        System.out.println(map);

        WeakReference<Class<?>> guest = new WeakReference<>(new Throwaway().defineGuest());
        Object[] keeper = {new Throwaway().defineGuest().getConstructor().newInstance()};
        WeakReference<ClassLoader> kept = new WeakReference<>(keeper[0].getClass().getClassLoader());
        System.gc();
        System.out.println(guest.get() + " " + (kept.get() == keeper[0].getClass().getClassLoader()));
    }
}
