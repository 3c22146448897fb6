import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

/** Sockets on the loopback interface. Exceptions are named without their words, which differ between updates. */
class Connections {
    static void value(String label, Callable<?> operation) {
        Check.value(label, () -> {
            try {
                return operation.call();
            } catch (IOException | ExecutionException e) {
                return (e instanceof IOException ? e : e.getCause()).getClass();
            }
        });
    }

    static InetSocketAddress at(int port) {
        return new InetSocketAddress("127.0.0.1", port);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Check.pattern(3_000_000);
        ServerSocket server = new ServerSocket();
        server.bind(at(0));
        InetSocketAddress address = at(server.getLocalPort());
        value("in use", () -> new ServerSocket(address.getPort(), 1, address.getAddress()));
        Socket client = new Socket(address.getAddress(), address.getPort());
        Socket served = server.accept();
        value("ends", () -> List.of(served.getInetAddress(), served.getPort() == client.getLocalPort()));
        value("options", () -> {
            client.setTcpNoDelay(true);
            client.setKeepAlive(true);
            client.setSoLinger(true, 5);
            return List.of(client.getTcpNoDelay(), client.getKeepAlive(), client.getSoLinger(), served.getSoLinger());
        });
        value("timeout", () -> {
            served.setSoTimeout(50);
            return served.getInputStream().read();
        });
        value("much", () -> {
            served.setSoTimeout(0);
            Check.background(() -> {
                client.getOutputStream().write(bytes);
                client.shutdownOutput();
                return null;
            });
            return Arrays.equals(served.getInputStream().readAllBytes(), bytes);
        });
        var reading = Check.background(() -> client.getInputStream().read());
        client.close();
        value("closed while reading", reading::get);
        var accepting = Check.background(server::accept);
        server.close();
        value("closed while accepting", accepting::get);
        value("refused", () -> new Socket(address.getAddress(), address.getPort()));

        try (Selector selector = Selector.open(); var listener = ServerSocketChannel.open().bind(at(0))) {
            listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            value("idle", () -> selector.select(30));
            var selecting = Check.background(selector::select);
            selector.wakeup();
            value("woken", selecting::get);
            SocketChannel one = SocketChannel.open(listener.getLocalAddress());
            value("acceptable", () -> selector.select(key -> {}));
            SocketChannel other = listener.accept();
            SelectionKey key = other.configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
            long sent = 0;
            for (int count; (count = other.write(ByteBuffer.wrap(bytes))) > 0; ) sent += count;
            one.socket().getInputStream().skipNBytes(sent);
            value("writable", () -> List.of(selector.select(each -> {}), key.isWritable()));
            key.interestOps(SelectionKey.OP_READ);
            one.write(new ByteBuffer[] {ByteBuffer.allocate(3), ByteBuffer.allocate(4)});
            value("readable", () -> List.of(selector.select(each -> {}), other.read(ByteBuffer.allocate(10))));
            one.setOption(StandardSocketOptions.SO_LINGER, 0).close();
            value("reset", () -> List.of(selector.select(each -> {}), other.read(ByteBuffer.allocate(10))));
            other.close();
            value("refused later", () -> {
                try (SocketChannel channel = SocketChannel.open()) {
                    channel.configureBlocking(false);
                    channel.connect(address);
                    channel.register(selector, SelectionKey.OP_CONNECT);
                    while (selector.select(each -> {}) == 0) continue;
                    return channel.finishConnect();
                }
            });
        }

        try (var one = new DatagramSocket(at(0)); var other = new DatagramSocket(at(0))) {
            value("datagram", () -> {
                one.send(new DatagramPacket(bytes, 100, other.getLocalSocketAddress()));
                DatagramPacket packet = new DatagramPacket(new byte[10], 10);
                other.receive(packet);
                return List.of(packet.getLength(), packet.getPort() == one.getLocalPort());
            });
        }

        try (var listener = AsynchronousServerSocketChannel.open().bind(at(0)); var one = AsynchronousSocketChannel.open()) {
            var accepted = listener.accept();
            one.connect(listener.getLocalAddress()).get();
            var read = accepted.get().read(ByteBuffer.allocate(10));
            value("asynchronous", () -> List.of(one.write(ByteBuffer.allocate(4)).get(), read.get()));
            var pending = one.read(ByteBuffer.allocate(10));
            one.close();
            value("closed with a read pending", pending::get);
            value("asynchronous end", () -> accepted.get().read(ByteBuffer.allocate(10)).get());
            value("asynchronously refused", () -> AsynchronousSocketChannel.open().connect(address).get());
        }

        HttpServer http = HttpServer.create(at(0), 0);
        http.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(bytes);
            exchange.close();
        });
        http.start();
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + http.getAddress().getPort())).build();
        value("HTTP", () -> Arrays.equals(HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofByteArray()).body(), bytes));
        http.stop(0);
    }
}
