import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.Callable;

/** Random UUIDs and tokens from SecureRandom, printed and parsed. */
public class RandomIds implements Callable<Long> {
    private final SecureRandom random = new SecureRandom();

    public Long call() {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
            UUID id = UUID.randomUUID();
            if (UUID.fromString(id.toString()).equals(id) && random.nextInt(1000) < 1000) sum += id.version();
        }
        return sum;
    }
}
