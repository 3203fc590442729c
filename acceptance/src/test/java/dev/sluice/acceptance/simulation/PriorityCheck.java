package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.PRIORITY;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A claim passes over no task of a higher priority that was due when its taker began to look, and has waited ever since. */
final class PriorityCheck {
    private record Seen(TaskRow task, long generation, int claims) {}

    private final World world;

    /** Each activity has a thread of its own. */
    private final Map<Thread, List<Seen>> seenBy = new HashMap<>();

    private final Map<String, Integer> claims = new HashMap<>();

    PriorityCheck(World world) {
        this.world = world;
    }

    /** None is below zero, so whatever goes before another has a priority. */
    static void addField(ObjectNode flow, Dice dice) {
        if (dice.chance(0.5)) {
            flow.put(
                    "priority",
                    dice.oneOf("= if urgent = true then 10 else 0", "= if urgent = true then 5 else null", "= n"));
        }
    }

    void beginsToLook(TaskTable table) {
        seenBy.put(
                Thread.currentThread(),
                world.store.findQueueHeads(table).stream()
                        .filter(head -> QueueName.parse(head.queue()).priority() > 0)
                        .flatMap(head -> world.store.findDueTasks(table, head.queue(), world.now(), 100).stream())
                        .map(this::asItIs)
                        .toList());
    }

    void asks(UnitOfWork unit) {
        unit.rows().updatedTasks().stream()
                .filter(update -> update.state() != null && update.state().status() == TaskStatus.LOCKED)
                .forEach(update ->
                        world.check(() -> requireNonePassedOver(update.content().queue())));
    }

    void claims(TaskRow task) {
        leased(task);
        requireNonePassedOver(task.content().queue());
    }

    void leased(TaskRow task) {
        claims.merge(task.id(), 1, Integer::sum);
        QueueName queue = QueueName.parse(task.content().queue());
        boolean overtakes = queue.priority() > 0
                && world.store.findQueueHeads(queue.table()).stream()
                        .anyMatch(
                                head -> head.dueAt() <= world.now() && outranks(queue, QueueName.parse(head.queue())));
        world.totals.add("claims that went before a lower priority", overtakes ? 1 : 0);
    }

    private void requireNonePassedOver(String queue) {
        for (Seen seen : seenBy.getOrDefault(Thread.currentThread(), List.of())) {
            PRIORITY.require(
                    !outranks(QueueName.parse(seen.task.content().queue()), QueueName.parse(queue))
                            || !world.store
                                    .findTask(seen.task.id())
                                    .map(this::asItIs)
                                    .equals(Optional.of(seen)),
                    "a task of %s is claimed while %s waits",
                    queue,
                    seen.task);
        }
    }

    private static boolean outranks(QueueName one, QueueName other) {
        return one.priority() > other.priority()
                && !other.alwaysHasItsTurn()
                && one.under(one.throttle(), other.priority()).equals(other);
    }

    private Seen asItIs(TaskRow task) {
        return new Seen(
                task,
                world.store.findDocument(Names.flow(task.flow())).orElseThrow().revision(),
                claims.getOrDefault(task.id(), 0));
    }
}
