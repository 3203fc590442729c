package dev.sluice.internal.decision;

import dev.sluice.internal.store.query.Read;
import java.util.List;

/** Ends a decision that lacks a fact. It is no failure, so it has no stack trace. */
public final class Missing extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What is lacking. */
    public sealed interface Need {}

    /** Rows of the store. */
    public record Reads(List<Read<?>> reads) implements Need {}

    /** A flow's state, which may come from a cache since its generation is guarded. */
    public record FlowByKey(String key) implements Need {}

    /** A published version. */
    public record Definition(String flow, int version) implements Need {}

    /** The outcome of an inline task's handler. */
    public record InlineRun(Assignment assignment) implements Need {}

    /** The trace of an instance that is being started. */
    public record Trace(StartRequest start) implements Need {}

    private final transient Need need;

    Missing(Need need) {
        super(null, null, false, false);
        this.need = need;
    }

    public Need need() {
        return need;
    }
}
