import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Prints what an operation gives or throws, for comparison between VMs. */
class Check {
    interface Action {
        void run() throws Exception;
    }

    static void value(String label, Callable<?> operation) {
        Object result;
        try {
            result = operation.call();
        } catch (Exception | InternalError e) {
            result = e;
        }
        String text = Arrays.deepToString(new Object[] {result});
        System.out.println(label + ": " + text.replace(System.getProperty("user.dir"), "<cwd>"));
    }

    static void action(String label, Action operation) {
        value(label, () -> {
            operation.run();
            return "done";
        });
    }

    /** Starts an operation on another thread and gives it time to block. */
    static <T> FutureTask<T> background(Callable<T> operation) throws InterruptedException {
        FutureTask<T> task = new FutureTask<>(operation);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        Thread.sleep(50);
        return task;
    }

    static byte[] pattern(int length) {
        byte[] bytes = new byte[length];
        java.util.Random random = new java.util.Random(1);
        for (int i = 0; i < length; i++) bytes[i] = (byte) ('a' + random.nextInt(1 + i % 23));
        return bytes;
    }
}
