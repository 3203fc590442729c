package dev.sluice.webhook;

import dev.sluice.OutgoingEvent;
import dev.sluice.Sink;
import dev.sluice.cloudevents.internal.Progress;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts each event as a structured CloudEvent, with the headers of Standard Webhooks. Any answer but 2xx is a failure.
 * One instance's events go one after another, and different instances side by side.
 *
 * {@snippet :
 * Sluice.builder().sink("crm", WebhookSink.to("https://crm.example.org/hook").secret(secret).build(), "instance.finished")
 * }
 */
public final class WebhookSink implements Sink {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookSink.class);

    private final Endpoint endpoint;
    private final int concurrency;
    private final Progress progress = new Progress();

    private WebhookSink(Endpoint endpoint, int concurrency) {
        this.endpoint = endpoint;
        this.concurrency = concurrency;
    }

    /** Begins a sink for an {@code http} or {@code https} URL. No message repeats more of it than its host and port. */
    public static Builder to(String url) {
        return new Builder(url);
    }

    @Override
    public void deliver(List<OutgoingEvent> events) throws IOException, InterruptedException {
        Queue<List<OutgoingEvent>> runs = new ConcurrentLinkedQueue<>(progress.remainingRuns(events));
        Queue<IOException> failures = new ConcurrentLinkedQueue<>();
        Callable<Boolean> sender = () -> {
            sendRuns(runs, failures);
            return true;
        };
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Boolean> sent :
                    threads.invokeAll(Collections.nCopies(Math.min(concurrency, runs.size()), sender))) {
                sent.get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("An event could not be made into a request", e.getCause());
        }
        if (!failures.isEmpty()) {
            throw failures.remove();
        }
        progress.finished(events);
    }

    @Override
    public void close() {
        endpoint.close();
    }

    private void sendRuns(Queue<List<OutgoingEvent>> runs, Queue<IOException> failures) throws InterruptedException {
        for (List<OutgoingEvent> run = runs.poll(); run != null; run = runs.poll()) {
            try {
                for (OutgoingEvent event : run) {
                    endpoint.post(event);
                    progress.passedOn(event);
                }
            } catch (Endpoint.Refusal ofThisEvent) {
                failures.add(ofThisEvent);
            } catch (IOException ofTheEndpoint) {
                failures.add(ofTheEndpoint);
                runs.clear();
            }
        }
    }

    /** Each method throws {@link IllegalArgumentException} for a value that cannot be used. */
    public static final class Builder {
        private final HttpRequest.Builder request;
        private final List<Signer> signers = new ArrayList<>();
        private Duration timeout = Duration.ofSeconds(15);
        private int concurrency = 16;

        private Builder(String url) {
            try {
                URI uri = new URI(url);
                request = HttpRequest.newBuilder(uri);
                if (uri.getRawUserInfo() != null || uri.getPort() > 0xFFFF) {
                    throw badUrl();
                }
            } catch (URISyntaxException | IllegalArgumentException repeatsTheUrl) {
                throw badUrl();
            }
        }

        /**
         * Has requests signed. After {@code whsec_} comes the key in Base64; any other text is itself the key, in UTF-8.
         * While one secret replaces another, give both: each request then has both signatures.
         */
        public Builder secret(String secret) {
            signers.add(new Signer(secret));
            if (!Signer.isStandard(secret)) {
                LOG.warn(
                        "A secret of the webhook to {} does not begin with whsec_, so its text is itself the key. "
                                + "To verify with a library of Standard Webhooks, give that whsec_ and the Base64 of the text",
                        request.build().uri().getAuthority());
            }
            return this;
        }

        /** Adds a header, such as {@code Authorization}, to every request. */
        public Builder header(String name, String value) {
            try {
                request.setHeader(name, value);
            } catch (IllegalArgumentException repeatsTheValue) {
                throw new IllegalArgumentException(
                        "The header " + name + " cannot be set, or its value has characters that a header cannot hold");
            }
            return this;
        }

        /** Sets how long one request may take, from connecting to the end of the answer; 15 seconds by default. */
        public Builder timeout(Duration timeout) {
            if (timeout.toMillis() < 1) {
                throw new IllegalArgumentException("The timeout must be at least 1 ms, but is " + timeout);
            }
            this.timeout = timeout;
            return this;
        }

        /** Sets how many requests a node may have under way; 16 by default. */
        public Builder concurrency(int requests) {
            if (requests < 1) {
                throw new IllegalArgumentException("Concurrency must be at least 1, but is " + requests);
            }
            concurrency = requests;
            return this;
        }

        public WebhookSink build() {
            return build(InstantSource.system());
        }

        WebhookSink build(InstantSource clock) {
            return new WebhookSink(new Endpoint(request.copy(), List.copyOf(signers), timeout, clock), concurrency);
        }

        private static IllegalArgumentException badUrl() {
            return new IllegalArgumentException("A webhook's URL must be like https://host/path, percent-encoded. "
                    + "A user and password go in an Authorization header");
        }
    }
}
