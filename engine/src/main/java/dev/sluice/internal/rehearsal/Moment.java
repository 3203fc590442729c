package dev.sluice.internal.rehearsal;

/**
 * When something happens. Moments are ordered as history is, though a commit may bear an earlier time than the one before it.
 *
 * @param time what the clock says
 * @param latest the latest time up to then
 * @param commit the recorded commit that it is part of, or -1
 * @param order its place within the millisecond. Those of recorded entries are even, so that there is room between them.
 */
record Moment(long time, long latest, int commit, long order) implements Comparable<Moment> {
    static Moment of(long time, long order) {
        return new Moment(time, time, -1, order);
    }

    /** Before all else in the millisecond. */
    static Moment startOf(long time) {
        return of(time, Long.MIN_VALUE);
    }

    static Moment endOf(long time) {
        return of(time, Long.MAX_VALUE);
    }

    Moment justAfter() {
        return of(latest, order + 1);
    }

    Moment justBefore() {
        return of(latest, order - 1);
    }

    @Override
    public int compareTo(Moment other) {
        return latest != other.latest ? Long.compare(latest, other.latest) : Long.compare(order, other.order);
    }
}
