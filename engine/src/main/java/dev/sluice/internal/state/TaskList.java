package dev.sluice.internal.state;

import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A list of people's tasks, such as a group's. It has an empty document for each, under its flow and in the order of an inbox,
 * so a page is a few short scans however many tasks there are. A task is in every list from which someone should find it.
 */
public record TaskList(String id) {
    /** Of guarded tasks, for operators. */
    public static final TaskList UNCLAIMED = new TaskList("unclaimed");

    public static final TaskList CLAIMED = new TaskList("claimed");
    /** The unclaimed guarded tasks without candidates. */
    public static final TaskList ANYONE = new TaskList("anyone");

    public static final TaskList OPEN_UNCLAIMED = new TaskList("open-unclaimed");
    public static final TaskList OPEN_CLAIMED = new TaskList("open-claimed");

    /** Stands for a flow among the counters, where the lengths of lists are kept. */
    public static final String LENGTHS = "(lists)";

    /** Puts every due time before every time of creation. */
    private static final long DUE_FIRST = 1L << 60;

    private static final int TIME_DIGITS = 16;

    /**
     * Names a count of some of a list's tasks.
     *
     * @param sharing which groups' lists have them too: none, a digest of those that a step names, or {@link #UNKNOWN}
     */
    public record Share(TaskList list, String flow, String sharing) {
        public static final String ALONE = "-";
        /** Expressions could give any number of sets of groups, so theirs are counted together. */
        public static final String UNKNOWN = "?";

        public static Share parse(String text) {
            String[] parts = text.split(" ", 3);
            return new Share(new TaskList(parts[0]), parts[1], parts[2]);
        }

        public String text() {
            return list.id + " " + flow + " " + sharing;
        }
    }

    public static TaskList ofGroup(String group) {
        return new TaskList("group-" + Names.digest(group));
    }

    public static TaskList ofPerson(String name, boolean guarded) {
        return new TaskList((guarded ? "person-" : "open-person-") + Names.digest(name));
    }

    /** The lists that a task is in, each with the count that has it. */
    public static List<Share> sharesOf(String flow, Asked asked, @Nullable String assignee) {
        List<Share> shares = new ArrayList<>();
        Consumer<TaskList> alone = list -> shares.add(new Share(list, flow, Share.ALONE));
        List<String> groups = asked.candidates();
        if (assignee != null) {
            alone.accept(asked.guarded() ? CLAIMED : OPEN_CLAIMED);
            alone.accept(ofPerson(assignee, asked.guarded()));
        } else if (!asked.guarded()) {
            alone.accept(OPEN_UNCLAIMED);
        } else if (groups == null) {
            List.of(UNCLAIMED, ANYONE).forEach(alone);
        } else {
            alone.accept(UNCLAIMED);
            String sharing = groups.size() == 1
                    ? Share.ALONE
                    : asked.computed() ? Share.UNKNOWN : Names.digest(groups.toArray(String[]::new));
            groups.forEach(group -> shares.add(new Share(ofGroup(group), flow, sharing)));
        }
        return shares;
    }

    public static Position placeOf(String taskId, long createdAt, Asked asked) {
        return new Position(asked.dueAt() == null ? createdAt : asked.dueAt() - DUE_FIRST, taskId);
    }

    public static Position placeOf(Document entry) {
        String place = entry.id().substring(entry.id().lastIndexOf('/') + 1);
        return new Position(
                HexFormat.fromHexDigitsToLong(place, 0, TIME_DIGITS) ^ Long.MIN_VALUE, place.substring(TIME_DIGITS));
    }

    /** Under it, its entries for one flow. */
    public DocumentKey entriesOf(String flow) {
        return Shelf.TASK_LISTS.key(id + "/" + flow + "/");
    }

    public DocumentKey entry(String flow, Position place) {
        return Names.within(entriesOf(flow), HexFormat.of().toHexDigits(place.time() ^ Long.MIN_VALUE) + place.id());
    }

    /** Where the total of its counts is. */
    public DocumentKey lengths() {
        return Shelf.COUNTER_TOTALS.key(LENGTHS + "/" + id);
    }
}
