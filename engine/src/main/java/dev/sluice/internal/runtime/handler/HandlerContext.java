package dev.sluice.internal.runtime.handler;

import dev.sluice.SluiceException;
import dev.sluice.TaskContext;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.StoredRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A handler's view of its instance. It parses only what is asked for, and records what is set and unset. */
final class HandlerContext implements TaskContext, TransactionListeners {
    /** A value that no further attempt could store either. */
    static final class Unstorable extends SluiceException {
        private static final long serialVersionUID = 1;

        Unstorable(SluiceException refusal) {
            super(refusal.code(), String.valueOf(refusal.getMessage()));
        }
    }

    final RunningAttempt attempt;

    private final Assignment assignment;
    private final Bounds bounds;
    private final Room.Hold room;
    private final Map<String, String> set = new HashMap<>();
    private final Set<String> unset = new HashSet<>();

    HandlerContext(RunningAttempt attempt, Bounds bounds, Room.Hold room) {
        this.room = room;
        this.attempt = attempt;
        this.assignment = attempt.assignment;
        this.bounds = bounds;
    }

    @Override
    public String instanceId() {
        return assignment.instanceId();
    }

    @Override
    public String flow() {
        return assignment.flow();
    }

    @Override
    public String step() {
        return assignment.step();
    }

    @Override
    public @Nullable String businessKey() {
        return assignment.businessKey();
    }

    @Override
    public int attempt() {
        return assignment.attempt();
    }

    @Override
    public String idempotencyKey() {
        return assignment.idempotencyKey();
    }

    @Override
    public boolean isCancelled() {
        return attempt.isCancelled();
    }

    @Override
    public void interruptWhenCancelled() {
        attempt.interruptWhenCancelled();
    }

    @Override
    public <T extends AutoCloseable> T transaction(Class<T> type) {
        return attempt.writes.open(type);
    }

    @Override
    public void afterTransaction(Consumer<Ending> listener) {
        attempt.writes.listen(listener);
    }

    @Override
    public <T> @Nullable T input(Class<T> type) {
        return assignment.input() == null ? null : Json.read(assignment.input(), type);
    }

    @Override
    public synchronized <T> @Nullable T variable(String name, Class<T> type) {
        String text = unset.contains(name)
                ? null
                : set.getOrDefault(name, assignment.variables().get(name));
        return text == null ? null : Json.read(text, type);
    }

    @Override
    public Map<String, @Nullable Object> variables() {
        return Json.parseValues(changes().applyTo(assignment.variables()));
    }

    @Override
    public void set(String name, @Nullable Object value) {
        String json = covered(() -> bounds.variable(name, value));
        synchronized (this) {
            set.put(name, json);
            unset.remove(name);
        }
    }

    @Override
    public synchronized void unset(String name) {
        unset.add(storable(() -> bounds.name("variable name", name)));
        set.remove(name);
    }

    String resultText(@Nullable Object result) {
        return covered(() -> bounds.value("handler's result", result));
    }

    synchronized VariableDelta changes() {
        return new VariableDelta(Map.copyOf(set), Set.copyOf(unset));
    }

    private static String storable(Supplier<String> check) {
        try {
            return check.get();
        } catch (SluiceException e) {
            throw new Unstorable(e);
        }
    }

    /** Writes a value as text once there is room for it, besides what is set. */
    private String covered(Supplier<String> write) {
        return room.fit(assignment.flow(), () -> storable(write), json -> json.length() + bytesSet());
    }

    private synchronized long bytesSet() {
        return StoredRow.bytesOf(set);
    }
}
