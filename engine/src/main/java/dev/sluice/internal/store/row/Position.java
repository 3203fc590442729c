package dev.sluice.internal.store.row;

/** A place in a list that is ordered by a time and then an id. */
public record Position(long time, String id) implements Comparable<Position> {
    /** The order of text in every store, which {@link String#compareTo} is not beyond U+FFFF. */
    public static int compareText(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    @Override
    public int compareTo(Position other) {
        return time != other.time ? Long.compare(time, other.time) : compareText(id, other.id);
    }
}
