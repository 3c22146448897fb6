import java.net.*;
import java.util.concurrent.*;

/** What HotSpot can do in a call from C, and Dalgona must refuse clearly. */
public class Limits {
  public static void main(String[] args) throws Exception {
    System.loadLibrary("natives");
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    new Thread(() -> Natives.quietly(() -> { Thread.sleep(50); return new Socket(server.getInetAddress(), server.getLocalPort()); })).start();
    Natives.run(() -> Natives.quietly(server::accept));
    try {
      Natives.run(() -> Natives.quietly(() -> new ProcessBuilder("true").start()));
    } catch (InternalError e) {
      System.out.println(e.getMessage());
    }
    FutureTask<Integer> sum = new FutureTask<>(() -> Natives.add(1, 2));
    Natives.run(() -> Natives.quietly(() -> { new Thread(sum).start(); return sum.get(); }));
    System.out.println(sum.get());
  }
}
