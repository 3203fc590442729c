package dev.sluice.internal.runtime.handler;

import dev.sluice.BusinessError;
import dev.sluice.Handler;
import dev.sluice.HistoryLevel;
import dev.sluice.Limits;
import dev.sluice.TaskContext;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.http.AllowList;
import dev.sluice.internal.http.HttpCaller;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.runtime.observe.Telemetry;
import dev.sluice.internal.runtime.observe.Traces;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.runtime.throttle.Permits;
import dev.sluice.internal.store.task.Lease;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.event.Level;

/** Runs handlers, and turns whatever they do into an outcome. */
public final class Handlers {

    private static final Logger LOGGER = LoggerFactory.getLogger(Handlers.class);
    private static final Logger FLOW_LOG = LoggerFactory.getLogger("dev.sluice.log");

    /** A time limit goes by the engine's clock, which a test may move, so it is looked at this often. */
    private static final long CLOCK_CHECK_MILLIS = 100;

    private final NodeBase node;
    private final Telemetry telemetry;
    private final Cancellations cancellations;
    private final Permits permits;
    private final Bounds bounds;
    private final Bounds unkept;
    private final HttpCaller http;

    public Handlers(NodeBase node, Telemetry telemetry, Cancellations cancellations, Permits permits) {
        this.node = node;
        this.telemetry = telemetry;
        this.cancellations = cancellations;
        this.permits = permits;
        this.bounds = new Bounds(node.settings.limits);
        this.unkept = new Bounds(node.settings.limits.with(Limits.Name.VARIABLE_BYTES, Input.MOST_UNKEPT_BYTES));
        this.http = new HttpCaller(
                new AllowList(node.settings.allowedHosts),
                node.settings.secrets,
                System.getenv(),
                node.settings.limits,
                node::now);
    }

    /** {@code lease} is null for an inline step. {@code room} comes to cover the outcome. */
    Outcome run(Assignment assignment, @Nullable Lease lease, StepWrites writes, Room.Hold room) {
        RunningAttempt running = new RunningAttempt(node, cancellations, assignment, lease, writes);
        Outcome outcome = running.limitMillis == null ? attempt(running, room) : attemptWithinLimit(running, room);
        // A handler may leave its thread interrupted, which must not keep its outcome from being recorded.
        Thread.interrupted();
        return outcome;
    }

    public void close() {
        http.close();
    }

    private Outcome attemptWithinLimit(RunningAttempt running, Room.Hold room) {
        CompletableFuture<Outcome> first = new CompletableFuture<>();
        Optional.ofNullable(running.lease).ifPresent(permits::share);
        Thread thread = Thread.ofVirtual().name("sluice-handler").start(() -> {
            Outcome outcome = attempt(running, room);
            Thread.interrupted();
            Optional.ofNullable(running.lease).ifPresent(permits::release);
            // A failure is most likely the interrupt's doing, and history has one already.
            // Nor is there anything to tell of one whose transaction is rolled back.
            if (!first.complete(outcome) && !(outcome instanceof Outcome.Failure) && !running.writes.wasAskedFor()) {
                // This thread may yet be interrupted. The test kit takes its end to mean that all is recorded.
                CompletableFuture.runAsync(
                                () -> cancellations.recordLate(running.assignment, outcome), node.threads::spawn)
                        .join();
            }
        });
        try {
            long left = Objects.requireNonNull(running.limitMillis);
            while (left > 0 && !thread.join(Duration.ofMillis(Math.min(left, CLOCK_CHECK_MILLIS)))) {
                left = running.millisLeft();
            }
            first.complete(new Outcome.Failure("The attempt passed its time limit of " + running.limitMillis + " ms"));
        } catch (InterruptedException e) {
            first.complete(new Outcome.Failure("The attempt was interrupted"));
        } finally {
            running.giveUp();
            thread.interrupt();
        }
        return first.resultNow();
    }

    private Outcome attempt(RunningAttempt running, Room.Hold room) {
        Assignment assignment = running.assignment;
        MDC.put("flow", assignment.flow());
        MDC.put("instance", assignment.instanceId());
        try {
            return telemetry.traces.during(assignment, () -> running.run(() -> outcomeOf(running, room)));
        } finally {
            MDC.remove("flow");
            MDC.remove("instance");
        }
    }

    private Outcome outcomeOf(RunningAttempt running, Room.Hold room) {
        Assignment assignment = running.assignment;
        HandlerContext context = new HandlerContext(running, bounds, room);
        try {
            if (assignment.channel() == null) {
                return http.call(
                        assignment,
                        Traces.currentHeaders(),
                        () -> room.cover(assignment.flow(), node.settings.limits.get(Limits.Name.HTTP_ANSWER_BYTES)));
            }
            Handler handler = node.settings.handlers.getOrDefault(assignment.channel(), Handlers::log);
            Object result = running.writes.around(() -> handler.handle(context));
            return new Outcome.Success(
                    assignment.keepsResult() ? context.resultText(result) : forHistory(result), context.changes());
        } catch (BusinessError e) {
            return new Outcome.Raised(
                    e.code(), Objects.requireNonNullElse(e.getMessage(), e.code()), context.changes());
        } catch (HandlerContext.Unstorable e) {
            return new Outcome.Fatal(String.valueOf(e.getMessage()));
        } catch (Throwable e) {
            // The message may hold users' data, so it goes to the history and, only at debug level, to the log.
            LOGGER.atLevel(running.writes.hasClashed() ? Level.DEBUG : Level.WARN)
                    .log(
                            "Attempt {} at step {} of instance {} in flow {} threw {}",
                            assignment.attempt(),
                            assignment.step(),
                            assignment.instanceId(),
                            assignment.flow(),
                            e.getClass().getName());
            LOGGER.debug("It threw", e);
            return new Outcome.Failure(e.toString());
        }
    }

    /** No step has asked for the result, so nothing that goes wrong with it is a fault. */
    private String forHistory(@Nullable Object result) {
        if (result == null || node.settings.historyLevel != HistoryLevel.FULL) {
            return "null";
        }
        try {
            // Its class may write raw text, which only reading it back holds to the limits.
            return unkept.value("result", Json.parse(unkept.value("result", result)));
        } catch (Throwable e) {
            return "null";
        }
    }

    private static @Nullable Object log(TaskContext task) {
        Object input = task.input(Object.class);
        // The flow and the instance are in the MDC.
        FLOW_LOG.info("step={}{}", task.step(), input == null ? "" : " " + Json.write(input));
        return input;
    }
}
