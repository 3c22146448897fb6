import static java.nio.file.StandardWatchEventKinds.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;

/** What a host that buffers would lose or invent. */
public class Losses extends Check {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    public static void main(String[] args) throws Exception {
        try (var server = ServerSocketChannel.open().bind(ANY_PORT)) {
            try (var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
                peer.write(ByteBuffer.wrap(pattern(5)));
                peer.setOption(StandardSocketOptions.SO_LINGER, 0).close();
                Thread.sleep(50);
                value("before the reset", () -> client.read(ByteBuffer.allocate(10)));
                value("reset", () -> client.read(ByteBuffer.allocate(10)));
            }
            try (var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
                client.write(ByteBuffer.wrap(pattern(5)));
                Thread.sleep(50);
                peer.close();
                value("closed with bytes unread", () -> client.read(ByteBuffer.allocate(10)));
            }
            try (var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
                client.configureBlocking(false);
                long accepted = 0;
                for (int count; (count = client.write(ByteBuffer.allocate(100_000))) > 0; ) accepted += count;
                // Nothing else runs in the VM between this and the reads, as at an exit.
                client.close();
                peer.configureBlocking(false);
                for (int count; (count = peer.read(ByteBuffer.allocate(100_000))) >= 0; ) accepted -= count;
                System.out.println("lost from a full socket: " + accepted);
            }
        }
        burst();
        folders();
    }

    static void burst() throws Exception {
        try (var receiver = DatagramChannel.open().bind(ANY_PORT); var sender = DatagramChannel.open()) {
            receiver.setOption(StandardSocketOptions.SO_RCVBUF, 4 << 20).configureBlocking(false);
            // Linux counts less than 2,000 bytes for each, against twice the size that it reports.
            int count = Math.min(1500, receiver.getOption(StandardSocketOptions.SO_RCVBUF) / 1000);
            for (int i = 0; i < count; i++) sender.send(ByteBuffer.allocate(8), receiver.getLocalAddress());
            try (var selector = Selector.open()) {
                receiver.register(selector, SelectionKey.OP_READ);
                while (count > 0 && selector.select(key -> {}, 2000) > 0) {
                    while (receiver.receive(ByteBuffer.allocate(8)) != null) count--;
                }
            }
            System.out.println("lost datagrams: " + count);
        }
    }

    static void folders() throws Exception {
        Path watched = Files.createDirectory(Path.of("watched")), inner = Files.createDirectory(watched.resolve("inner"));
        Set<String> seen = new LinkedHashSet<>();
        try (WatchService service = watched.getFileSystem().newWatchService()) {
            watched.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
            for (int i = 1; i <= 5; i++) Files.setLastModifiedTime(inner, FileTime.fromMillis(i * 1000L));
            Files.delete(Files.createFile(watched.resolve("file")));
            collect(service, seen, "file ENTRY_DELETE");
            for (int i = 1; i <= 2; i++) Files.setLastModifiedTime(inner, FileTime.fromMillis(i * 1000L));
            Files.delete(inner);
            Files.createFile(watched.resolve("last"));
            collect(service, seen, "last ENTRY_CREATE");
        }
        System.out.println(seen);
    }

    static void collect(WatchService service, Set<String> seen, String last) throws InterruptedException {
        for (WatchKey key; !seen.contains(last); key.reset()) {
            for (var event : (key = service.take()).pollEvents()) seen.add(event.context() + " " + event.kind());
        }
    }
}
