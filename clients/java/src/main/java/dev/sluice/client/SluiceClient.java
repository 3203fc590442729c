package dev.sluice.client;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A Sluice server. Any number of threads may share it. A start or an event without an id is given one, and is sent again
 * while the server is away, so it takes effect once. What is refused, or not answered in time, throws a
 * {@link RequestException}.
 */
public final class SluiceClient implements AutoCloseable {
    private final Connection connection;

    private SluiceClient(Connection connection) {
        this.connection = connection;
    }

    /** Its defaults come from {@code SLUICE_URL}, {@code SLUICE_TOKEN} and {@code SLUICE_CA}. */
    public static Builder builder() {
        return new Builder();
    }

    /** Starts an instance or, if the flow has used the request's id, gives that one. */
    public Instance start(NewInstance request) {
        return persist(
                List.of("flows", request.flow(), "instances"),
                new Wire.Start(idOr(request.id()), request.businessKey(), request.variables()),
                Instance.class);
    }

    /** Needs the role {@code viewer}. */
    public Instance instance(String id) {
        return persist(List.of("instances", id), null, Instance.class);
    }

    /** Offers the event to every flow. */
    public Events.Receipt send(Event event) {
        return persist(List.of("events"), bodyOf(event), Events.Receipt.class);
    }

    public Events.Receipt sendTo(String instanceId, Event event) {
        return persist(List.of("instances", instanceId, "events"), bodyOf(event), Events.Receipt.class);
    }

    public Worker.Builder worker() {
        return new Worker.Builder(connection);
    }

    /** Close its workers first. */
    @Override
    public void close() {
        connection.close();
    }

    private <T> T persist(List<String> path, @Nullable Object body, Class<T> answerType) {
        long began = System.nanoTime();
        Backoff backoff = new Backoff();
        while (true) {
            try {
                return connection.request(path, body, answerType, connection.timeout);
            } catch (RequestException e) {
                if (!e.mayPass() || System.nanoTime() - began >= connection.timeout.toNanos()) {
                    throw e;
                }
                try {
                    backoff.pause();
                } catch (InterruptedException interrupted) {
                    Thread.currentThread().interrupt();
                    throw e;
                }
            }
        }
    }

    /** Only a CloudEvent has a source. */
    private static Object bodyOf(Event event) {
        String id = idOr(event.id());
        String ttl = Wire.duration(event.timeToLive());
        Boolean broadcast = event.isBroadcast() ? true : null;
        return event.source().isEmpty()
                ? new Wire.Send(event.type(), event.key(), event.data(), id, ttl, broadcast)
                : new Wire.SendFromSource(
                        "1.0", event.source(), event.type(), event.key(), event.data(), id, ttl, broadcast);
    }

    private static String idOr(@Nullable String given) {
        return Objects.requireNonNullElseGet(given, () -> UUID.randomUUID().toString());
    }

    /** Where the server is, and how to be let in. */
    public static final class Builder {
        private String url = variable("SLUICE_URL", "http://127.0.0.1:8080");
        private String token = variable("SLUICE_TOKEN", "");
        private @Nullable Path certificates;
        private Duration timeout = Duration.ofSeconds(30);

        private Builder() {
            String file = variable("SLUICE_CA", "");
            certificates = file.isEmpty() ? null : Path.of(file);
        }

        public Builder url(String url) {
            this.url = url;
            return this;
        }

        public Builder token(String token) {
            this.token = token.strip();
            return this;
        }

        /** Trusts the certificates of a PEM file in place of Java's own. */
        public Builder ca(Path certificates) {
            this.certificates = certificates;
            return this;
        }

        /** How long an answer is waited for, and for how long a start or an event is tried again; 30 seconds by default. */
        public Builder timeout(Duration timeout) {
            if (timeout.toMillis() < 1) {
                throw new IllegalArgumentException("The timeout must be at least 1 ms, but is " + timeout);
            }
            this.timeout = timeout;
            return this;
        }

        /** Makes no request yet. */
        public SluiceClient build() {
            return new SluiceClient(new Connection(url, token, certificates, timeout));
        }

        private static String variable(String name, String otherwise) {
            String value = System.getenv(name);
            return value == null || value.isBlank() ? otherwise : value.strip();
        }
    }
}
