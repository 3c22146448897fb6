import java.net.*;
import java.util.concurrent.*;

/** What HotSpot can do in a call from C, and Dalgona must refuse clearly. */
public class Limits {
  public static void main(String[] args) throws Exception {
    System.loadLibrary("natives");
    try {
      Natives.run(() -> Natives.quietly(() -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept()));
    } catch (InternalError e) {
      System.out.println(e.getMessage());
    }
    Natives.run(() -> Natives.quietly(() -> Executors.newCachedThreadPool().submit(() -> Natives.add(1, 2)).get()));
  }
}
