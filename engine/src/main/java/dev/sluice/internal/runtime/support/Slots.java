package dev.sluice.internal.runtime.support;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How many tasks of one sort a node runs at once, shared out so that no flow can keep the others waiting. */
public final class Slots {
    /** While others wait, an instance keeps its slot for this many steps, and then queues like them. */
    private static final int LONGEST_STREAK = 32;

    /** One task's use of a slot. {@code streak} counts those before it that handed the slot on. */
    public final class Turn {
        private final String flow;
        private final int streak;
        private boolean handedOn;

        private Turn(String flow, int streak) {
            this.flow = flow;
            this.streak = streak;
        }

        private Slots slots() {
            return Slots.this;
        }

        public void end() {
            if (release(this)) {
                onRoom.run();
            }
        }

        /** Frees the slot for a task that only has its commit left to wait for. The turn must still be ended. */
        public void vacate() {
            if (!isStrict && giveUp(this)) {
                onRoom.run();
            }
        }

        /** Ends a turn that never began, so that {@code predecessor} may hand its slot on again. */
        public void cancel(@Nullable Turn predecessor) {
            if (streak > 0 && predecessor != null) {
                predecessor.handedOn = false;
                handedOn = true;
            }
            end();
        }
    }

    private final int capacity;
    /** These are rationed, so that flows whose handlers hang leave room for the rest. */
    private final int spare;

    private final boolean isStrict;

    private final Runnable onRoom;
    private final Map<String, Integer> usedByFlow = new HashMap<>();
    private int used;

    /** Turns that have handed their slot on, and have yet to end. */
    private int ending;

    /** The flows that have due tasks left in the store, each with the highest priority among them. */
    private Map<String, Integer> backlogged = Map.of();

    /**
     * Creates slots that are all free.
     *
     * @param isStrict the capacity holds even for a flow that has no slot, which otherwise always gets one
     * @param onRoom called when a slot comes free that a queued task could have
     */
    public Slots(int capacity, boolean isStrict, Runnable onRoom) {
        this.capacity = capacity;
        this.isStrict = isStrict;
        this.spare = capacity == 1 ? 0 : Math.max(1, capacity / 8);
        this.onRoom = onRoom;
    }

    /** Takes up to {@code wanted} slots for tasks about to be claimed. Each is then used or given back. */
    public synchronized int take(String flow, int wanted) {
        int granted = Math.max(0, Math.min(wanted, roomFor(flow)));
        count(flow, granted);
        return granted;
    }

    public Turn use(String flow) {
        return new Turn(flow, 0);
    }

    /** Takes a slot for a task that is being created, unless that would jump the queue. */
    public synchronized @Nullable Turn takeAhead(String flow, int priority, @Nullable Turn predecessor) {
        // The predecessor has done its work and ends with the commit, so the two can share its slot until then.
        if (predecessor != null
                && predecessor.slots() == this
                && predecessor.flow.equals(flow)
                && !predecessor.handedOn
                && (backlogged.isEmpty()
                        || (predecessor.streak < LONGEST_STREAK
                                && backlogged.getOrDefault(flow, priority) <= priority))) {
            predecessor.handedOn = true;
            ending++;
            return new Turn(flow, Math.min(predecessor.streak, LONGEST_STREAK) + 1);
        }
        if (roomFor(flow) <= 0
                || backlogged.containsKey(flow)
                || (!backlogged.isEmpty() && free() <= spare && usedByFlow.containsKey(flow))) {
            return null;
        }
        count(flow, 1);
        return new Turn(flow, 0);
    }

    /** Gives whether a queued task could now have a slot. */
    public synchronized boolean giveBack(String flow, int slots) {
        count(flow, -slots);
        return hasRoomForBacklog();
    }

    /** Notes the flows that have due tasks left in the store, and gives whether one could have a slot. */
    public synchronized boolean setBacklogged(Map<String, Integer> flows) {
        backlogged = flows;
        return hasRoomForBacklog();
    }

    public synchronized boolean hasRoomFor(String flow) {
        return roomFor(flow) > 0;
    }

    public synchronized int free() {
        return capacity - used;
    }

    /** Whether just so many are in use. */
    public synchronized boolean isIdleBut(int hanging) {
        return used == hanging && ending == 0;
    }

    private synchronized boolean release(Turn turn) {
        if (turn.handedOn) {
            ending--;
            return false;
        }
        return giveBack(turn.flow, 1);
    }

    private synchronized boolean giveUp(Turn turn) {
        if (turn.handedOn) {
            return false;
        }
        turn.handedOn = true;
        ending++;
        return giveBack(turn.flow, 1);
    }

    private boolean hasRoomForBacklog() {
        return !backlogged.isEmpty() && backlogged.keySet().stream().anyMatch(this::hasRoomFor);
    }

    /** Any flow may have what is not spare. Of the spare slots that are left, it may go up to an eighth. */
    private int roomFor(String flow) {
        int ration = Math.max(isStrict ? 0 : 1, Math.ceilDiv(Math.min(free(), spare), 8));
        return Math.max(free() - spare, ration - usedByFlow.getOrDefault(flow, 0));
    }

    private void count(String flow, int delta) {
        used += delta;
        usedByFlow.compute(
                flow,
                (key, before) ->
                        (before == null ? 0 : before) + delta == 0 ? null : (before == null ? 0 : before) + delta);
    }
}
