// since: 21
// options: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED -Djdk.trackAllThreads=false
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer");
    static final ContinuationScope INNER = new ContinuationScope("inner");
    static long produced;

    public static void main(String[] args) throws Exception {
        generate();
        nest();
        pin();
        collectAbandoned();
    }

    /** Runs long enough for compiled frames to be frozen. */
    static void produce(int depth, long[] state) {
        if (depth == 0) {
            produced = state[0] = state[0] * 6364136223846793005L + 1;
            Continuation.yield(OUTER);
            return;
        }
        long[] copy = {depth};
        produce(depth - 1, state);
        state[0] += copy[0];
        produce(depth - 1, state);
    }

    static void generate() {
        var generator = new Continuation(OUTER, () -> produce(14, new long[1]));
        long hash = 0;
        for (generator.run(); !generator.isDone(); generator.run()) hash = hash * 31 + produced;
        System.out.println("generated " + hash);
    }

    static void nest() {
        var outer = new Continuation(OUTER, () -> {
            var inner = new Continuation(INNER, () -> {
                Continuation.yield(INNER);
                Continuation.yield(OUTER);
                throw new IllegalStateException("from inner");
            });
            inner.run();
            System.out.println("inner yielded");
            inner.run();
        });
        outer.run();
        System.out.println("both yielded " + VirtualThreads.names(outer.getStackTrace()));
        try {
            outer.run();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage() + " " + outer.isDone());
        }
    }

    static void pin() {
        new Continuation(OUTER, () -> {
            Continuation.pin();
            tryYield();
            Continuation.unpin();
            StackWalker.getInstance().forEach(frame -> {
                if (frame.getMethodName().equals("main")) tryYield();
            });
        }).run();
    }

    static void tryYield() {
        try {
            Continuation.yield(OUTER);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static void collectAbandoned() throws Exception {
        var reference = new WeakReference<>(Thread.startVirtualThread(LockSupport::park));
        while (!reference.refersTo(null)) {
            Thread.sleep(10);
            System.gc();
        }
        System.out.println("collected");
    }
}
