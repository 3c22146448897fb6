import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** SHA-3, SHA-512, SHA-1 and MD5 over blocks, and a password stretched with PBKDF2. */
public class Digests implements Callable<Long> {
    private final byte[] data = new byte[500_000];

    public Long call() throws GeneralSecurityException {
        long sum = 0;
        for (String name : List.of("SHA3-256", "SHA-512", "SHA-1", "MD5"))
            sum += Arrays.hashCode(MessageDigest.getInstance(name).digest(data));
        PBEKeySpec password = new PBEKeySpec("correct horse".toCharArray(), new byte[16], 2000, 256);
        return sum + Arrays.hashCode(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(password).getEncoded());
    }
}
