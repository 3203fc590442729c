package dev.sluice.internal.http;

import dev.sluice.internal.expression.Wording;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.entity.DeflateInputStream;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One exchange with one host on the allow-list. Nothing is called but through here, and the client follows no redirect
 * and repeats no request by itself. It has no timeouts: the step's time limit interrupts the thread.
 */
final class Transport {
    /** A node's slots bound its requests, so the pool need not. */
    private static final int MOST_CONNECTIONS = 100_000;

    private static final int LITTLE_BYTES = 16 << 10;
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]++");

    private final AllowList allowed;
    private final Map<String, String> environment;
    private final int mostAnswerBytes;
    private @Nullable CloseableHttpClient client;

    /** The host is not on the allow-list. */
    static final class Forbidden extends RuntimeException {
        private static final long serialVersionUID = 1;

        Forbidden(String what, URI target) {
            super(
                    what + " " + AllowList.addressOf(target) + " is not on the allow-list for http steps",
                    null,
                    false,
                    false);
        }
    }

    /** {@code role} names the host in a refusal. */
    record Request(
            String role,
            String method,
            URI target,
            Map<String, String> headers,
            @Nullable HttpEntity body) {}

    Transport(AllowList allowed, Map<String, String> environment, int mostAnswerBytes) {
        this.allowed = allowed;
        this.environment = environment;
        this.mostAnswerBytes = mostAnswerBytes;
    }

    void requireAllowed(String role, URI target) {
        if (!allowed.allows(target)) {
            throw new Forbidden(role, target);
        }
    }

    /** {@code wantsBody} is asked with the status. */
    Answer exchange(Request request, IntPredicate wantsBody) throws IOException {
        return exchange(request, wantsBody, () -> {});
    }

    /** {@code awaitRoom} is run before more than a little of a body is read. */
    Answer exchange(Request request, IntPredicate wantsBody, Runnable awaitRoom) throws IOException {
        requireAllowed(request.role(), request.target());
        HttpUriRequestBase message = messageOf(request);
        ClassicHttpResponse response = client().executeOpen(null, message, null);
        try {
            HttpEntity body = response.getEntity();
            if (body == null) {
                return new Answer(request.target(), response, new byte[0], null);
            }
            // A short body is read even if it is not wanted, which keeps the connection for the next request.
            boolean isShort = body.getContentLength() >= 0 && body.getContentLength() <= 8 << 10;
            byte[] bytes = (wantsBody.test(response.getCode()) || isShort) ? read(body.getContent(), awaitRoom) : null;
            String packedAs = Objects.requireNonNullElse(body.getContentEncoding(), "identity");
            if (bytes == null || bytes.length == 0) {
                return new Answer(request.target(), response, bytes, null);
            }
            InputStream unpacked = unpacking(new ByteArrayInputStream(bytes), packedAs);
            return unpacked == null
                    ? new Answer(request.target(), response, bytes, packedAs)
                    : new Answer(request.target(), response, read(unpacked, awaitRoom), null);
        } finally {
            // A body that was read to its end has given its connection back. Closing any other would read the rest.
            message.cancel();
        }
    }

    /** Null if it cannot be done. The client itself would throw, and the answer's status would be lost. */
    private static @Nullable InputStream unpacking(InputStream packed, String encoding) throws IOException {
        return switch (encoding.strip().toLowerCase(Locale.ROOT)) {
            case "gzip", "x-gzip" -> new GZIPInputStream(packed);
            case "deflate" -> new DeflateInputStream(packed);
            // Some servers name a charset here.
            case "identity", "", "utf-8" -> packed;
            default -> null;
        };
    }

    /** Null past the limit. */
    private byte @Nullable [] read(InputStream content, Runnable awaitRoom) throws IOException {
        byte[] start = content.readNBytes(LITTLE_BYTES);
        if (start.length == LITTLE_BYTES) {
            awaitRoom.run();
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.writeBytes(start);
        all.writeBytes(content.readNBytes(Math.max(0, mostAnswerBytes - start.length)));
        if (start.length > mostAnswerBytes || content.read() >= 0) {
            return null;
        }
        content.close();
        return all.toByteArray();
    }

    private static HttpUriRequestBase messageOf(Request request) {
        if (!TOKEN.matcher(request.method()).matches() || request.method().equals("CONNECT")) {
            throw new IllegalArgumentException(Wording.quote(request.method()) + " is not a method");
        }
        HttpUriRequestBase message = new HttpUriRequestBase(request.method(), request.target());
        // Exactly what the allow-list has seen, without a user's name.
        message.setAuthority(
                new URIAuthority(request.target().getHost(), request.target().getPort()));
        message.setHeader("Accept-Encoding", "gzip, deflate");
        request.headers().forEach((name, value) -> {
            // The library would send a space or a question mark in its place.
            if (value.chars().anyMatch(c -> c > 0xFF || (c != '\t' && Character.isISOControl(c)))) {
                throw new IllegalArgumentException(
                        "the header " + name + " has a control character, or one outside Latin-1");
            }
            message.setHeader(name, value);
        });
        message.setEntity(request.body());
        return message;
    }

    private synchronized CloseableHttpClient client() {
        if (client == null) {
            Proxies proxies = new Proxies(environment);
            client = HttpClients.custom()
                    .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                            .setConnectionFactory(QuietConnection::on)
                            .setTlsSocketStrategy(DefaultClientTlsStrategy.createSystemDefault())
                            .setDefaultSocketConfig(SocketConfig.custom()
                                    .setSoTimeout(Timeout.DISABLED)
                                    .build())
                            .setDefaultConnectionConfig(ConnectionConfig.custom()
                                    .setConnectTimeout(Timeout.DISABLED)
                                    // Finding out by sending would cost the step an attempt.
                                    .setValidateAfterInactivity(TimeValue.ZERO_MILLISECONDS)
                                    .build())
                            .setMaxConnTotal(MOST_CONNECTIONS)
                            .setMaxConnPerRoute(MOST_CONNECTIONS)
                            .build())
                    .setDefaultRequestConfig(RequestConfig.custom()
                            .setProtocolUpgradeEnabled(false)
                            .build())
                    .setRoutePlanner(proxies)
                    .setDefaultCredentialsProvider(proxies)
                    .setUserAgent("Sluice")
                    .evictIdleConnections(TimeValue.ofSeconds(30))
                    .disableRedirectHandling()
                    .disableAutomaticRetries()
                    .disableContentCompression()
                    .disableCookieManagement()
                    .disableConnectionState()
                    .build();
        }
        return client;
    }

    synchronized void close() {
        if (client != null) {
            client.close(CloseMode.IMMEDIATE);
        }
    }
}
