package dev.sluice.cloudevents.internal;

import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Continues a sender's trace. */
public final class TraceParents {
    public static final String HEADER = "traceparent";

    private TraceParents() {}

    /** Gives the empty context for a header that is missing or malformed. */
    public static Context contextOf(@Nullable String traceParent) {
        return W3CTraceContextPropagator.getInstance().extract(Context.root(), traceParent, new LoneHeader());
    }

    private static final class LoneHeader implements TextMapGetter<String> {
        @Override
        public Iterable<String> keys(String value) {
            return List.of(HEADER);
        }

        @Override
        public @Nullable String get(@Nullable String value, String name) {
            return name.equals(HEADER) ? value : null;
        }
    }
}
