package dev.sluice.client;

import io.opentelemetry.api.OpenTelemetry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Does the {@code external} steps of some topics. It renews its leases, outlasts a server that is away, and keeps Java
 * running until it is closed.
 */
public final class Worker implements AutoCloseable {
    private final Shift shift;
    private final Thread thread;

    private Worker(Shift shift) {
        this.shift = shift;
        this.thread = Thread.ofPlatform().daemon(false).name("sluice-worker").start(shift::run);
    }

    /**
     * Waits until it has ended.
     *
     * @throws RequestException if it ended because the server refused it, as for its token
     */
    public void join() throws InterruptedException {
        thread.join();
        RuntimeException failure = shift.failure();
        if (failure != null) {
            throw failure;
        }
    }

    /** Asks for no more tasks, and waits until those that it has are answered, or its {@code grace} has passed. */
    @Override
    public void close() {
        shift.stop();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A worker's handlers and settings. */
    public static final class Builder {
        private final Connection connection;
        private final Map<String, TaskHandler> handlers = new LinkedHashMap<>();
        private String name = ManagementFactory.getRuntimeMXBean().getName();
        private int concurrency = 16;
        private Duration lease = Duration.ofSeconds(30);
        private Duration grace = Duration.ofSeconds(30);
        private OpenTelemetry telemetry = OpenTelemetry.noop();

        Builder(Connection connection) {
            this.connection = connection;
        }

        public Builder handler(String topic, TaskHandler handler) {
            if (handlers.putIfAbsent(topic, handler) != null) {
                throw new IllegalArgumentException("The topic " + topic + " has a handler already");
            }
            return this;
        }

        /** What history and the console call it; by default its process and host. */
        public Builder name(String name) {
            this.name = name;
            return this;
        }

        /** How many tasks it has at once, from 1 to 1,000; 16 by default. */
        public Builder concurrency(int concurrency) {
            if (concurrency < 1 || concurrency > 1_000) {
                throw new IllegalArgumentException("The concurrency must be from 1 to 1000, but is " + concurrency);
            }
            this.concurrency = concurrency;
            return this;
        }

        /** How long its tasks stay with it if it dies; at least a second, and 30 by default. Handlers may take longer. */
        public Builder lease(Duration lease) {
            if (lease.toSeconds() < 1) {
                throw new IllegalArgumentException("The lease must be at least a second, but is " + lease);
            }
            this.lease = lease;
            return this;
        }

        /** How long closing waits for handlers and their answers; 30 seconds by default. */
        public Builder grace(Duration grace) {
            this.grace = grace;
            return this;
        }

        /** Gives each attempt a span in its instance's trace. */
        public Builder openTelemetry(OpenTelemetry telemetry) {
            this.telemetry = telemetry;
            return this;
        }

        public Worker start() {
            if (handlers.isEmpty()) {
                throw new IllegalStateException("A worker needs a handler");
            }
            Shift.Settings settings =
                    new Shift.Settings(name, List.copyOf(handlers.keySet()), concurrency, lease, grace);
            return new Worker(new Shift(connection, settings, new Attempts(handlers, telemetry)));
        }

        /** Starts it and waits. On SIGTERM or Ctrl-C it is closed before Java ends. */
        public void run() throws InterruptedException {
            try (Worker worker = start()) {
                Runtime.getRuntime().addShutdownHook(new Thread(worker::close));
                worker.join();
            }
        }
    }
}
