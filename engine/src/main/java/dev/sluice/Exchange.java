package dev.sluice;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a worker has to say and to ask at one moment. Each method gives a changed copy. */
public final class Exchange {
    /** The right to answer a task: its {@code id} and {@code token}. */
    public record Lease(String id, String token) {}

    /**
     * What became of one answer or lease.
     *
     * @param failure what the call for this task alone would have thrown; null if it went well
     */
    public record Receipt(String id, @Nullable RuntimeException failure) {}

    /** A receipt for each answer and for each lease, in their order, and the tasks that were fetched. */
    public record Result(List<Receipt> answers, List<Receipt> leases, List<FetchedTask> tasks) {}

    private final List<TaskAnswer> answers;
    private final List<Lease> leases;
    private final Duration extension;
    private final @Nullable Fetch fetch;

    private Exchange(List<TaskAnswer> answers, List<Lease> leases, Duration extension, @Nullable Fetch fetch) {
        this.answers = answers;
        this.leases = leases;
        this.extension = extension;
        this.fetch = fetch;
    }

    /** Gives up to 1,000 answers, or none. */
    public static Exchange of(List<? extends TaskAnswer> answers) {
        return new Exchange(List.copyOf(answers), List.of(), Duration.ZERO, null);
    }

    public List<TaskAnswer> answers() {
        return answers;
    }

    /** Also makes up to 1,000 leases last for {@code extension} from now. */
    public Exchange extend(List<Lease> leases, Duration extension) {
        return new Exchange(answers, List.copyOf(leases), extension, fetch);
    }

    public List<Lease> leases() {
        return leases;
    }

    public Duration extension() {
        return extension;
    }

    /** Also fetches, once the answers are recorded. That cannot wait for tasks, as the receipts would wait too. */
    public Exchange thenFetch(Fetch fetch) {
        return new Exchange(answers, leases, extension, fetch);
    }

    public @Nullable Fetch fetch() {
        return fetch;
    }
}
