// until: 17
/** Stopping and suspending, which later libraries refuse. */
@SuppressWarnings({"deprecation", "removal"})
public class ThreadStop {
    static volatile long turns;

    public static void main(String[] args) throws InterruptedException {
        Thread spinner = ThreadControl.start(() -> {
            while (true) turns++;
        });
        while (turns == 0) Thread.yield();
        spinner.suspend();
        long frozen = turns;
        Thread.sleep(20);
        System.out.println(turns == frozen);
        spinner.resume();
        while (turns == frozen) Thread.yield();
        spinner.stop();
        spinner.join();

        Thread waiter = ThreadControl.start(ThreadControl::waitOnLock);
        ThreadControl.await(waiter, Thread.State.WAITING);
        waiter.stop();
        waiter.join();
    }
}
