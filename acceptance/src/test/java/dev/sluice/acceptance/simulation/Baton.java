package dev.sluice.acceptance.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Lets one thread run at a time. Each activity has a thread of its own, runs when the driver hands it the baton, and
 * hands it back where a real node could be overtaken. The order of all that happens thus follows from the seed.
 */
final class Baton {
    /** Unwinds the thread of an activity whose node has died. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1;

        Killed() {
            super(null, null, false, false);
        }
    }

    private final class Activity {
        final String owner;
        final Thread thread;
        BooleanSupplier isReady = () -> true;
        long stalledUntil;
        boolean killed;

        Activity(String owner, Runnable work) {
            this.owner = owner;
            this.thread = Thread.ofVirtual().unstarted(() -> run(work));
        }

        private void run(Runnable work) {
            try {
                requireAlive();
                work.run();
            } catch (Throwable e) {
                if (!killed) {
                    fail(e);
                }
            } finally {
                activities.remove(this);
                handTo(driver);
            }
        }
    }

    private final Dice dice;
    private final Weather weather;
    private final Thread driver = Thread.currentThread();
    private final List<Activity> activities = new ArrayList<>();
    private volatile Thread holder = driver;
    private Activity current;
    private Throwable failure;
    private long moves;

    Baton(Dice dice, Weather weather) {
        this.dice = dice;
        this.weather = weather;
    }

    void spawn(String owner, Runnable work) {
        Activity activity = new Activity(owner, work);
        activity.killed = current != null && current.killed;
        activities.add(activity);
    }

    /** Runs one activity up to its next pause, and gives false if none can run. Throws what failed meanwhile. */
    boolean move() {
        moves++;
        List<Activity> ready = new ArrayList<>();
        for (Activity activity : activities) {
            if (activity.killed
                    || ((weather.isCalm() || activity.stalledUntil <= moves) && activity.isReady.getAsBoolean())) {
                ready.add(activity);
            }
        }
        if (!ready.isEmpty()) {
            resume(dice.pick(ready));
        }
        if (failure != null) {
            throw failure instanceof AssertionError broken
                    ? broken
                    : new AssertionError("an exception escaped: " + failure, failure);
        }
        return !ready.isEmpty();
    }

    /** A point at which others may get ahead, now and then for a long time. */
    void pause() {
        requireAlive();
        if (dice.chance(weather.stalls())) {
            stall();
        } else if (dice.chance(weather.switches())) {
            await(() -> true);
        }
    }

    void stall() {
        current.stalledUntil = moves + dice.between(1, dice.oneOf(20, 60, 250));
        await(() -> true);
    }

    void await(BooleanSupplier condition) {
        requireAlive();
        current.isReady = condition;
        handTo(driver);
        awaitTurn();
        requireAlive();
    }

    /** From now on the owner's activities can only unwind: each call on the baton throws. */
    void kill(String owner) {
        activities.stream()
                .filter(activity -> activity.owner.equals(owner))
                .forEach(activity -> activity.killed = true);
    }

    /** Ends every thread. */
    void close() {
        while (!activities.isEmpty()) {
            activities.getLast().killed = true;
            resume(activities.getLast());
        }
    }

    /** Keeps the first failure for the driver, out of reach of the engine's own handling of exceptions. */
    void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    boolean isHeldByThisThread() {
        return Thread.currentThread().equals(holder);
    }

    int activities() {
        return activities.size();
    }

    long moves() {
        return moves;
    }

    private void requireAlive() {
        if (current.killed) {
            throw new Killed();
        }
    }

    private void resume(Activity activity) {
        current = activity;
        if (activity.thread.getState() == Thread.State.NEW) {
            holder = activity.thread;
            activity.thread.start();
        } else {
            handTo(activity.thread);
        }
        awaitTurn();
        current = null;
    }

    private void handTo(Thread next) {
        holder = next;
        LockSupport.unpark(next);
    }

    private void awaitTurn() {
        while (!isHeldByThisThread()) {
            LockSupport.park();
        }
    }
}
