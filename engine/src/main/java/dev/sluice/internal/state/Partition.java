package dev.sluice.internal.state;

import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.HexFormat;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * One of the parts into which a store can be cut. All that belongs to an instance is in one. A row's partition follows from its
 * id alone, so an id that is unique in its partition is unique in the store. What these methods give is a stored format.
 */
public final class Partition {
    public static final int COUNT = 4_096;

    /** Also has whatever names no partition, such as the tasks that 0.1.0 made. */
    public static final int FIRST = 0;

    private static final int DIGITS = 3;
    private static final int DIGEST_LENGTH = 32;
    private static final String TAG = "-p";

    private Partition() {}

    public static int ofInstance(String id) {
        return HexFormat.fromHexDigits(Names.digest(id), 0, DIGITS);
    }

    /** Goes at the end of a new id, which then names the partition, as do the ids that are made from it. */
    public static String tag(int partition) {
        return TAG + HexFormat.of().toHexDigits(partition).substring(2 * Integer.BYTES - DIGITS);
    }

    /** The one that the id names by a {@link #tag} or by being a {@link Names#digest}, as an instance's is. */
    public static int namedBy(String id) {
        if (id.length() == DIGEST_LENGTH && isHex(id, 0, DIGEST_LENGTH)) {
            return HexFormat.fromHexDigits(id, 0, DIGITS);
        }
        int digits = id.indexOf(TAG) + TAG.length();
        return digits >= TAG.length() && isHex(id, digits, digits + DIGITS)
                ? HexFormat.fromHexDigits(id, digits, digits + DIGITS)
                : FIRST;
    }

    public static int ofStream(String stream) {
        return stream.startsWith(OutboxRow.FLOW_STREAMS) ? FIRST : ofInstance(stream);
    }

    /** A stripe is how its mailboxes' digests begin, so a fence is with their kept events. */
    public static int ofStripe(int stripe) {
        return (stripe >> 4) & (COUNT - 1);
    }

    /** Whether the shelf's documents have partitions. The others belong to flows or to the whole store. */
    public static boolean divides(Shelf shelf) {
        return owningSegment(shelf) >= 0 || shelf == Shelf.DELIVERIES || shelf == Shelf.VARIABLE_INDEX;
    }

    public static int of(DocumentKey key) {
        return switch (key.shelf()) {
            case DELIVERIES -> ofParcel(key.id());
            case VARIABLE_INDEX -> ofIndexEntry(key.id());
            default -> ofAllUnder(key.shelf().key(key.id() + "/")).orElse(FIRST);
        };
    }

    /** Empty if the documents that begin with the prefix may be in several. */
    public static OptionalInt ofAllUnder(DocumentKey prefix) {
        int owning = owningSegment(prefix.shelf());
        String[] segments = prefix.id().split("/", -1);
        return owning >= 0 && owning < segments.length - 1
                ? OptionalInt.of(namedBy(segments[owning]))
                : OptionalInt.empty();
    }

    /** That of its instance or, if it has none, of a task that it works on. */
    public static int of(UnitOfWork unit) {
        if (unit.instance() != null) {
            return ofInstance(unit.instance().id());
        }
        return unit.guards().stream()
                .mapToInt(guard -> guard instanceof Guard.Task task ? namedBy(task.id()) : FIRST)
                .max()
                .orElse(FIRST);
    }

    /** Which part of a document's id, between slashes, names its partition. */
    private static int owningSegment(Shelf shelf) {
        return switch (shelf) {
            case VISIT_PARTS, CALLS, DEEDS, COMMITTERS -> 0;
            case INBOX, LATE_EVENTS, RECEIPTS, UNIQUE_KEYS, COUNTER_DELTAS -> 1;
            case TASK_LISTS -> 2;
            default -> -1;
        };
    }

    /** Its stream stands between its share and the separator. */
    private static int ofParcel(String id) {
        int stream = id.indexOf('/', id.indexOf('/') + 1) + 1;
        int end = id.lastIndexOf(SinkList.SEPARATOR);
        return end < stream ? FIRST : ofStream(id.substring(stream, end));
    }

    private static int ofIndexEntry(String id) {
        return Names.instanceIn(id).map(Partition::ofInstance).orElse(FIRST);
    }

    static boolean isHex(String text, int from, int to) {
        return to <= text.length() && IntStream.range(from, to).allMatch(at -> HexFormat.isHexDigit(text.charAt(at)));
    }
}
