package dev.sluice.internal.decision;

import dev.sluice.internal.store.unit.UnitOfWork;

/** What a decision comes to. A rejection is thrown instead, as a {@code SluiceException}. */
public sealed interface Decision<T> {
    /** The answer holds once the unit is committed. */
    record Commit<T>(UnitOfWork unit, T answer) implements Decision<T> {}

    /** Something else comes first. Once it is committed, the decision is to be made again. */
    record First<T>(UnitOfWork unit) implements Decision<T> {}

    /** There is nothing to write. Having no guards, this is only as fresh as the facts were. */
    record Answer<T>(T answer) implements Decision<T> {}
}
