package dev.sluice.internal.runtime;

import dev.sluice.BusinessError;
import dev.sluice.TaskContext;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Runs handlers, and turns whatever they do into an outcome. */
final class Handlers {
    /** The handler that every node has. */
    static final String LOG = "log";

    private static final Logger LOGGER = LoggerFactory.getLogger(Handlers.class);
    private static final Logger FLOW_LOG = LoggerFactory.getLogger("dev.sluice.log");
    private static final long HTTP_TIME_LIMIT_MILLIS = 30_000;

    /** A time limit goes by the engine's clock, which a test may move, so it is looked at this often. */
    private static final long CLOCK_CHECK_MILLIS = 100;

    private final Node node;
    private final Bounds bounds;
    private final HttpCaller http;

    Handlers(Node node) {
        this.node = node;
        this.bounds = new Bounds(node.settings.limits);
        this.http = new HttpCaller(node.settings.allowedHosts, node.settings.secrets, node.settings.limits);
    }

    Outcome run(Assignment assignment) {
        Long limit = assignment.timeLimitMillis() == null && assignment.channel() == null
                ? Long.valueOf(HTTP_TIME_LIMIT_MILLIS)
                : assignment.timeLimitMillis();
        Outcome outcome = limit == null ? attempt(assignment) : attemptWithin(limit, assignment);
        // A handler may leave its thread interrupted, which must not keep its outcome from being recorded.
        Thread.interrupted();
        return outcome;
    }

    void close() {
        http.close();
    }

    private Outcome attemptWithin(long limitMillis, Assignment assignment) {
        LongSupplier clock = node.settings.timeLimitsGoByRealTime ? System::currentTimeMillis : node::now;
        long deadline = clock.getAsLong() + limitMillis;
        FutureTask<Outcome> attempt = new FutureTask<>(() -> attempt(assignment));
        Thread thread = Thread.ofVirtual().name("sluice-handler").start(attempt);
        try {
            for (long left = limitMillis; left > 0; left = deadline - clock.getAsLong()) {
                if (thread.join(Duration.ofMillis(Math.min(left, CLOCK_CHECK_MILLIS)))) {
                    return attempt.resultNow();
                }
            }
            return new Outcome.Failure("The attempt passed its time limit of " + limitMillis + " ms");
        } catch (InterruptedException e) {
            return new Outcome.Failure("The attempt was interrupted");
        } finally {
            thread.interrupt();
        }
    }

    private Outcome attempt(Assignment assignment) {
        MDC.put("flow", assignment.flow());
        MDC.put("instance", assignment.instanceId());
        try {
            return node.telemetry.traces.during(assignment, () -> outcomeOf(assignment));
        } finally {
            MDC.remove("flow");
            MDC.remove("instance");
        }
    }

    private Outcome outcomeOf(Assignment assignment) {
        HandlerContext context = new HandlerContext(assignment, bounds);
        try {
            if (assignment.channel() == null) {
                return http.call(assignment);
            }
            Object result = node.settings
                    .handlers
                    .getOrDefault(assignment.channel(), Handlers::log)
                    .handle(context);
            return new Outcome.Success(
                    assignment.keepsResult() ? context.resultText(result) : "null", context.changes());
        } catch (BusinessError e) {
            return new Outcome.Raised(
                    e.code(), Objects.requireNonNullElse(e.getMessage(), e.code()), context.changes());
        } catch (HandlerContext.Unstorable e) {
            return new Outcome.Fatal(String.valueOf(e.getMessage()));
        } catch (Throwable e) {
            // The message may hold users' data, so it goes to the history and, only at debug level, to the log.
            LOGGER.warn(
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

    private static @Nullable Object log(TaskContext task) {
        Object input = task.input(Object.class);
        // The flow and the instance are in the MDC.
        FLOW_LOG.info("step={}{}", task.step(), input == null ? "" : " " + Json.write(input));
        return input;
    }
}
