import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.zip.CRC32C;

/** Base64 in its three forms, hexadecimal, and CRC-32C. */
public class Encodings implements Callable<Long> {
    private final byte[] data = new byte[200_000];

    public Encodings() {
        new Random(1).nextBytes(data);
    }

    public Long call() {
        long sum = 0;
        CRC32C crc = new CRC32C();
        for (int round = 0; round < 10; round++) {
            crc.update(Base64.getDecoder().decode(Base64.getEncoder().encode(data)));
            for (int at = 0; at < 20_000; at += 100) {
                String token = Base64.getUrlEncoder().encodeToString(Arrays.copyOfRange(data, at, at + 100));
                sum += Base64.getUrlDecoder().decode(token)[round] + HexFormat.of().formatHex(data, at, at + 16).hashCode();
            }
        }
        crc.update(Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(data)));
        return sum + crc.getValue();
    }
}
