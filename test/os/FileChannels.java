import static java.nio.channels.FileChannel.MapMode.*;
import static java.nio.file.StandardOpenOption.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

public class FileChannels extends Check {
    public static void main(String[] args) throws Exception {
        Path path = Path.of("data");
        try (var channel = FileChannel.open(path, CREATE, READ, WRITE)) {
            ByteBuffer[] parts = {ByteBuffer.wrap(pattern(10)), ByteBuffer.wrap(pattern(300_000))};
            value("gather", () -> List.of(channel.write(parts), channel.position(), channel.size()));
            ByteBuffer[] into = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(9)};
            value("scatter", () -> List.of(channel.position(300_000).read(into), into[1].position(), channel.read(into)));

            MappedByteBuffer shared = channel.map(READ_WRITE, 5000, 100);
            MappedByteBuffer view = channel.map(READ_ONLY, 0, 10_000);
            MappedByteBuffer copy = channel.map(PRIVATE, 5000, 100);
            shared.put(0, (byte) 1);
            copy.put(1, (byte) 2);
            channel.write(ByteBuffer.wrap(new byte[] {3}), 5002);
            shared.force();
            value("mapped", () -> List.of(view.get(5000), view.get(5001), shared.get(2), shared.load().isLoaded()));
            value("in the file", () -> Arrays.copyOfRange(Files.readAllBytes(path), 5000, 5003));

            try (var target = FileChannel.open(Path.of("target"), CREATE, WRITE)) {
                value("transfer", () -> List.of(channel.transferTo(1, 1 << 20, target), target.transferFrom(channel.position(0), 7, 9000)));
                value("transferred", () -> Arrays.hashCode(Files.readAllBytes(Path.of("target"))));
            }
            value("lock", () -> channel.lock(0, 10, false));
            value("overlap", () -> channel.tryLock(5, 10, true));
            value("truncate", () -> channel.truncate(20_000).position());
        }
        try (var channel = FileChannel.open(path, APPEND)) {
            value("append", () -> List.of(channel.write(ByteBuffer.allocate(4)), channel.position()));
        }

        Pipe pipe = Pipe.open();
        var reader = background(() -> Arrays.hashCode(Channels.newInputStream(pipe.source()).readAllBytes()));
        value("pipe write", () -> pipe.sink().write(ByteBuffer.wrap(pattern(200_000))));
        pipe.sink().close();
        value("pipe read", reader::get);

        Pipe idle = Pipe.open();
        var blocked = background(() -> idle.source().read(ByteBuffer.allocate(1)));
        idle.source().close();
        value("closed while reading", () -> {
            try {
                return blocked.get();
            } catch (java.util.concurrent.ExecutionException e) {
                return e.getCause() instanceof ClosedChannelException;
            }
        });
        value("broken pipe", () -> idle.sink().write(ByteBuffer.allocate(1)));
    }
}
