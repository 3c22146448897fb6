import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.Callable;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Files sealed and opened with AES-CBC, AES-CTR and ChaCha20-Poly1305. */
public class BulkCiphers implements Callable<Long> {
    private final byte[] plain = new byte[32_768], sealed = new byte[33_000], opened = new byte[33_000];

    public Long call() throws GeneralSecurityException {
        long sum = 0;
        for (String name : List.of("AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "ChaCha20-Poly1305")) {
            SecretKeySpec key = new SecretKeySpec(new byte[32], name.split("[/-]")[0]);
            Cipher sender = Cipher.getInstance(name), receiver = Cipher.getInstance(name);
            for (int file = 0; file < 40; file++) {
                IvParameterSpec iv = new IvParameterSpec(ByteBuffer.allocate(name.startsWith("AES") ? 16 : 12).putInt(file).array());
                sender.init(Cipher.ENCRYPT_MODE, key, iv);
                receiver.init(Cipher.DECRYPT_MODE, key, iv);
                int length = sender.doFinal(plain, 0, plain.length >> file % 6, sealed);
                sum = sum * 31 + receiver.doFinal(sealed, 0, length, opened) + sealed[length - 1];
            }
        }
        return sum;
    }
}
