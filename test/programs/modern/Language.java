// since: 25
import java.lang.foreign.*;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;

sealed interface Shape {}

record Circle(double radius) implements Shape {}

record Pair(Shape first, Shape second) implements Shape {}

enum Unit implements Shape { POINT, LINE }

static final ScopedValue<String> USER = ScopedValue.newInstance();

String describe(Object object) {
    return switch (object) {
        case null -> "nothing";
        case Circle(double radius) when radius > 1 -> "large";
        case Circle _ -> "small";
        case Pair(Circle first, Shape second) -> describe(first) + " and " + describe(second);
        case Unit.POINT -> "point";
        case int[] numbers -> numbers.length + " numbers";
        default -> "other";
    };
}

void main() throws Exception {
    for (Object each : Arrays.asList(null, new Pair(new Circle(2), Unit.POINT), new Circle(1), new int[3], Unit.LINE)) IO.println(describe(each));

    ScopedValue.where(USER, "outer").call(() -> {
        ScopedValue.where(USER, "inner").run(() -> IO.println(USER.get()));
        VirtualThreads.start(() -> {
            IO.println("bound " + USER.isBound());
            ScopedValue.where(USER, "virtual").run(() -> {
                USER.get();
                Thread.yield();
                IO.println(USER.get());
            });
        }).join();
        IO.println(USER.get());
        return null;
    });

    for (Arena arena : List.of(Arena.ofConfined(), Arena.ofShared())) {
        MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_INT, 1, 2, 3, 4);
        segment.set(ValueLayout.JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN), 4, 1);
        IO.println(Arrays.toString(segment.toArray(ValueLayout.JAVA_INT)) + " " + segment.mismatch(MemorySegment.ofArray(new int[] {1, 0})));
        IO.println(arena.allocateFrom("달고나").getString(0));
        arena.close();
        try {
            segment.get(ValueLayout.JAVA_INT, 0);
        } catch (IllegalStateException e) {
            IO.println(e.getMessage());
        }
    }

    Path folder = Files.createTempDirectory("language");
    Path file = Files.createFile(folder.resolve("file"));
    try (var stream = Files.newDirectoryStream(folder)) {
        var view = stream instanceof SecureDirectoryStream<Path> secure
                ? secure.getFileAttributeView(file.getFileName(), PosixFileAttributeView.class)
                : Files.getFileAttributeView(file, PosixFileAttributeView.class);
        view.setPermissions(PosixFilePermissions.fromString("r---w---x"));
    }
    IO.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    Files.delete(file);
    Files.delete(folder);

    for (Class<?> type : List.of(int.class, Unit.class, Shape[].class, getClass())) {
        IO.println(Modifier.toString(type.getModifiers()) + " " + type.accessFlags() + " " + type.isPrimitive() + " " + (type.getProtectionDomain().getCodeSource() != null));
    }
    IO.println(StackWalker.getInstance(StackWalker.Option.DROP_METHOD_INFO).walk(frames -> frames.map(f -> f.getClassName()).toList()));
}
