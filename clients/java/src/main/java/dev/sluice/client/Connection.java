package dev.sluice.client;

import dev.sluice.internal.http.Trust;
import dev.sluice.internal.runtime.observe.Traces;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.URIBuilder;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one request at a call, and logs an outage when it begins and when it ends. */
final class Connection implements AutoCloseable {
    static final List<String> EXCHANGE = List.of("tasks", "exchange");

    private static final Logger LOG = LoggerFactory.getLogger(SluiceClient.class);
    private static final int MOST_CONNECTIONS = 256;

    /** How long an ordinary request waits for its answer. */
    final Duration timeout;

    private final String url;
    private final String token;
    private final CloseableHttpClient http;
    private final AtomicBoolean away = new AtomicBoolean();

    Connection(String url, String token, @Nullable Path certificates, Duration timeout) {
        if (!url.matches("(?i)https?://[^/?#@\\s]+[^?#\\s]*")) {
            throw new IllegalArgumentException("The server's URL must be like http://127.0.0.1:8080");
        }
        if (!token.matches("[\\w-]*")) {
            throw new IllegalArgumentException("A token has only letters, digits, - and _. Check for quotes around it");
        }
        this.url = URI.create(url.replaceAll("/+$", "")).toString();
        this.token = token;
        this.timeout = timeout;
        PoolingHttpClientConnectionManagerBuilder pool = PoolingHttpClientConnectionManagerBuilder.create()
                .setMaxConnPerRoute(MOST_CONNECTIONS)
                .setMaxConnTotal(MOST_CONNECTIONS)
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(Timeout.of(timeout))
                        .setSocketTimeout(Timeout.of(timeout))
                        .build());
        if (certificates != null) {
            pool.setTlsSocketStrategy(new DefaultClientTlsStrategy(Trust.inCertificatesOf(certificates)));
        }
        http = HttpClients.custom()
                .setConnectionManager(pool.build())
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    /** A POST of the body, or without one a GET. */
    <T> T request(List<String> path, @Nullable Object body, Class<T> answerType, Duration patience) {
        // A server drops such a segment, and takes what is left for another route.
        if (!Collections.disjoint(path, List.of("", ".", ".."))) {
            throw new IllegalArgumentException("An id or a key cannot be empty, '.' or '..'");
        }
        HttpUriRequestBase request = new HttpUriRequestBase(
                body == null ? "GET" : "POST",
                URI.create(url + new URIBuilder().setPath("/api/v1").appendPathSegments(path)));
        request.setConfig(
                RequestConfig.custom().setResponseTimeout(Timeout.of(patience)).build());
        Traces.currentHeaders().forEach(request::setHeader);
        if (!token.isEmpty()) {
            request.setHeader("Authorization", "Bearer " + token);
        }
        if (body != null) {
            request.setEntity(new ByteArrayEntity(Wire.write(body), ContentType.APPLICATION_JSON));
        }
        try {
            T answer = http.execute(request, response -> read(path, response, answerType));
            if (away.compareAndSet(true, false)) {
                LOG.info("The server at {} answers again", url);
            }
            return answer;
        } catch (IOException e) {
            throw unavailable(0, "No answer from " + url + ": " + e, e);
        }
    }

    @Override
    public void close() {
        http.close(CloseMode.GRACEFUL);
    }

    private <T> T read(List<String> path, ClassicHttpResponse response, Class<T> answerType) throws IOException {
        int status = response.getCode();
        HttpEntity entity = response.getEntity();
        String type = entity == null ? "" : String.valueOf(entity.getContentType());
        if (status < 300 && type.startsWith("application/json")) {
            return Wire.MAPPER.readValue(EntityUtils.toByteArray(entity), answerType);
        } else if (path.equals(EXCHANGE) && (status == 404 || status == 405)) {
            // During an upgrade, the next try may reach a later node.
            throw unavailable(status, url + " has no /tasks/exchange: it is older than 0.2.0, or not Sluice", null);
        } else if (type.startsWith("application/problem+json")) {
            Wire.Receipt problem = Wire.MAPPER.readValue(EntityUtils.toByteArray(entity), Wire.Receipt.class);
            throw status == 503 || problem.code() == null
                    ? unavailable(status, problem.detail(), null)
                    : new RequestException(status, problem.code(), problem.detail(), null);
        }
        // A proxy speaks for a server that is away with all kinds of status.
        String detail = "The answer from " + url + ", with status " + status + ", is not Sluice's";
        throw status == 413
                ? new RequestException(status, "too-large", detail, null)
                : unavailable(status, detail, null);
    }

    private RequestException unavailable(int status, String detail, @Nullable Throwable cause) {
        if (!Thread.currentThread().isInterrupted() && away.compareAndSet(false, true)) {
            LOG.warn("The server is away: {}", detail);
        }
        return new RequestException(status, RequestException.UNAVAILABLE, detail, cause);
    }
}
