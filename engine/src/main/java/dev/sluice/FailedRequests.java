package dev.sluice;

import org.jspecify.annotations.Nullable;

/** The requests of {@linkplain InTransaction committed transactions} that could no longer be carried out. */
public interface FailedRequests {
    /** Oldest first. */
    Page<FailedRequest> list(int limit, @Nullable String cursor);

    /** Carries it out now. If it is refused again, that is thrown, and it is kept. */
    void retry(String id);

    /** Gives it up for good. */
    void discard(String id);
}
