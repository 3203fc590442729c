package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.pending;

import dev.sluice.internal.store.task.TaskRow;

/** The task's guard is then checked apart from the write. */
class GroupWithoutSuccessorTest extends GroupCommitTest {
    @Override
    TaskRow next() {
        return pending("t2", 1);
    }
}
