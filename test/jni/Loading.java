import java.net.*;
import java.nio.file.*;

/** Libraries that cannot be loaded, and one that goes with its class loader. */
public class Loading {
  public static class Plugin {
    static { System.loadLibrary("hooks"); }
  }

  public static void main(String[] args) throws Exception {
    for (String name : "absent junk future".split(" ")) {
      try {
        System.loadLibrary(name);
      } catch (UnsatisfiedLinkError e) {
        System.out.println(e);
      }
    }
    URL[] path = {Path.of(System.getProperty("java.class.path")).toUri().toURL()};
    Class.forName("Loading$Plugin", true, new URLClassLoader(path, null));
    for (int tries = 0; tries < 100 && !Boolean.getBoolean("unloaded"); tries++) {
      System.gc();
      Thread.sleep(20);
    }
    System.out.println("unloaded: " + Boolean.getBoolean("unloaded"));
  }
}
