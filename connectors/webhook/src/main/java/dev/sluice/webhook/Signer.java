package dev.sluice.webhook;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Makes the symmetric signature of Standard Webhooks with one secret. */
final class Signer {
    private static final String BASE64_PREFIX = "whsec_";
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    Signer(String secret) {
        try {
            key = new SecretKeySpec(
                    isStandard(secret)
                            ? Base64.getDecoder()
                                    .decode(secret.substring(BASE64_PREFIX.length())
                                            .strip())
                            : secret.getBytes(StandardCharsets.UTF_8),
                    ALGORITHM);
        } catch (IllegalArgumentException mayQuoteTheSecret) {
            throw new IllegalArgumentException("A secret cannot be empty, and after whsec_ it must be Base64");
        }
    }

    /** Whether the secret can be given as it is to the libraries of Standard Webhooks, which read any as Base64. */
    static boolean isStandard(String secret) {
        return secret.startsWith(BASE64_PREFIX);
    }

    String sign(String id, long timestamp, byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            mac.update((id + "." + timestamp + ".").getBytes(StandardCharsets.UTF_8));
            return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
