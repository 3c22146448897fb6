import java.util.concurrent.*;
import java.util.function.LongConsumer;

/** To C, a Java thread is always the same thread, and no other's. */
public class Identity {
  static native int count();
  static native boolean lock();
  static native boolean unlock();
  static native long id();
  static native void call(Runnable action);
  static native void spawn(LongConsumer action);

  static <T> T elsewhere(Callable<T> task) {
    FutureTask<T> future = new FutureTask<>(task);
    new Thread(future).start();
    try {
      return future.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] args) throws Exception {
    System.loadLibrary(args[0]);
    long main = id();
    System.out.println("after the constructor: " + count() + " " + lock());
    int same = 0;
    for (int i = 0; i < 300; i++) if (id() == main && lock() && unlock()) same++;
    System.out.println("the same: " + same + " " + count());
    System.out.println("another: " + elsewhere(() -> (id() == main) + " " + count() + " " + lock() + " " + unlock()));
    call(() -> {
      System.out.println("nested: " + (id() == main) + " " + count() + " " + lock() + " " + unlock());
      System.out.println("meanwhile: " + elsewhere(() -> (id() == main) + " " + count() + " " + lock()));
    });
    System.out.println("released: " + unlock());

    for (int i = 0; i < 2; i++) {
      CompletableFuture<Thread> attached = new CompletableFuture<>();
      spawn(id -> {
        call(() -> System.out.println("on C's thread: " + (id() == id) + " " + count() + " " + lock() + " " + unlock()));
        attached.complete(Thread.currentThread());
      });
      attached.get().join();
    }
  }
}
