package dev.sluice.internal.store.query;

import java.util.List;

/** Answers several reads by one query, where a store has one for them. */
public interface Shortcuts {
    Shortcuts NONE = (reads, learner) -> {};

    /** Takes the answer to a read. */
    interface Learner {
        <T> void learn(Read<T> read, T answer);
    }

    /**
     * Answers any of the reads, and may answer others that mostly follow. All answers are of one moment, so they serve
     * for any order. The rest are left to be read one by one, and with them every read that must come later.
     */
    void answer(List<Read<?>> reads, Learner learner);
}
