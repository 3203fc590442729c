package dev.sluice.internal.rehearsal;

import dev.sluice.internal.decision.Renames;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.replay.Versions;
import dev.sluice.internal.state.FlowState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What all instances of one rehearsal share. It is safe between threads.
 */
public final class Staging {
    /** A time during which the engine did no work of its own. One that is not over lasts until {@link Long#MAX_VALUE}. */
    public record Hold(long from, long until) {}

    private record Name(int version, String step) {}

    final Versions versions;
    final int version;
    final long asOf;
    final List<Hold> stops;
    private final FlowState flow;
    private final Map<Name, String> names = new ConcurrentHashMap<>();

    /**
     * Sets the stage.
     *
     * @param version the one that is rehearsed, among {@code versions}
     * @param asOf nothing later has happened yet
     * @param stops of the flow
     *
     */
    public Staging(Versions versions, int version, long asOf, List<Hold> stops, FlowState flow) {
        this.versions = versions;
        this.version = version;
        this.asOf = asOf;
        this.stops = stops;
        this.flow = flow;
    }

    /** Whether any version that has run does. */
    public boolean awaitsEvents() {
        return !flow.awaitedEvents().isEmpty();
    }

    boolean hasHadBroadcastsOf(String type) {
        return flow.broadcasts().containsKey(type);
    }

    /** The id that a step of the instance's version has in the rehearsed one, or else its own. */
    String nameOf(InstanceEdit edit, String step) {
        return names.computeIfAbsent(
                new Name(edit.version(), step),
                name -> Renames.successor(edit.facts(), edit.definition(), step, version)
                        .map(Step::id)
                        .orElse(step));
    }

    /** The version may have its trigger start elsewhere, and may have renamed a step at which an operator started it. */
    InstanceEntry.Started startOn(int otherVersion, InstanceEntry.Started real) {
        FlowDefinition flow = versions.definitions().apply(otherVersion);

        InstanceEntry.Trigger cause = real.trigger();
        InstanceEntry.Trigger trigger = cause == null
                ? null
                : new InstanceEntry.Trigger(
                        cause.event(),
                        cause.id(),
                        cause.tick(),
                        flow.triggers().stream()
                                .filter(each -> each.id().equals(cause.id()))
                                .findFirst()
                                .map(Trigger::start)
                                .orElse(null));
        String at = real.at() == null
                ? null
                : flow.successorOf(real.at()).map(Step::id).orElse(real.at());
        return new InstanceEntry.Started(
                otherVersion,
                real.businessKey(),
                real.variables(),
                trigger,
                real.parent(),
                at,
                real.since(),
                real.restartOf());
    }
}
