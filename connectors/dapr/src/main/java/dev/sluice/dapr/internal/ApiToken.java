package dev.sluice.dapr.internal;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A secret that is shared with Dapr. */
public final class ApiToken {

    static final String HEADER = "dapr-api-token";

    /** Who is recorded as making what its holders change. */
    static final String AUTHOR = "dapr";

    private final String text;

    public ApiToken(String text) {
        if (!text.matches("[!-~]+")) {
            throw new IllegalArgumentException("expected a token of ASCII, without spaces");
        }
        this.text = text;
    }

    String text() {
        return text;
    }

    boolean matches(@Nullable String given) {
        return given != null
                && MessageDigest.isEqual(given.getBytes(StandardCharsets.UTF_8), text.getBytes(StandardCharsets.UTF_8));
    }
}
