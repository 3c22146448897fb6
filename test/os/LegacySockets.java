import java.net.*;
import java.util.*;

/** For Java 17's older implementations, which later libraries have dropped along with their switches. */
public class LegacySockets extends Check {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.net.usePlainSocketImpl", "true");
        System.setProperty("jdk.net.usePlainDatagramSocketImpl", "true");
        try (var server = new ServerSocket(0, 5, LOOPBACK); var client = new Socket(LOOPBACK, server.getLocalPort())) {
            Socket peer = server.accept();
            server.setSoTimeout(10);
            value("accept", server::accept);
            client.setSoLinger(true, 3);
            client.setTcpNoDelay(true);
            value("options", () -> List.of(client.getSoLinger(), client.getTcpNoDelay(), client.getKeepAlive(), client.getLocalAddress()));
            var reader = background(() -> Arrays.hashCode(peer.getInputStream().readAllBytes()));
            client.getOutputStream().write(pattern(500_000));
            client.shutdownOutput();
            value("bulk", reader::get);
            var blocked = background(client.getInputStream()::read);
            client.close();
            value("closed while reading", blocked::get);
        }
        try (var receiver = new DatagramSocket(0, LOOPBACK); var sender = new MulticastSocket(new InetSocketAddress(LOOPBACK, 0))) {
            receiver.connect(sender.getLocalSocketAddress());
            receiver.disconnect();
            sender.send(new DatagramPacket(pattern(9), 9, receiver.getLocalSocketAddress()));
            var packet = new DatagramPacket(new byte[8], 2, 4);
            receiver.setSoTimeout(200);
            receiver.receive(packet);
            value("packet", () -> List.of(Arrays.toString(packet.getData()), packet.getLength(), packet.getPort() == sender.getLocalPort()));
            action("receive", () -> receiver.receive(packet));
            value("default interface", () -> sender.getNetworkInterface().getIndex());
            NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
            sender.setNetworkInterface(loopback);
            sender.setTimeToLive(200);
            sender.joinGroup(new InetSocketAddress("239.1.2.3", 0), loopback);
            value("options", () -> List.of(sender.getNetworkInterface(), sender.getTimeToLive(), sender.getBroadcast()));
        }
    }
}
