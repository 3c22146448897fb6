import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.concurrent.Callable;
import javax.crypto.KeyAgreement;

/** The elliptic curves of a TLS handshake: an X25519 agreement, and an ECDSA signature on P-256. */
public class Handshakes implements Callable<Long> {
    private final KeyPair identity = KeyPairGenerator.getInstance("EC").generateKeyPair();

    public Handshakes() throws GeneralSecurityException {}

    public Long call() throws GeneralSecurityException {
        long accepted = 0;
        KeyPairGenerator generator = KeyPairGenerator.getInstance("X25519");
        Signature signature = Signature.getInstance("SHA256withECDSA");
        for (int i = 0; i < 3; i++) {
            KeyAgreement agreement = KeyAgreement.getInstance("X25519");
            agreement.init(generator.generateKeyPair().getPrivate());
            agreement.doPhase(generator.generateKeyPair().getPublic(), true);
            byte[] secret = agreement.generateSecret();
            signature.initSign(identity.getPrivate());
            signature.update(secret);
            byte[] signed = signature.sign();
            signature.initVerify(identity.getPublic());
            signature.update(secret);
            if (signature.verify(signed)) accepted++;
        }
        return accepted;
    }
}
