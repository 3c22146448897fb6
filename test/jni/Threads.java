import java.util.*;
import java.util.concurrent.*;

/** C that blocks, keeps data for each thread, and starts threads. */
public class Threads {
  static native int take();
  static native void give(int value);
  static native int count();
  static native void setErrno(int value);
  static native int errno();
  static native void call(Runnable action);
  static native int spawn(Runnable action, int threads);
  static native void fill(byte[] bytes, byte value);

  static <T> Future<T> start(Callable<T> task) {
    FutureTask<T> future = new FutureTask<>(task);
    Thread thread = new Thread(future);
    thread.setDaemon(true);
    thread.start();
    return future;
  }

  public static void main(String[] args) throws Exception {
    System.loadLibrary("threads");
    start(() -> { Thread.sleep(50); give(1); return null; });
    System.out.println("main blocks: " + take());
    Future<Integer> taker = start(Threads::take);
    Thread.sleep(50);
    System.out.println("another blocks: " + !taker.isDone());
    give(2);
    System.out.println("and wakes: " + taker.get());

    setErrno(5);
    System.out.println("main counts: " + count() + " " + count());
    for (int i = 0; i < 2; i++) System.out.println("another: " + start(() -> { setErrno(7); return count() + " " + errno(); }).get());
    System.out.println("main again: " + count() + " " + errno());

    // Two calls from C wait for each other, and the first to begin is the first to end.
    CountDownLatch entered = new CountDownLatch(1), met = new CountDownLatch(1), left = new CountDownLatch(1);
    Future<?> second = start(() -> { entered.await(); call(() -> { met.countDown(); await(left); }); return null; });
    call(() -> { entered.countDown(); await(met); System.out.println("nested: " + count()); });
    left.countDown();
    second.get();
    try {
      call(() -> { throw new IllegalStateException("through C"); });
    } catch (IllegalStateException e) {
      System.out.println(e);
    }

    Future<?> collector = start(() -> { for (int i = 0; i < 3; i++) { System.gc(); Thread.sleep(1); } return null; });
    byte[] bytes = new byte[1000];
    fill(bytes, (byte) 9);
    collector.get();
    System.out.println("critical: " + bytes[999]);

    Set<Thread> attached = new ConcurrentSkipListSet<>(Comparator.comparing(Thread::getName));
    CountDownLatch all = new CountDownLatch(3);
    System.out.println("failures: " + spawn(() -> { attached.add(Thread.currentThread()); all.countDown(); await(all); }, 3));
    for (Thread thread : attached) {
      thread.join();
      System.out.println(thread.getName() + " " + thread.isDaemon());
    }

    // The VM ends though a daemon is still in C, and the library's destructor runs.
    start(Threads::take);
    Thread.sleep(100);
  }

  static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
