package dev.sluice;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code external} steps that wait for workers and people. Once a wait has ended, its task is not found. */
public interface Tasks {
    /** Leases due tasks to a worker, oldest first and taking turns between flows. */
    List<FetchedTask> fetch(Fetch request);

    /** Completes a worker's task. Repeating the completion that ended it changes nothing and is no error. */
    void complete(String id, String token, Map<String, ? extends @Nullable Object> variables);

    /**
     * Completes a person's task. Repeating it with the same variables is no error. If the task is guarded, that is refused as
     * {@code ALREADY_CLAIMED} once another has claimed or completed it.
     *
     * @throws InvalidAnswerException if the variables do not fit its form
     */
    void complete(String id, Map<String, ? extends @Nullable Object> variables);

    /** Records a failed attempt, which the step's {@code retry} deals with. A person's task needs no token. */
    void fail(String id, @Nullable String token, String message);

    /** Raises a business error, which the step's catches deal with. A person's task needs no token. */
    void fail(String id, @Nullable String token, BusinessError error);

    /** Makes the lease last for {@code lease} from now. */
    void extend(String id, String token, Duration lease);

    /**
     * Extends leases, records answers and then fetches, in one call. The answers share commits, but each stands or falls
     * alone, as its receipt says. If this throws, no answer has been recorded.
     */
    default Exchange.Result exchange(Exchange request) {
        throw new UnsupportedOperationException("Only a node hands out tasks");
    }

    /** Assigns a person's task, unless someone else has it. */
    ExternalTask claim(String id, String assignee);

    ExternalTask unclaim(String id);

    /** Refused as {@code STALE} if anyone but {@code assignee} has it. */
    default ExternalTask unclaim(String id, String assignee) {
        throw new UnsupportedOperationException("Unclaiming with a precondition");
    }

    /** Gives a person's task to someone, whoever has it. An {@link Actor} must be an operator. */
    default ExternalTask reassign(String id, String assignee) {
        throw new UnsupportedOperationException("Reassigning");
    }

    ExternalTask get(String id);

    /**
     * Those that the caller may see. Tasks with a due time come first, by that, and then the others, oldest first. With a
     * condition on the instance, all come oldest first.
     */
    TaskQuery query();
}
