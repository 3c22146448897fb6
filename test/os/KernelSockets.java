import static java.net.StandardSocketOptions.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

/** What only the kernel's own sockets get right. */
public class KernelSockets extends Check {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    public static void main(String[] args) throws Exception {
        for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces()))
            value(each.getName(), () -> Arrays.asList(each.getIndex(), each.isUp(), each.getInterfaceAddresses(), Arrays.toString(each.getHardwareAddress())));
        for (InetAddress own : Collections.list(NetworkInterface.getByInetAddress(LOOPBACK).getInetAddresses()))
            value("reachable", () -> own.isReachable(NetworkInterface.getByInetAddress(own), 3, 2000));
        streams();
        fullSocket();
        datagrams();
        unix();
    }

    static void streams() throws Exception {
        try (var bound = SocketChannel.open().bind(ANY_PORT)) {
            value("bound but not listening", () -> SocketChannel.open(bound.getLocalAddress()));
        }
        try (var first = ServerSocketChannel.open(); var second = ServerSocketChannel.open()) {
            first.setOption(SO_REUSEPORT, true).bind(ANY_PORT);
            action("a shared port", () -> second.setOption(SO_REUSEPORT, true).bind(first.getLocalAddress()));
        }
        try (var server = new ServerSocket(0, 5, LOOPBACK); var client = new Socket(LOOPBACK, server.getLocalPort())) {
            try (Socket peer = server.accept()) {
                client.setOOBInline(true);
                peer.sendUrgentData(7);
                value("urgent", client.getInputStream()::read);
                peer.setSoLinger(true, 0);
                peer.getOutputStream().write(pattern(10));
            }
            Thread.sleep(20);
            value("reset after data", client.getInputStream()::readAllBytes);
        }
    }

    static void fullSocket() throws Exception {
        try (var server = ServerSocketChannel.open().bind(ANY_PORT)) {
            var writer = SocketChannel.open(server.getLocalAddress());
            writer.setOption(SO_SNDBUF, 16384).configureBlocking(false);
            var peer = server.accept().socket().getInputStream();
            long accepted = 0;
            for (int count; (count = writer.write(ByteBuffer.allocate(16384))) > 0; ) accepted += count;
            int before = openSockets();
            writer.close();
            System.out.println("descriptors given back: " + (before - openSockets()));
            System.out.println("bytes lost: " + (accepted - peer.readAllBytes().length));

            try (var file = FileChannel.open(Files.write(Path.of("sent"), pattern(3_000_000)));
                    var sender = SocketChannel.open(server.getLocalAddress())) {
                var received = background(() -> Arrays.hashCode(server.accept().socket().getInputStream().readAllBytes()));
                value("transfer", () -> file.transferTo(7, Long.MAX_VALUE, sender.setOption(SO_SNDBUF, 65536)));
                sender.shutdownOutput();
                value("transferred", received::get);
            }

            var lingering = SocketChannel.open(server.getLocalAddress());
            lingering.setOption(SO_SNDBUF, 16384).setOption(SO_LINGER, 20).configureBlocking(false);
            var slow = server.accept().socket().getInputStream();
            while (lingering.write(ByteBuffer.allocate(16384)) > 0 || refilled(lingering)) {}
            lingering.configureBlocking(true);
            var closing = background(() -> {
                lingering.close();
                return "closed";
            });
            value("closed before the peer has read", closing::isDone);
            slow.readAllBytes();
            value("afterwards", closing::get);
        }
    }

    static boolean refilled(SocketChannel channel) throws Exception {
        Thread.sleep(60);
        return channel.write(ByteBuffer.allocate(16384)) > 0;
    }

    static int openSockets() throws IOException {
        int count = 0;
        for (File link : new File("/proc/self/fd").listFiles()) {
            if (link.exists() && Files.readSymbolicLink(link.toPath()).toString().startsWith("socket:")) count++;
        }
        return count;
    }

    static void datagrams() throws Exception {
        try (var receiver = DatagramChannel.open().bind(ANY_PORT); var sender = DatagramChannel.open().bind(ANY_PORT);
                var stranger = DatagramChannel.open().bind(ANY_PORT); var selector = Selector.open()) {
            SocketAddress address = receiver.getLocalAddress();
            receiver.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            receiver.connect(sender.getLocalAddress());
            stranger.send(ByteBuffer.allocate(1), address);
            value("from a stranger while connected", selector::selectNow);
            receiver.disconnect();
            value("keeps its address", () -> receiver.getLocalAddress().equals(address));
            for (int i = 0; i < 100; i++) stranger.send(ByteBuffer.allocate(i), address);
            value("after disconnecting", () -> selector.select(5000));
            int received = 0;
            while (receiver.receive(ByteBuffer.allocate(100)) != null) received++;
            System.out.println("burst: " + received);

            sender.connect(stranger.getLocalAddress());
            stranger.close();
            sender.write(ByteBuffer.allocate(1));
            value("refused", () -> sender.read(ByteBuffer.allocate(1)));
        }
        try (var channel = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT)) {
            NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
            MembershipKey key = channel.join(InetAddress.getByName("239.1.2.3"), loopback);
            action("blocking a source", () -> key.block(LOOPBACK).unblock(LOOPBACK).drop());
            value("interface", () -> channel.setOption(IP_MULTICAST_IF, loopback).getOption(IP_MULTICAST_IF));
        }
    }

    static void unix() throws Exception {
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX); var client = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of("server"));
            client.bind(UnixDomainSocketAddress.of("client")).connect(server.getLocalAddress());
            value("a bound client", server.accept()::getRemoteAddress);
            value("peer", () -> client.getOption(jdk.net.ExtendedSocketOptions.SO_PEERCRED));
        }
    }
}
