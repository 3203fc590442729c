package dev.sluice.client;

import dev.sluice.FetchedTask;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One attempt at an {@code external} step. */
public final class Task {
    final FetchedTask fetched;

    private final Leases leases;
    /** True if it is cancelled while its handler runs, and false if the handler ends first. */
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

    Task(FetchedTask fetched, Leases leases) {
        this.fetched = fetched;
        this.leases = leases;
    }

    public String id() {
        return fetched.id();
    }

    public String topic() {
        return fetched.topic();
    }

    public String instanceId() {
        return fetched.instanceId();
    }

    public String flow() {
        return fetched.flow();
    }

    public String step() {
        return fetched.step();
    }

    public @Nullable String businessKey() {
        return fetched.businessKey();
    }

    /** From 1. */
    public int attempt() {
        return fetched.attempt();
    }

    /** The same for every attempt of this visit of the step. Pass it on to what the handler calls. */
    public String idempotencyKey() {
        return fetched.idempotencyKey();
    }

    /** The step's {@code input}, as a type such as Map or a record. */
    public <T> @Nullable T input(Class<T> type) {
        return Wire.MAPPER.convertValue(fetched.input(), type);
    }

    /** Null if the variable is null or missing. */
    public <T> @Nullable T variable(String name, Class<T> type) {
        return Wire.MAPPER.convertValue(fetched.variables().get(name), type);
    }

    public Map<String, @Nullable Object> variables() {
        return fetched.variables();
    }

    /**
     * Whether the step has gone on without this attempt. Each call asks the server, so ask just before what cannot be taken
     * back. A handler that gives up should throw: to return says that the work is done.
     */
    public boolean isCancelled() {
        if (!cancelled.isDone()) {
            leases.renew(List.of(this));
        }
        return cancelled.getNow(false);
    }

    /** Runs {@code action}, on another thread, if the worker learns while the handler runs that the task is cancelled. */
    public void onCancel(Runnable action) {
        var unused = cancelled.thenAccept(isCancelled -> {
            if (isCancelled) {
                Thread.ofPlatform().daemon().start(action);
            }
        });
    }

    void cancel() {
        cancelled.complete(true);
    }

    void finish() {
        cancelled.complete(false);
    }
}
