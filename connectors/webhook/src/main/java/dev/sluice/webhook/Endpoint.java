package dev.sluice.webhook;

import dev.sluice.OutgoingEvent;
import dev.sluice.cloudevents.internal.OutgoingEvents;
import dev.sluice.cloudevents.internal.TraceHeaders;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** The receiver of a webhook. */
final class Endpoint implements AutoCloseable {
    /** Answers that ask for a rest, and say nothing of the event. */
    private static final Set<Integer> OVERLOADED = Set.of(429, 502, 503, 504);

    /** So that one mistaken header does not silence a sink for good. */
    private static final Duration LONGEST_REST = Duration.ofHours(1);

    /** The receiver is there, and did not take this event. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    private final HttpRequest.Builder template;
    private final List<Signer> signers;
    private final Duration timeout;
    private final InstantSource clock;
    private final AtomicReference<Instant> restsUntil = new AtomicReference<>(Instant.MIN);
    private final HttpClient client;
    /** A path or query can be a secret. */
    private final String authority;

    Endpoint(HttpRequest.Builder template, List<Signer> signers, Duration timeout, InstantSource clock) {
        this.clock = clock;
        this.template = template;
        this.signers = signers;
        this.timeout = timeout;
        URI uri = template.build().uri();
        authority = uri.getAuthority();
        client = HttpClient.newBuilder()
                // Some servers mishandle the upgrade to HTTP/2 that would be asked for without TLS.
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(timeout)
                .build();
    }

    void post(OutgoingEvent event) throws IOException, InterruptedException {
        requireRested();
        HttpResponse<Void> answer = send(requestFor(event));
        int status = answer.statusCode();
        if (status / 100 != 2) {
            answer.headers().firstValue("Retry-After").flatMap(this::timeIn).ifPresent(this::restUntil);
            requireRested();
        }
        if (OVERLOADED.contains(status)) {
            throw new IOException(authority + " answered " + status);
        } else if (status / 100 != 2) {
            throw new Refusal(authority + " answered " + status + " to the event " + event.id()
                    + (status / 100 == 3 ? "; redirects are not followed" : ""));
        }
    }

    @Override
    public void close() {
        client.shutdownNow();
    }

    private void requireRested() throws IOException {
        Instant until = restsUntil.get();
        if (clock.instant().isBefore(until)) {
            throw new IOException(authority + " has asked, with Retry-After, to be left alone until " + until);
        }
    }

    private void restUntil(Instant asked) {
        Instant until = Collections.min(List.of(asked, clock.instant().plus(LONGEST_REST)));
        restsUntil.accumulateAndGet(until, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private Optional<Instant> timeIn(String retryAfter) {
        try {
            return Optional.of(
                    retryAfter.matches("\\d{1,15}")
                            ? clock.instant().plusSeconds(Long.parseLong(retryAfter))
                            : DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private HttpRequest requestFor(OutgoingEvent event) throws IOException {
        byte[] body = OutgoingEvents.structured(event);
        String id = OutgoingEvents.transportId(event);
        long timestamp = clock.instant().getEpochSecond();
        HttpRequest.Builder request = template.copy()
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .setHeader("Content-Type", OutgoingEvents.CONTENT_TYPE)
                .setHeader("webhook-id", id)
                .setHeader("webhook-timestamp", String.valueOf(timestamp));
        if (!signers.isEmpty()) {
            request.setHeader(
                    "webhook-signature",
                    signers.stream()
                            .map(signer -> signer.sign(id, timestamp, body))
                            .collect(Collectors.joining(" ")));
        }
        TraceHeaders.of(event).forEach(request::setHeader);
        return request.build();
    }

    /** A request's own timeout would end with the answer's headers, and let its body go on for ever. */
    private HttpResponse<Void> send(HttpRequest request) throws IOException, InterruptedException {
        Future<HttpResponse<Void>> answer = client.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException(authority + " did not answer within " + timeout.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw new IOException(authority + " cannot be reached: " + e.getCause(), e);
        } finally {
            answer.cancel(true);
        }
    }
}
