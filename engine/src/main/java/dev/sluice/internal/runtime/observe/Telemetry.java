package dev.sluice.internal.runtime.observe;

import dev.sluice.Events;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.runtime.observe.Instruments.Instrument;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The node's metrics, and the way in to its traces. Both are told of what was committed, from its history. */
public final class Telemetry {
    public static final AttributeKey<String> SINK = AttributeKey.stringKey("sink");
    public static final AttributeKey<String> FLOW = AttributeKey.stringKey("flow");
    public static final AttributeKey<String> STATE = AttributeKey.stringKey("state");

    private static final AttributeKey<String> STEP = AttributeKey.stringKey("step");
    private static final AttributeKey<String> OUTCOME = AttributeKey.stringKey("outcome");

    public final Instruments instruments = new Instruments();

    public final Traces traces;

    private final boolean isTracing;
    private final Map<Class<?>, Instrument> countersByType = new HashMap<>();
    private final Instrument finished;
    private final Instrument units;
    private final Instrument conflicts;
    private final Instrument rolledOut;
    private final Instrument sentEvents;
    private final Instrument sinkEvents;
    private final Instrument sinkFailures;
    private final Instrument commitSeconds;
    private final Instrument lateness;

    public Telemetry(@Nullable OpenTelemetry given) {
        OpenTelemetry telemetry = Objects.requireNonNullElse(given, OpenTelemetry.noop());
        isTracing = given != null;
        if (given != null) {
            instruments.reportTo(new OpenTelemetryMeters(given.getMeter("dev.sluice")));
        }
        traces = new Traces(telemetry.getTracer("dev.sluice"));
        countersByType.put(InstanceEntry.Started.class, counter("sluice.instances.started", "Instances started"));
        countersByType.put(StepEntry.Finished.class, counter("sluice.steps.finished", "Steps finished"));
        countersByType.put(StepEntry.AttemptFailed.class, counter("sluice.attempts.failed", "Attempts that failed"));
        countersByType.put(StepEntry.IncidentOpened.class, counter("sluice.incidents.opened", "Incidents opened"));
        countersByType.put(
                StepEntry.IncidentResolved.class, counter("sluice.incidents.resolved", "Incidents resolved"));
        countersByType.put(
                StepEntry.TimerRetimed.class, counter("sluice.timers.retimed", "Timers that a rollout moved"));
        finished = counter("sluice.instances.finished", "Instances finished");
        units = instruments.addAtZero(Metric.count("sluice.commits", "Units of work committed"));
        conflicts = instruments.addAtZero(
                Metric.count("sluice.commit.conflicts", "Units of work whose guard failed, to be decided again"));
        rolledOut = counter("sluice.rollout.instances", "Instances that a rollout has reached");
        sentEvents = counter("sluice.events.sent", "Events that applications and sources have sent");
        sinkEvents = counter("sluice.sink.delivered", "Events that a sink has taken");
        sinkFailures = counter("sluice.sink.failures", "Deliveries to a sink that failed");
        commitSeconds = seconds("sluice.commit.duration", "From handing in a unit of work to its being durable");
        lateness = seconds("sluice.timer.lateness", "From a timer's due time to its firing");
    }

    public void eventSent(Events.Outcome outcome) {
        if (instruments.areReported()) {
            sentEvents.record(1, Attributes.of(OUTCOME, outcome.name().toLowerCase(Locale.ROOT)));
        }
    }

    public void committed(UnitOfWork unit, @Nullable InstanceRow instance, long nanos) {
        if (!instruments.areReported()) {
            return;
        }
        units.record(1, Attributes.empty());
        commitSeconds.record(nanos / 1e9, Attributes.empty());
        if (instance != null
                && unit.instance() instanceof InstanceChange.Update update
                && update.shift() != null
                && update.shift().rollout() > instance.head().rollout()) {
            rolledOut.record(1, Attributes.of(FLOW, unit.flow()));
        }
        if (unit.history() != null && instance != null) {
            unit.events().forEach(event -> measure(unit, event.entry()));
            if (isTracing) {
                traces.record(instance, unit.events(), unit.time());
            }
        }
    }

    public void conflicted() {
        conflicts.record(1, Attributes.empty());
    }

    public void delivered(String sink, int events, boolean taken) {
        (taken ? sinkEvents : sinkFailures).record(taken ? events : 1, Attributes.of(SINK, sink));
    }

    private void measure(UnitOfWork unit, Entry entry) {
        Instrument counter = countersByType.get(entry.getClass());
        if (counter != null) {
            counter.record(
                    1,
                    entry.step() == null
                            ? Attributes.of(FLOW, unit.flow())
                            : Attributes.of(FLOW, unit.flow(), STEP, entry.step()));
        } else if (entry instanceof InstanceEntry.Finished end) {
            finished.record(1, Attributes.of(FLOW, unit.flow(), STATE, end.state()));
        } else if (entry instanceof StepEntry.TimerFired fired) {
            lateness.record(
                    (unit.time() - Instant.parse(fired.dueAt()).toEpochMilli()) / 1e3,
                    Attributes.of(FLOW, unit.flow()));
        }
    }

    private Instrument counter(String name, String description) {
        return instruments.add(Metric.count(name, description));
    }

    private Instrument seconds(String name, String description) {
        return instruments.add(new Metric(name, Metric.Kind.DURATIONS, description));
    }
}
