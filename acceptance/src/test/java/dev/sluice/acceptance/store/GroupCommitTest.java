package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.finished;
import static dev.sluice.acceptance.store.Rows.head;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.unit;

import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;

class GroupCommitTest extends GuessedCommitTest {
    @Override
    TaskRow next() {
        return pending("t1~2", 1);
    }

    @Override
    List<UnitOfWork> company() {
        return List.of(
                unit().instance(new InstanceChange.Finish(finished("j", 2)))
                        .seen(head(InstanceStatus.ACTIVE, 1))
                        .guard(new Guard.Revision(1))
                        .history("[]")
                        .build(),
                creating(instance("k")).build());
    }
}
