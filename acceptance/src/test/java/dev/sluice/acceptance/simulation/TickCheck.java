package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.STARTS;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;

/** Works out a trigger's ticks from the published JSON. Only those start instances, and with {@code missed: all} each does. */
final class TickCheck {
    private static final long CRON_MILLIS = 120_000;

    private final Set<String> started = new HashSet<>();

    void check(Transition transition, Transition.Entry start) {
        PublishedFlow flow = transition.flow();
        long tick = Instant.parse(start.data().at("/trigger/tick").asText()).toEpochMilli();
        STARTS.require(started.add(flow.key + " " + tick), "%s starts a second instance", start);
        Promise.TIMERS.require(tick <= start.time(), "%s is early", start);
        STARTS.require(
                ticks(flow, tick - 1, tick).count() == 1,
                "%s is not on the schedule %s",
                start,
                triggerOf(flow, flow.version()));
    }

    /** For when all has come to rest. */
    void requireNoneLost(World world, PublishedFlow flow) {
        if (flow.version() == 0
                || !triggerOf(flow, flow.version()).path("missed").asText().equals("all")) {
            return;
        }
        int since = flow.version();
        while (since > 1
                && triggerOf(flow, since - 1).equals(triggerOf(flow, since))
                && flow.content(since - 1)
                        .path("calendar")
                        .equals(flow.content(since).path("calendar"))) {
            since--;
        }
        ticks(flow, flow.storedAt(since), world.now()).forEach(tick -> {
            STARTS.require(
                    started.contains(flow.key + " " + tick),
                    "%s has lost its tick at %s",
                    flow.key,
                    Instant.ofEpochMilli(tick));
            world.totals.count("ticks that had to start an instance");
        });
    }

    /** Those of the current version, later than {@code after} and up to {@code until}. */
    private static LongStream ticks(PublishedFlow flow, long after, long until) {
        JsonNode trigger = triggerOf(flow, flow.version());
        LongStream all;
        if (trigger.has("cron")) {
            all = LongStream.iterate(after - after % CRON_MILLIS, tick -> tick + CRON_MILLIS);
        } else if (trigger.has("every")) {
            all = LongStream.iterate(
                            trigger.has("at") ? firstOf(trigger) : addedAt(flow),
                            tick -> PublishedTime.add(tick, trigger.path("every"), flow.content(flow.version())))
                    .skip(trigger.has("at") ? 0 : 1);
        } else {
            all = trigger.has("at") ? LongStream.of(firstOf(trigger)) : LongStream.empty();
        }
        return all.takeWhile(tick -> tick <= until).filter(tick -> tick > after);
    }

    private static long firstOf(JsonNode trigger) {
        return Instant.parse(trigger.path("at").asText()).toEpochMilli();
    }

    private static long addedAt(PublishedFlow flow) {
        int version = flow.version();
        while (version > 1
                && triggerOf(flow, version - 1).has("every")
                && !triggerOf(flow, version - 1).has("at")) {
            version--;
        }
        return flow.publishedAt(version);
    }

    private static JsonNode triggerOf(PublishedFlow flow, int version) {
        return flow.content(version).at("/triggers/tick");
    }
}
