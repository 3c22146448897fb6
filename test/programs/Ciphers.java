import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The ciphers that the VM does itself: whole, in pieces and in place, on both sides of each length where its method changes. */
public class Ciphers {
    static final int[] LENGTHS = {0, 1, 15, 16, 17, 64, 255, 257, 496, 512, 560, 2032, 2048, 2071};
    static final Random RANDOM = new Random(5);

    static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static Cipher cipher(String name, int mode, byte[] key, AlgorithmParameterSpec parameters) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(mode, new SecretKeySpec(key, name.split("[/-]")[0]), parameters);
        return cipher;
    }

    static void roundTrips(String name, byte[] key, AlgorithmParameterSpec parameters) throws GeneralSecurityException {
        int hash = 0;
        for (int length : LENGTHS) {
            byte[] plain = random(length);
            Cipher sender = cipher(name, Cipher.ENCRYPT_MODE, key, parameters);
            byte[] sealed = new byte[length + 40];
            int split = length / 7;
            int end = 3 + sender.update(plain, 0, split, sealed, 3);
            end += sender.doFinal(plain, split, length - split, sealed, end);
            hash = 31 * hash + Arrays.hashCode(sealed);

            ByteBuffer direct = ByteBuffer.allocateDirect(end).put(sealed, 3, end - 3).flip();
            ByteBuffer opened = ByteBuffer.allocateDirect(end + 16);
            cipher(name, Cipher.DECRYPT_MODE, key, parameters).doFinal(direct, opened);
            int count = cipher(name, Cipher.DECRYPT_MODE, key, parameters).doFinal(sealed, 3, end - 3, sealed, 3);
            if (!Arrays.equals(plain, 0, length, sealed, 3, 3 + count) || !opened.flip().equals(ByteBuffer.wrap(plain)))
                throw new AssertionError(name + " " + length);
        }
        System.out.println(name + " " + key.length + " " + hash);
    }

    /** A counter that is about to carry out of its last {@code bytes} bytes. */
    static IvParameterSpec nearCarry(int bytes) {
        byte[] counter = random(16);
        Arrays.fill(counter, 16 - bytes, 16, (byte) -1);
        counter[15] = -3;
        return new IvParameterSpec(counter);
    }

    static void forge(String name, AlgorithmParameterSpec parameters) throws GeneralSecurityException {
        byte[] key = random(32), ones = new byte[1000];
        Arrays.fill(ones, (byte) -1);
        Cipher sender = cipher(name, Cipher.ENCRYPT_MODE, key, parameters);
        sender.updateAAD(ones);
        byte[] sealed = sender.doFinal(ones);
        System.out.println(Arrays.hashCode(sealed));
        try {
            cipher(name, Cipher.DECRYPT_MODE, key, parameters).doFinal(sealed);
        } catch (GeneralSecurityException e) {
            System.out.println(e);
        }
    }

    /** The last modulus is longer than any that the library hands to the VM. */
    static void powers() {
        for (int bits : new int[] {2, 31, 32, 33, 64, 65, 1023, 1024, 16_384, 16_385}) {
            BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE), exponent = BigInteger.valueOf(11);
            for (BigInteger modulus : new BigInteger[] {ones, new BigInteger(bits, RANDOM).setBit(bits - 1).setBit(0)}) {
                for (BigInteger base : new BigInteger[] {modulus.subtract(BigInteger.TWO), new BigInteger(bits + 9, RANDOM)})
                    System.out.print(base.modPow(exponent, modulus).hashCode() + " ");
            }
            System.out.println();
        }
    }

    /** One mode's code, compiled for two ciphers. */
    static void mixed() throws GeneralSecurityException {
        Cipher[] ciphers = {
            cipher("AES/CBC/NoPadding", Cipher.ENCRYPT_MODE, random(16), new IvParameterSpec(random(16))),
            cipher("Blowfish/CBC/NoPadding", Cipher.ENCRYPT_MODE, random(16), new IvParameterSpec(random(8))),
        };
        byte[] block = new byte[16];
        for (int i = 0; i < 30_000; i++) ciphers[i % 2].update(block, 0, block.length, block);
        System.out.println(Arrays.toString(block));
    }

    public static void main(String[] args) throws Exception {
        for (int size : new int[] {16, 24, 32}) {
            roundTrips("AES/ECB/PKCS5Padding", random(size), null);
            roundTrips("AES/CBC/PKCS5Padding", random(size), new IvParameterSpec(random(16)));
            roundTrips("AES/CTR/NoPadding", random(size), nearCarry(size == 16 ? 4 : size == 24 ? 8 : 16));
            roundTrips("AES/GCM/NoPadding", random(size), new GCMParameterSpec(128, random(size - 4)));
        }
        byte[] file = new byte[70_000];
        System.out.println(Arrays.hashCode(cipher("AES/CBC/NoPadding", Cipher.DECRYPT_MODE, random(16), nearCarry(1)).doFinal(file)));
        roundTrips("AES/CFB/NoPadding", random(16), new IvParameterSpec(random(16)));
        roundTrips("Blowfish/CBC/PKCS5Padding", random(16), new IvParameterSpec(random(8)));
        roundTrips("ChaCha20", random(32), new ChaCha20ParameterSpec(random(12), -500));
        roundTrips("ChaCha20-Poly1305", random(32), new IvParameterSpec(random(12)));
        forge("AES/GCM/NoPadding", new GCMParameterSpec(96, random(12)));
        forge("ChaCha20-Poly1305", new IvParameterSpec(random(12)));
        powers();
        mixed();
    }
}
