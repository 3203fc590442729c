package dev.sluice.acceptance.simulation;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskUpdate;
import java.util.stream.Stream;

/** What a chore does to an instance is committed only by the node that holds the chore, and ends it or moves it on. */
final class ChoreCheck {
    private ChoreCheck() {}

    /** To be asked before the commit, and held against it only if it is made. */
    static boolean holdsItsChores(World world, String node, Changes changes) {
        long owed = changes.rows().outbox().stream()
                .filter(row -> isOfAChore(row.body()))
                .count();
        return owed == 0
                || Stream.concat(
                                        changes.rows().deletedTasks().stream(),
                                        changes.rows().updatedTasks().stream().map(TaskUpdate::id))
                                .flatMap(id -> world.store.findTask(id).stream())
                                .filter(task -> task.kind() == TaskKind.CHORE
                                        && node.equals(task.state().owner()))
                                .count()
                        >= owed;
    }

    static boolean isOfAChore(String history) {
        return history != null && (history.contains("\"input.proceeded\"") || history.contains("\"input.offered\""));
    }
}
