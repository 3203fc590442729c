package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.SharedRead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.query.Shortcuts;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a mailbox's fence together with what it protects: for a wait the inbox, and for an event the wait that it will end. */
final class MailboxShortcuts implements Shortcuts {
    /** A stripe, and the inbox or the queue of one of its mailboxes. */
    private record Place(int stripe, String name) {}

    private record Inbox(Place place, Fence fence, boolean isEmpty) {}

    /** {@code visit} is null also if it is in the other table. */
    private record Queue(
            Place place,
            Fence fence,
            @Nullable TaskRow longestWait,
            @Nullable TaskRow visit,
            @Nullable InstanceRow instance) {}

    /** What a row of the query for queues stands for. It has the columns of all, and fills those of one. */
    private enum Part {
        INSTANCE,
        WAIT,
        VISIT,
        FENCE
    }

    private static final String NO_FENCE = "0, 0, 0";
    private static final String NO_TASK = ", NULL".repeat(TaskSql.COLUMNS.size());
    private static final String NO_INSTANCE = ", NULL".repeat(InstanceSql.COLUMNS.size());

    private final Database database;
    private final Statements sql;
    private final SharedRead<Place, Inbox> inboxes = new SharedRead<>(this::inboxesAt, Inbox::place);
    private final SharedRead<Place, Queue> queues = new SharedRead<>(this::queuesAt, Queue::place);

    MailboxShortcuts(Database database, Statements sql) {
        this.database = database;
        this.sql = sql;
    }

    @Override
    public void answer(List<Read<?>> reads, Learner learner) {
        if (reads.size() != 2 || !(reads.getFirst() instanceof Read.FenceOf fence)) {
            return;
        }
        if (reads.getLast() instanceof Read.Sift kept && kept.prefix().shelf() == Shelf.INBOX) {
            String prefix = kept.prefix().id();
            Inbox inbox = inboxes.find(new Place(fence.stripe(), prefix.substring(0, prefix.length() - 1)))
                    .orElseThrow();
            learner.learn(fence, inbox.fence());
            if (inbox.isEmpty()) {
                learner.learn(kept, List.of());
            }
        } else if (reads.getLast() instanceof Read.LongestWait longest) {
            Queue queue =
                    queues.find(new Place(fence.stripe(), longest.queue())).orElseThrow();
            learner.learn(fence, queue.fence());
            learner.learn(longest, Optional.ofNullable(queue.longestWait()));
            // A visit must not be older than its instance, or the instance's revision would not vouch for it.
            if (queue.instance() != null && queue.instance().isWhole()) {
                learner.learn(new Read.LiveInstance(queue.instance().id()), Optional.of(queue.instance()));
                if (queue.visit() != null && queue.visit().isWhole()) {
                    learner.learn(new Read.Task(queue.visit().id()), Optional.of(queue.visit()));
                }
            }
        }
    }

    private List<Inbox> inboxesAt(Collection<Place> places) {
        Map<Integer, Fence> fences = new HashMap<>();
        Set<String> filled = new HashSet<>();
        forEachRow(
                sql.on(Shelf.INBOX)
                        .anyUnder(namesOf(places), NO_FENCE)
                        .add(" UNION ALL ")
                        .add(sql.fences.find("NULL, " + FenceSql.NAMES, stripesOf(places))),
                row -> {
                    String name = row.textOrNull();
                    if (name != null) {
                        filled.add(name);
                    } else {
                        add(fences, FenceSql.read(row));
                    }
                });
        return places.stream()
                .map(place -> new Inbox(place, fenceAt(place, fences), !filled.contains(place.name())))
                .toList();
    }

    private List<Queue> queuesAt(Collection<Place> places) {
        Map<Integer, Fence> fences = new HashMap<>();
        Map<String, TaskRow> waits = new HashMap<>();
        Map<String, TaskRow> visits = new HashMap<>();
        Map<String, InstanceRow> instances = new HashMap<>();
        forEachRow(queryOfQueues(places), row -> {
            switch (Part.valueOf(row.text())) {
                case FENCE -> add(fences, FenceSql.read(row));
                case WAIT -> {
                    TaskRow wait = TaskSql.read(row.skip(FenceSql.COLUMNS.size()));
                    waits.put(wait.content().queue(), wait);
                }
                case VISIT -> {
                    TaskRow visit = TaskSql.read(row.skip(FenceSql.COLUMNS.size()));
                    visits.put(visit.id(), visit);
                }
                case INSTANCE -> {
                    InstanceRow instance = InstanceSql.read(row.skip(FenceSql.COLUMNS.size() + TaskSql.COLUMNS.size()));
                    instances.put(instance.id(), instance);
                }
            }
        });
        return places.stream()
                .map(place -> {
                    TaskRow wait = waits.get(place.name());
                    return new Queue(
                            place,
                            fenceAt(place, fences),
                            wait,
                            wait == null ? null : visits.get(wait.content().body()),
                            wait == null ? null : instances.get(wait.instanceId()));
                })
                .toList();
    }

    /** PostgreSQL takes the columns' types from the first two queries, so those fill all. A wait's body is its visit's id. */
    private Sql queryOfQueues(Collection<Place> places) {
        return Sql.of("WITH waits AS MATERIALIZED (")
                .add(sql.external.longestWaits(namesOf(places)))
                .add(") ")
                .add(sql.live.findAmong(
                        begin(Part.INSTANCE) + NO_TASK + ", " + sql.live.names(Skim.FEW),
                        "SELECT instance_id FROM waits"))
                .add(" UNION ALL SELECT " + begin(Part.WAIT) + ", waits.*" + NO_INSTANCE + " FROM waits UNION ALL ")
                .add(sql.external.findAmong(
                        begin(Part.VISIT) + ", " + sql.external.names(Skim.FEW) + NO_INSTANCE,
                        "SELECT body FROM waits"))
                .add(" UNION ALL ")
                .add(sql.fences.find(
                        "'" + Part.FENCE + "', " + FenceSql.NAMES + NO_TASK + NO_INSTANCE, stripesOf(places)));
    }

    private static String begin(Part part) {
        return "'" + part + "', " + NO_FENCE;
    }

    private void forEachRow(Sql query, Consumer<Row> action) {
        database.read(Database.Access.KEYED, query, row -> {
            action.accept(row);
            return true;
        });
    }

    private static void add(Map<Integer, Fence> fences, Fence fence) {
        fences.put(fence.stripe(), fence);
    }

    private static Fence fenceAt(Place place, Map<Integer, Fence> fences) {
        return fences.getOrDefault(place.stripe(), new Fence(place.stripe(), 0, 0));
    }

    private static List<String> namesOf(Collection<Place> places) {
        return places.stream().map(Place::name).toList();
    }

    private static List<Integer> stripesOf(Collection<Place> places) {
        return places.stream().map(Place::stripe).toList();
    }
}
