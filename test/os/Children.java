import java.io.*;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.*;
import java.util.*;

public class Children extends Check {
    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    static List<Object> outcome(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        // Waiting first shows that what a child wrote outlives it.
        int status = process.waitFor();
        return List.of(status, new String(process.getInputStream().readAllBytes()), new String(process.getErrorStream().readAllBytes()));
    }

    public static void main(String[] args) throws Exception {
        value("streams", () -> outcome(shell("echo out; echo err >/dev/stderr; exit 3")));
        value("merged", () -> outcome(shell("echo 1; echo 2 >&2; echo 3").redirectErrorStream(true)));
        value("arguments", () -> outcome(new ProcessBuilder("printf", "[%s]", "", "a b", "달")));
        ProcessBuilder isolated = new ProcessBuilder("env");
        isolated.environment().clear();
        isolated.environment().put("A", "b=c");
        value("environment", () -> outcome(isolated));
        value("directory", () -> outcome(shell("pwd").directory(new File("/"))));
        value("missing program", () -> outcome(new ProcessBuilder("no-such-program")));
        value("missing directory", () -> outcome(shell("true").directory(new File("no"))));
        File script = Files.writeString(Path.of("script"), "echo no interpreter line").toFile();
        value("not executable", () -> outcome(new ProcessBuilder("./script")));
        script.setExecutable(true);
        value("script", () -> outcome(new ProcessBuilder("./script")));
        value("files", () -> outcome(shell("cat").redirectInput(script).redirectOutput(Redirect.appendTo(new File("log")))));
        value("log", () -> Files.readString(Path.of("log")));
        value("inherited", () -> shell("echo from the child").inheritIO().start().waitFor());
        value("pipeline", () -> ProcessBuilder.startPipeline(List.of(shell("echo abc"), shell("tr a x"))).get(1).inputReader().readLine());

        Process cat = new ProcessBuilder("cat").start();
        var writer = background(() -> {
            try (OutputStream out = cat.getOutputStream()) {
                out.write(pattern(500_000));
            }
            return "written";
        });
        value("more than a pipe holds", () -> List.of(Arrays.hashCode(cat.getInputStream().readAllBytes()), writer.get()));

        Process sleeper = new ProcessBuilder("sleep", "60").start();
        value("info", () -> List.of(sleeper.info().commandLine(), sleeper.info().user()));
        value("parent", () -> sleeper.toHandle().parent().get().equals(ProcessHandle.current()));
        value("child", () -> ProcessHandle.current().children().anyMatch(child -> child.pid() == sleeper.pid()));
        sleeper.destroy();
        value("destroyed", () -> List.of(sleeper.waitFor(), sleeper.toHandle().isAlive()));

        shell("mkfifo fifo").start().waitFor();
        var reader = background(() -> new BufferedReader(new FileReader("fifo")).readLine());
        Files.writeString(Path.of("fifo"), "through a named pipe");
        value("fifo", reader::get);
    }
}
