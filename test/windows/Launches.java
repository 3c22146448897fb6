import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.TimeUnit;

/** Children, most of which are this program, started by the Java home's own `java.exe`. */
class Launches {
    static ProcessBuilder child(String... args) {
        String java = System.getProperty("java.home") + "\\bin\\java";
        var command = new ArrayList<>(List.of(java, "-XX:-PrintWarnings", "-cp", System.getProperty("java.class.path"), "Launches"));
        command.addAll(List.of(args));
        return new ProcessBuilder(command);
    }

    static Object outcome(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), System.getProperty("native.encoding"));
        return List.of(output.replace("\r\n", "|"), process.waitFor());
    }

    static FileChannel shared() throws IOException {
        return FileChannel.open(Path.of("shared"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    static void act(String[] args) throws Exception {
        switch (args[0]) {
            case "echo" -> {
                System.out.println(Arrays.toString(args) + System.getenv("given") + new File("").getAbsoluteFile().getName());
                System.err.println("error");
                System.exit(300);
            }
            case "copy" -> System.in.transferTo(System.out);
            case "lock" -> {
                FileChannel channel = shared();
                System.out.println((channel.tryLock(0, 5, false) == null) + " " + (channel.tryLock(10, 5, false) == null));
                channel.map(FileChannel.MapMode.READ_WRITE, 0, 100).put(50, (byte) 7);
            }
            default -> {
                Check.background(() -> System.in.read());
                System.out.println("ready");
                if (args[0].equals("stay")) Thread.sleep(100_000);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            act(args);
            return;
        }
        Files.createDirectory(Path.of("a folder"));
        for (String name : List.of("one.txt", "two.txt")) Files.createFile(Path.of("a folder", name));
        var echo = child("echo", "a b", "", "back\\", "c d\\", "say \\\"it\\\"", "&|<>^%x%", "\u00e9", "*.txt", "\"*.tx?\"", "*.none");
        echo.environment().put("GIVEN", "a=b");
        Check.value("arguments", () -> outcome(echo.directory(new File("a folder")).redirectErrorStream(true)));
        Files.writeString(Path.of("a script.cmd"), "@echo %1 %2\r\n@exit /b 3\r\n");
        Check.value("batch file", () -> outcome(new ProcessBuilder("a script.cmd", "x y", "z")));
        Check.value("missing", () -> new ProcessBuilder("no-such-program").start());
        Check.value("missing folder", () -> new ProcessBuilder("cmd").directory(new File("none")).start());
        Check.value("appended", () -> {
            for (String word : List.of("one", "two"))
                new ProcessBuilder("cmd", "/c", "echo", word).redirectOutput(ProcessBuilder.Redirect.appendTo(new File("log"))).start().waitFor();
            return Files.readAllLines(Path.of("log"));
        });
        Check.value("inherited", () -> new ProcessBuilder("cmd", "/c", "echo", "direct").inheritIO().start().waitFor());
        Check.value("pipeline", () -> {
            var last = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("cmd", "/c", "echo", "through"), child("copy"))).get(1);
            return new String(last.getInputStream().readAllBytes()).trim();
        });
        Check.value("both ways", () -> {
            Process process = child("copy").start();
            byte[] bytes = Check.pattern(1_000_000);
            Check.background(() -> {
                try (var out = process.getOutputStream()) {
                    out.write(bytes);
                }
                return null;
            });
            return List.of(Arrays.equals(process.getInputStream().readAllBytes(), bytes), process.onExit().get().exitValue());
        });
        Check.value("ends while reading", () -> child("leave").start().waitFor());
        Check.value("destroyed", () -> {
            Process process = child("stay").start();
            String line = process.inputReader().readLine();
            boolean isChild = ProcessHandle.current().children().anyMatch(process.toHandle()::equals);
            String name = Path.of(process.info().command().get()).getFileName().toString();
            boolean hasEnded = process.waitFor(50, TimeUnit.MILLISECONDS);
            Thread main = Thread.currentThread();
            Check.background(() -> {
                Thread.sleep(200);
                main.interrupt();
                return null;
            });
            Check.value("interrupted", process::waitFor);
            process.destroy();
            return List.of(line, isChild, name, hasEnded, process.waitFor(), process.inputReader().read());
        });
        Check.value("locked and mapped", () -> {
            try (FileChannel channel = shared(); FileLock lock = channel.lock(0, 10, false)) {
                ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 100).force();
                return List.of(outcome(child("lock")), mapped.get(50));
            }
        });
    }
}
