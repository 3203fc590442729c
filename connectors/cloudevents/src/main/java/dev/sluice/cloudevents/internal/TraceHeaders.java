package dev.sluice.cloudevents.internal;

import dev.sluice.OutgoingEvent;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The W3C trace context, whose two names are the same as headers and as extensions of a CloudEvent. */
public final class TraceHeaders {
    public static final String PARENT = "traceparent";

    private static final String STATE = "tracestate";

    private TraceHeaders() {}

    /** Gives the empty context if the headers are missing or malformed. */
    public static Context contextOf(Function<String, @Nullable String> header) {
        return W3CTraceContextPropagator.getInstance().extract(Context.root(), header, new Getter());
    }

    public static Map<String, String> of(OutgoingEvent event) {
        Map<String, String> headers = new HashMap<>();
        Optional.ofNullable(event.traceParent()).ifPresent(parent -> headers.put(PARENT, parent));
        Optional.ofNullable(event.traceState()).ifPresent(state -> headers.put(STATE, state));
        return headers;
    }

    private static final class Getter implements TextMapGetter<Function<String, @Nullable String>> {
        @Override
        public Iterable<String> keys(Function<String, @Nullable String> header) {
            return List.of(PARENT, STATE);
        }

        @Override
        public @Nullable String get(@Nullable Function<String, @Nullable String> header, String name) {
            return header == null ? null : header.apply(name);
        }
    }
}
