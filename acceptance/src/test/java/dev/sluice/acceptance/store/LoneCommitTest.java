package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.pending;

import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;

class LoneCommitTest extends GuessedCommitTest {
    @Override
    TaskRow next() {
        return pending("t1~2", 1);
    }

    @Override
    List<UnitOfWork> company() {
        return List.of();
    }
}
