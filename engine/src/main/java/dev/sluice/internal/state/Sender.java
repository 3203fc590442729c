package dev.sluice.internal.state;

import dev.sluice.Grant;
import dev.sluice.internal.flow.Reach;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who sends an event, as a {@link Grant} would name it, and the flows that it can reach. */
public record Sender(Grant.Kind kind, String name, @Nullable List<String> flows) {
    /** Stands for a caller that has given no name. */
    public static final String NAMELESS = "(application)";

    public Reach reach() {
        return new Reach(flows);
    }
}
