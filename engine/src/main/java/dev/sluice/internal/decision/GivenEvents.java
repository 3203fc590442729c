package dev.sluice.internal.decision;

import java.util.HashMap;
import java.util.Map;

/** The kept events that a preview has given to instances so far. It commits nothing, so the store still has them. */
public final class GivenEvents {
    /** Neighbours in a mailbox. A scan leaps over them, or every instance would read all that went to the others. */
    private static final class Run {
        String last;

        Run(String last) {
            this.last = last;
        }
    }

    private final Map<String, Run> runById = new HashMap<>();

    /** {@code previousId} is what stands before the event in its mailbox. */
    public void add(String id, String previousId) {
        Run before = runById.get(previousId);
        Run run = before != null && before.last.equals(previousId) ? before : new Run(id);
        run.last = id;
        runById.put(id, run);
    }

    public boolean contains(String id) {
        return runById.containsKey(id);
    }

    /** The last of the given events that follow on from this one, or else the id itself. */
    public String endOfRun(String id) {
        Run run = runById.get(id);
        return run == null ? id : run.last;
    }
}
