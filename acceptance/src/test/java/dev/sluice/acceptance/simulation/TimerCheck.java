package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.LEASE;
import static dev.sluice.acceptance.simulation.Promise.TIMERS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.state.TimerState;
import java.time.Instant;
import java.util.List;

/** Works out due times from the published JSON. A rollout counts from its publish, whether or not it has come by. */
final class TimerCheck {
    private TimerCheck() {}

    static void check(Transition transition) {
        transition.entries("timer.fired").forEach(fired -> checkFiring(transition, fired));
        Snapshot after = transition.after();
        if (after.row().head().rollout() == transition.flow().rollouts.size()) {
            after.stays().stream()
                    .filter(stay -> !stay.visit().timers.isEmpty())
                    .forEach(stay -> checkArmed(transition, stay));
        }
    }

    private static void checkFiring(Transition transition, Transition.Entry fired) {
        Snapshot before = transition.before();
        List<Stay> due = before.stays().stream()
                .filter(stay -> stay.step().equals(fired.step()))
                .filter(stay -> stay.visit().timers.stream()
                        .anyMatch(timer -> timer.catchId().equals(fired.text("catch"))
                                && !timer.spent()
                                && dueAt(transition.flow(), before.version(), stay, timer) <= fired.time()))
                .toList();
        TIMERS.require(!due.isEmpty(), "%s had no timer due for %s", transition.id(), fired);
        LEASE.require(
                due.stream()
                        .flatMap(stay -> before.alarms(stay).stream())
                        .anyMatch(
                                alarm -> transition.node().equals(alarm.state().owner())),
                "node %s fires a timer of %s at %s without holding it",
                transition.node(),
                transition.id(),
                fired.step());
    }

    private static void checkArmed(Transition transition, Stay stay) {
        int version = transition.after().version();

        Stay earlier = transition.before().stay(stay.id());
        for (TimerState timer : stay.visit().timers) {
            long due = dueAt(transition.flow(), version, stay, timer);
            TIMERS.require(
                    timer.spent() || timer.dueAt() == due,
                    "%s of %s at %s should be due at %s",
                    timer,
                    transition.id(),
                    stay.step(),
                    due);
            if (earlier != null) {
                earlier.visit().timers.stream()
                        .filter(old -> old.catchId().equals(timer.catchId()))
                        .forEach(old -> checkChange(transition, stay, old, timer));
            }
        }
    }

    private static void checkChange(Transition transition, Stay stay, TimerState old, TimerState timer) {
        TIMERS.require(!old.spent() || timer.spent(), "the spent %s of %s has come back", old, transition.id());
        if (timer.spent()) {
            return;
        }
        if (timer.fired() > old.fired()) {
            JsonNode times = transition
                    .flow()
                    .timing(transition.after().version(), stay.step(), timer.catchId())
                    .path("times");
            TIMERS.require(
                    timer.dueAt() > transition.history().getFirst().time(),
                    "the missed repeats of %s in %s did not collapse",
                    timer,
                    transition.id());
            TIMERS.require(
                    timer.fired() < times.asInt(Integer.MAX_VALUE) || isComputed(transition, stay, timer),
                    "%s of %s repeats too often",
                    timer,
                    transition.id());
        } else if (timer.dueAt() != old.dueAt()) {
            TIMERS.require(
                    transition.has("timer.moved") || (transition.has("timer.retimed") && !old.moved()),
                    "%s of %s has become %s",
                    old,
                    transition.id(),
                    timer);
        }
    }

    private static boolean isComputed(Transition transition, Stay stay, TimerState timer) {
        return isComputed(transition.flow().timing(transition.after().version(), stay.step(), timer.catchId()));
    }

    private static boolean isComputed(JsonNode timing) {
        return timing.path("after").asText().startsWith("=");
    }

    /** The time that an operator chose, or that an expression gave, is taken as it is stored. */
    private static long dueAt(PublishedFlow flow, int version, Stay stay, TimerState timer) {
        JsonNode timing = flow.timing(version, stay.step(), timer.catchId());
        if (timer.spent() || timer.moved() || isComputed(timing)) {
            return timer.dueAt();
        }
        JsonNode content = flow.content(flow.timedBy(version, stay.step(), timer.catchId()));
        if (timer.fired() > 0) {
            return timing.has("every")
                    ? PublishedTime.add(timer.repeat().lastDueAt(), timing.path("every"), content)
                    : Long.MAX_VALUE;
        }
        return timing.has("at")
                ? Instant.parse(timing.path("at").asText()).toEpochMilli()
                : PublishedTime.add(stay.visit().enteredAt, timing.path("after"), content);
    }
}
