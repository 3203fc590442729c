package dev.sluice.internal.decision;

import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.state.InstanceBody;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An instance to start.
 *
 * @param idWasChosen the id was not made up for this request, so it may be in use
 * @param variables as JSON text
 */
public record StartRequest(
        String flow,
        String id,
        boolean idWasChosen,
        @Nullable String businessKey,
        Map<String, String> variables,
        InstanceBody.@Nullable Parent parent,
        Origin origin) {
    /**
     * How an instance begins, if not as usual.
     *
     * @param at its first step
     * @param since when it counts as having come there
     * @param restartOf the instance that it takes the place of
     */
    public record Origin(
            @Nullable String at,
            @Nullable Long since,
            @Nullable String restartOf) {
        public static final Origin USUAL = new Origin(null, null, null);

        public static Origin of(InstanceEntry.Started started) {
            return new Origin(
                    started.at(),
                    started.since() == null
                            ? null
                            : Instant.parse(started.since()).toEpochMilli(),
                    started.restartOf());
        }
    }

    public StartRequest(
            String flow,
            String id,
            boolean idWasChosen,
            @Nullable String businessKey,
            Map<String, String> variables,
            InstanceBody.@Nullable Parent parent) {
        this(flow, id, idWasChosen, businessKey, variables, parent, Origin.USUAL);
    }
}
