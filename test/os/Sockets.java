import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

public class Sockets extends Check {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    public static void main(String[] args) throws Exception {
        value("localhost", () -> InetAddress.getByName("localhost"));
        NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
        value("interface", () -> List.of(loopback, loopback.getInterfaceAddresses(), loopback.getMTU(), loopback.isLoopback()));
        blocking();
        selecting();
        datagrams();
        unix();
    }

    static void blocking() throws Exception {
        try (var server = new ServerSocket(0, 0, LOOPBACK)) {
            int port = server.getLocalPort();
            value("in use", () -> new ServerSocket(port, 0, LOOPBACK));
            server.setSoTimeout(20);
            value("accept times out", server::accept);
            server.setSoTimeout(0);

            Socket client = new Socket(LOOPBACK, port, LOOPBACK, 0);
            Socket peer = server.accept();
            value("ends", () -> List.of(peer.getInetAddress(), peer.getPort() == client.getLocalPort(), peer.getLocalPort() == port));
            client.setTcpNoDelay(true);
            client.setKeepAlive(true);
            client.setSendBufferSize(20_000);
            value("options", () -> List.of(client.getTcpNoDelay(), client.getKeepAlive(), client.getSendBufferSize(), peer.getSoLinger()));
            client.setSoTimeout(20);
            value("read times out", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            var writer = background(() -> {
                client.getOutputStream().write(pattern(1_000_000));
                client.shutdownOutput();
                return client.getInputStream().read();
            });
            value("bulk", () -> Arrays.hashCode(peer.getInputStream().readAllBytes()));
            peer.getOutputStream().write(42);
            value("half closed", writer::get);

            Socket resetting = new Socket(LOOPBACK, port);
            Socket victim = server.accept();
            resetting.setSoLinger(true, 0);
            resetting.close();
            value("reset", () -> victim.getInputStream().read());

            var reader = background(() -> client.getInputStream().read());
            client.close();
            value("closed while reading", reader::get);
            var acceptor = background(server::accept);
            server.close();
            value("closed while accepting", () -> acceptor.get() == null);
            value("refused", () -> new Socket(LOOPBACK, port));
        }
    }

    static void selecting() throws Exception {
        try (var selector = Selector.open(); var server = ServerSocketChannel.open().bind(ANY_PORT); var client = SocketChannel.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            value("nothing yet", () -> Arrays.asList(selector.selectNow(), selector.select(10), server.accept()));
            var waiting = background(selector::select);
            selector.wakeup();
            value("woken", waiting::get);

            client.configureBlocking(false);
            if (!client.connect(server.getLocalAddress())) while (!client.finishConnect()) Thread.onSpinWait();
            selector.select(key -> value("ready", key::readyOps));
            SocketChannel peer = server.accept();
            long sent = 0;
            for (int count; (count = client.write(ByteBuffer.allocate(1 << 16))) > 0; ) sent += count;
            SelectionKey writable = client.register(selector, SelectionKey.OP_WRITE);
            while (sent > 0) sent -= peer.read(ByteBuffer.allocate(1 << 16));
            selector.select(key -> value("room again", () -> key == writable));
            writable.interestOps(SelectionKey.OP_READ);
            peer.close();
            selector.select(key -> value("end", () -> client.read(ByteBuffer.allocate(1))));
        }
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var client = AsynchronousSocketChannel.open()) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            var read = accepted.get().read(ByteBuffer.allocate(9));
            value("asynchronous", () -> List.of(client.write(ByteBuffer.allocate(4)).get(), read.get()));
        }
    }

    static void datagrams() throws Exception {
        try (var first = new DatagramSocket(ANY_PORT); var second = DatagramChannel.open().bind(ANY_PORT)) {
            first.send(new DatagramPacket("datagram".getBytes(), 8, second.getLocalAddress()));
            ByteBuffer buffer = ByteBuffer.allocate(4);
            value("datagram", () -> second.receive(buffer).equals(first.getLocalSocketAddress()) + new String(buffer.array()));
            second.connect(first.getLocalSocketAddress()).write(buffer.flip());
            DatagramPacket packet = new DatagramPacket(new byte[9], 9);
            first.receive(packet);
            value("reply", packet::getLength);
            first.setSoTimeout(20);
            action("receive times out", () -> first.receive(packet));
            first.close();
            second.write(buffer.flip());
            value("unreachable", () -> second.read(buffer.clear()));
        }
    }

    static void unix() throws Exception {
        var address = UnixDomainSocketAddress.of("socket");
        value("no socket file", () -> SocketChannel.open(address));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var client = SocketChannel.open(address); var peer = server.accept()) {
            client.write(ByteBuffer.allocate(3));
            value("unix", () -> List.of(peer.read(ByteBuffer.allocate(9)), peer.getLocalAddress(), peer.getRemoteAddress()));
        }
        value("the file stays", () -> Files.deleteIfExists(address.getPath()));
    }
}
