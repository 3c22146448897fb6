import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;

/** Exceptions that are thrown ten calls down, wrapped, and given suppressed ones on the way out. */
public class WrappedFailures implements Callable<Long> {
    private static int parse(String text, int depth) throws IOException {
        if (depth > 0) return parse(text, depth - 1) + 1;
        try (InputStream in = InputStream.nullInputStream()) {
            return Integer.parseInt(text) + in.read();
        } catch (NumberFormatException e) {
            IOException failure = new IOException(text, e);
            failure.addSuppressed(new IllegalStateException());
            throw failure;
        }
    }

    public Long call() {
        long sum = 0;
        for (int i = 0; i < 4000; i++) {
            try {
                sum += parse(i % 2 == 0 ? "12" : "twelve", 10);
            } catch (IOException e) {
                sum += e.getCause().getMessage().length();
            }
        }
        return sum;
    }
}
