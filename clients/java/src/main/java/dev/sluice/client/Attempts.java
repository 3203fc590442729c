package dev.sluice.client;

import dev.sluice.BusinessError;
import dev.sluice.internal.runtime.observe.Traces;
import dev.sluice.internal.state.StoredTrace;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs handlers, each within a span of its instance's trace. */
final class Attempts {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Map<String, TaskHandler> handlers;
    private final Tracer tracer;

    Attempts(Map<String, TaskHandler> handlers, OpenTelemetry telemetry) {
        this.handlers = Map.copyOf(handlers);
        this.tracer = telemetry.getTracer("dev.sluice.client");
    }

    Answer run(Task task) {
        String parent = task.fetched.traceParent();
        Span span = tracer.spanBuilder("attempt " + task.step())
                .setParent(
                        parent == null
                                ? Context.root()
                                : Traces.contextOf(StoredTrace.of(parent, task.fetched.traceState())))
                .setSpanKind(SpanKind.CONSUMER)
                .setAttribute("sluice.flow", task.flow())
                .setAttribute("sluice.instance", task.instanceId())
                .setAttribute("sluice.attempt", task.attempt())
                .startSpan();
        try (Scope current = span.makeCurrent()) {
            return Answer.completed(
                    task, Objects.requireNonNull(handlers.get(task.topic())).handle(task));
        } catch (BusinessError e) {
            span.setStatus(StatusCode.ERROR);
            return Answer.raised(task, e);
        } catch (Throwable e) {
            span.setStatus(StatusCode.ERROR);
            LOG.warn("Attempt {} of task {} on the topic {} failed", task.attempt(), task.id(), task.topic(), e);
            return Answer.failed(task, e.toString());
        } finally {
            span.end();
            task.finish();
        }
    }
}
