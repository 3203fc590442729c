package dev.sluice.internal.http;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.PercentEncoding;
import dev.sluice.internal.state.HttpRequestSpec.ClientCredentials;
import dev.sluice.internal.state.Names;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets OAuth 2 access tokens by client credentials, and keeps them in this node's memory until they run out. */
final class AccessTokens {
    /** Expressions can make any number of clients. */
    private static final int MOST_KEPT = 1_000;

    /** Of a token, and of what it is kept under. */
    private static final int MOST_CHARACTERS = 8 << 10;

    private static final long LONGEST_MARGIN_MILLIS = 60_000;

    private final Transport transport;
    private final LongSupplier clock;
    /** By a digest of the credentials, the least recently used first. */
    private final Map<String, Slot> slots = new LinkedHashMap<>(16, 0.75f, true);

    /** {@code isFresh} if it was got for this very attempt. */
    record Token(String value, long renewAt, boolean isFresh) {
        @Override
        public String toString() {
            return "[access token]";
        }
    }

    /** The server has given no token. */
    static final class Denied extends RuntimeException {
        private static final long serialVersionUID = 1;
        final transient Answer answer;

        Denied(Answer answer, String reason) {
            super("No access token was given: " + answer.describe() + reason, null, false, false);
            this.answer = answer;
        }
    }

    /** Its lock lets one attempt ask while the others wait for that token. */
    private static final class Slot {
        final ReentrantLock asking = new ReentrantLock();

        @Nullable
        Token token;
    }

    AccessTokens(Transport transport, LongSupplier clock) {
        this.transport = transport;
        this.clock = clock;
    }

    /** {@code refused} is a token that the API has turned down, which is not given again. */
    Token get(ClientCredentials client, @Nullable Token refused, Secrets secrets)
            throws IOException, InterruptedException {
        String secret = secrets.use(client.clientSecret());
        Slot slot = slotOf(Names.digest(Json.write(client)));
        slot.asking.lockInterruptibly();
        try {
            Token token = slot.token;
            if (token == null
                    || token.renewAt() <= clock.getAsLong()
                    || (refused != null && refused.value().equals(token.value()))) {
                slot.token = null;
                token = ask(client, secret, secrets);
                slot.token = new Token(token.value(), token.renewAt(), false);
            }
            secrets.note(token.value(), token.toString());
            return token;
        } finally {
            slot.asking.unlock();
        }
    }

    private synchronized Slot slotOf(String key) {
        Slot slot = slots.computeIfAbsent(key, absent -> new Slot());
        if (slots.size() > MOST_KEPT) {
            slots.remove(slots.keySet().iterator().next());
        }
        return slot;
    }

    private Token ask(ClientCredentials client, String secret, Secrets secrets) throws IOException {
        String id = PercentEncoding.of(client.clientId());
        Map<String, String> headers = new HashMap<>(Map.of("Accept", "application/json"));
        String form = "grant_type=client_credentials"
                + (client.scope() == null ? "" : "&scope=" + PercentEncoding.of(client.scope()))
                + (client.parameters().isEmpty() ? "" : "&" + client.parameters());
        if (client.inBody()) {
            form += "&client_id=" + id + "&client_secret=" + PercentEncoding.of(secret);
        } else {
            String basic = Base64.getEncoder()
                    .encodeToString((id + ":" + PercentEncoding.of(secret)).getBytes(StandardCharsets.UTF_8));
            headers.put("Authorization", secrets.note("Basic " + basic, "[secret " + client.clientSecret() + "]"));
        }
        long asked = clock.getAsLong();
        Answer answer = transport.exchange(
                new Transport.Request(
                        "The token's host",
                        "POST",
                        Urls.parse(client.tokenUrl()),
                        headers,
                        RequestBodies.of(form, "application/x-www-form-urlencoded", null)),
                status -> true);
        Map<?, ?> fields = fieldsOf(answer);
        if (answer.status() / 100 != 2
                || !(fields.get("access_token") instanceof String token)
                || token.length() > MOST_CHARACTERS) {
            // Nothing else of this answer is shown, as it may hold a token.
            throw new Denied(
                    answer,
                    Stream.of("error", "error_description")
                            .map(name -> fields.get(name) instanceof String text ? ": " + text : "")
                            .collect(Collectors.joining()));
        }
        String seconds = String.valueOf(fields.get("expires_in")).replaceFirst("\\.\\d*$", "");
        if (!seconds.matches("\\d{1,12}")) {
            return new Token(token, Long.MAX_VALUE, true);
        }
        long life = Long.parseLong(seconds) * 1_000;
        return new Token(token, asked + life - Math.min(life / 10, LONGEST_MARGIN_MILLIS), true);
    }

    private static Map<?, ?> fieldsOf(Answer answer) {
        byte[] bytes = answer.bytes();
        try {
            return bytes != null && Json.MAPPER.readValue(bytes, Object.class) instanceof Map<?, ?> fields
                    ? fields
                    : Map.of();
        } catch (IOException | IllegalArgumentException notJson) {
            return Map.of();
        }
    }
}
