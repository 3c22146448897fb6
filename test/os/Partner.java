import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Obeys commands on standard input and answers each with a line. */
public class Partner {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        FileChannel channel = FileChannel.open(Path.of("shared"), CREATE, READ, WRITE);
        MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1);
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        for (String command; (command = commands.readLine()) != null; ) {
            switch (command) {
                case "try" -> System.out.println(channel.tryLock() != null);
                case "lock" -> System.out.println(channel.lock().isValid());
                case "increment" -> System.out.println(mapped.put(0, (byte) (mapped.get(0) + 1)).get(0));
                case "later" -> new Thread(Partner::answerLater).start();
                case "stall" -> {
                    new Thread(() -> System.out.println("x".repeat(1_000_000))).start();
                    Thread.sleep(100);
                    System.err.println("still running");
                    Runtime.getRuntime().halt(0);
                }
                case "flood" -> {
                    System.out.println("x".repeat(1_000_000));
                    Runtime.getRuntime().halt(0);
                }
            }
        }
    }

    static void answerLater() {
        java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
        System.out.println("meanwhile");
    }
}
