import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;

/** Reports on what the process was started with. */
public class Inheritor {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "line" -> copyLine();
            case "surroundings" -> {
                copyLine();
                String script = "ls /proc/$$/fd; printf %s \"$LEGACY\" | od -An -tx1";
                new ProcessBuilder("sh", "-c", script).inheritIO().start().waitFor();
            }
            case "check" -> {
                System.out.println("a line");
                System.err.println(System.out.checkError());
            }
            case "lines" -> {
                byte[] line = (args[1].repeat(99) + "\n").getBytes();
                var out = new FileOutputStream(FileDescriptor.out);
                for (int i = 0; i < 2000; i++) out.write(line);
            }
            case "signal" -> {
                new ProcessBuilder("sh", "-c", "kill -" + args[1] + " $PPID").start().waitFor();
                Thread.sleep(200);
                System.out.println("alive");
            }
            case "close" -> {
                System.out.close();
                while (!new File("closed").exists()) Thread.sleep(10);
            }
            case "channel" -> ((SocketChannel) System.inheritedChannel()).write(ByteBuffer.wrap("inherited".getBytes()));
            case "shortage" -> exhaustDescriptors();
        }
    }

    static void copyLine() throws IOException {
        for (int c; (c = new FileInputStream(FileDescriptor.in).read()) != '\n'; ) System.out.print((char) c);
        System.out.println();
    }

    static void exhaustDescriptors() throws IOException {
        FileChannel channel = new RandomAccessFile("locked", "rw").getChannel();
        List<FileInputStream> hoard = new ArrayList<>();
        try {
            while (true) hoard.add(new FileInputStream("locked"));
        } catch (FileNotFoundException e) {
            System.out.println("locked: " + channel.lock().isValid());
        }
    }
}
