package dev.sluice.internal.runtime.observe;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.StoredTrace;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.StoreFormat;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One trace for each instance. No span stays open across a wait: the instance stores the context of its start, and a
 * step's span is made whole, on whichever node, when the step ends. Spans carry ids and times, and no variables.
 */
public final class Traces {
    private static final Set<Class<?>> MOMENTS = Set.of(
            StepEntry.TimerRetimed.class,
            InstanceEntry.Migrated.class,
            InstanceEntry.Paused.class,
            InstanceEntry.Resumed.class,
            StepEntry.IncidentOpened.class,
            InstanceEntry.Finished.class);
    private static final List<String> SAFE_FIELDS = List.of("from", "to", "catch", "cause", "state", "incident");
    private static final String PARENT = "traceparent";
    private static final String STATE = "tracestate";

    private static final TextMapGetter<String> STORED = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(String trace) {
            return List.of(PARENT, STATE);
        }

        @Override
        public @Nullable String get(@Nullable String trace, String key) {
            return key.equals(PARENT) ? StoredTrace.parentOf(trace) : StoredTrace.stateOf(trace);
        }
    };

    private final Tracer tracer;

    Traces(Tracer tracer) {
        this.tracer = tracer;
    }

    /** The HTTP headers that continue the current span, if there is one. */
    public static Map<String, String> currentHeaders() {
        return headersOf(Context.current());
    }

    /** The current span's context as it is stored, if there is one. */
    public static @Nullable String current() {
        Map<String, String> headers = currentHeaders();
        String parent = headers.get(PARENT);
        return parent == null ? null : StoredTrace.of(parent, headers.get(STATE));
    }

    /** Does the work as part of a stored trace, or of none. */
    public static <T> T within(@Nullable String trace, Supplier<T> work) {
        return (trace == null ? Context.root() : contextOf(trace))
                .wrapSupplier(work)
                .get();
    }

    /** Begins an instance's trace, in that of its parent instance or else the caller's. */
    @Nullable
    public String begin(String flow, String instanceId, @Nullable String parent, StoreFormat format) {
        Span span = spanOf("start " + flow, parent == null ? Context.current() : contextOf(parent), flow, instanceId)
                .startSpan();
        span.end();
        Map<String, String> headers = headersOf(Context.root().with(span));
        String traceParent = headers.get(PARENT);
        return traceParent == null
                ? null
                : StoredTrace.of(traceParent, format.allows(StoreFormat.V0_2) ? headers.get(STATE) : null);
    }

    /** Runs an attempt with a span of its own as the current one, so that the handler's spans join the trace. */
    public Outcome during(Assignment work, Supplier<Outcome> attempt) {
        if (work.trace() == null) {
            return attempt.get();
        }
        Span span = spanOf("attempt " + work.step(), contextOf(work.trace()), work.flow(), work.instanceId())
                .setAttribute("sluice.attempt", work.attempt())
                .startSpan();
        try {
            Outcome outcome = Context.root().with(span).wrapSupplier(attempt).get();
            span.setStatus(outcome instanceof Outcome.Success ? StatusCode.UNSET : StatusCode.ERROR);
            return outcome;
        } finally {
            span.end();
        }
    }

    void record(InstanceRow instance, List<Recorded> events, long time) {
        String trace = InstanceBody.of(instance).trace();
        if (trace == null) {
            return;
        }
        Context parent = contextOf(trace);
        for (Recorded event : events) {
            switch (event.entry()) {
                case StepEntry.Finished end ->
                    add(instance, parent, "step " + end.step(), event, end.tookMillis(), time);
                case StepEntry.Interrupted end ->
                    add(instance, parent, "step " + end.step(), event, end.tookMillis(), time);
                default -> {
                    if (MOMENTS.contains(event.entry().getClass())) {
                        add(instance, parent, event.type(), event, null, time);
                    }
                }
            }
        }
    }

    private void add(
            InstanceRow instance, Context parent, String name, Recorded event, @Nullable Long tookMillis, long time) {
        SpanBuilder span = spanOf(name, parent, instance.flow(), instance.id())
                .setStartTimestamp(time - Objects.requireNonNullElse(tookMillis, 0L), TimeUnit.MILLISECONDS);
        Optional.ofNullable(event.entry().step()).ifPresent(step -> span.setAttribute("sluice.step", step));
        Map<String, @Nullable Object> data = StoredHistory.dataOf(event);
        SAFE_FIELDS.stream()
                .filter(data::containsKey)
                .forEach(field -> span.setAttribute("sluice." + field, String.valueOf(data.get(field))));
        span.startSpan()
                .setStatus(event.entry() instanceof StepEntry.IncidentOpened ? StatusCode.ERROR : StatusCode.UNSET)
                .end(time, TimeUnit.MILLISECONDS);
    }

    private SpanBuilder spanOf(String name, Context parent, String flow, String instanceId) {
        return tracer.spanBuilder(name)
                .setParent(parent)
                .setAttribute("sluice.flow", flow)
                .setAttribute("sluice.instance", instanceId);
    }

    public static Context contextOf(String trace) {
        return W3CTraceContextPropagator.getInstance().extract(Context.root(), trace, STORED);
    }

    private static Map<String, String> headersOf(Context context) {
        Map<String, String> headers = new HashMap<>();
        W3CTraceContextPropagator.getInstance()
                .inject(context, headers, (carrier, key, value) -> headers.put(key, value));
        return headers;
    }
}
