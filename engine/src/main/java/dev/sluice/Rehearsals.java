package dev.sluice;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a version of a flow would have done to instances that have already run. A rehearsal calls no handler, host or
 * sink, and changes no instance. It goes on in the background on any node, and is kept for a day.
 *
 * {@snippet :
 * Rehearsal result = sluice.flows().rehearsals().run(FlowFile.of(Path.of("five-days.yaml")));
 * System.out.println(result.summary());
 * }
 */
public interface Rehearsals {

    /**
     * Begins to rehearse the file on the flow's instances.
     *
     * @param among conditions on them, from {@link Instances#query}, or null for all. It is narrowed to the flow.
     * @param limit how many of the latest to take, at most 20,000
     */
    Rehearsal start(String flow, FlowFile file, @Nullable InstanceQuery among, int limit);

    /** The same for the flow's draft, which is refused if it has changed since that revision. */
    Rehearsal startDraft(String flow, long revision, @Nullable InstanceQuery among, int limit);

    /** Rehearses the file on the latest 1,000 instances, and waits for the result for up to ten minutes. */
    Rehearsal run(FlowFile file);

    Rehearsal get(String flow, String id);

    /** Gives it once it is done, or as it stands after that time. */
    Rehearsal await(String flow, String id, Duration atMost);

    /** Runs one instance of the flow as that rehearsal does, and gives both of its paths. */
    RehearsedInstance instance(String flow, String id, String instanceId);
}
