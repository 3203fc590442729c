package dev.sluice.internal.runtime.observe;

import dev.sluice.Events;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The node's metrics, and the way in to its traces. Both are told of what was committed, from its history. */
public final class Telemetry {
    public static final AttributeKey<String> SINK = AttributeKey.stringKey("sink");

    private static final AttributeKey<String> FLOW = AttributeKey.stringKey("flow");
    private static final AttributeKey<String> STEP = AttributeKey.stringKey("step");
    private static final AttributeKey<String> STATE = AttributeKey.stringKey("state");
    private static final AttributeKey<String> OUTCOME = AttributeKey.stringKey("outcome");
    private static final List<Double> SECONDS = List.of(0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 30.0, 300.0);

    public final Meter meter;

    public final Traces traces;

    private final boolean enabled;
    private final Map<Class<?>, LongCounter> countersByType = new HashMap<>();
    private final LongCounter finished;
    private final LongCounter units;
    private final LongCounter conflicts;
    private final LongCounter rolledOut;
    private final LongCounter sentEvents;
    private final LongCounter sinkEvents;
    private final LongCounter sinkFailures;
    private final DoubleHistogram commitSeconds;
    private final DoubleHistogram lateness;

    public Telemetry(@Nullable OpenTelemetry given) {
        OpenTelemetry telemetry = Objects.requireNonNullElse(given, OpenTelemetry.noop());
        enabled = given != null;
        meter = telemetry.getMeter("dev.sluice");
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
        units = counter("sluice.commits", "Units of work committed");
        conflicts = counter("sluice.commit.conflicts", "Units of work whose guard failed, to be decided again");
        rolledOut = counter("sluice.rollout.instances", "Instances that a rollout has reached");
        sentEvents = counter("sluice.events.sent", "Events that applications and sources have sent");
        sinkEvents = counter("sluice.sink.delivered", "Events that a sink has taken");
        sinkFailures = counter("sluice.sink.failures", "Deliveries to a sink that failed");
        commitSeconds = seconds("sluice.commit.duration", "From handing in a unit of work to its being durable");
        lateness = seconds("sluice.timer.lateness", "From a timer's due time to its firing");
    }

    public void eventSent(Events.Outcome outcome) {
        if (enabled) {
            sentEvents.add(1, Attributes.of(OUTCOME, outcome.name().toLowerCase(Locale.ROOT)));
        }
    }

    boolean isEnabled() {
        return enabled;
    }

    public void committed(UnitOfWork unit, @Nullable InstanceRow instance, long nanos) {
        if (!enabled) {
            return;
        }
        units.add(1);
        commitSeconds.record(nanos / 1e9);
        if (instance != null
                && unit.instance() instanceof InstanceChange.Update update
                && update.shift() != null
                && update.shift().rollout() > instance.head().rollout()) {
            rolledOut.add(1, Attributes.of(FLOW, unit.flow()));
        }
        if (unit.history() != null && instance != null) {
            unit.events().forEach(event -> measure(unit, event.entry()));
            traces.record(instance, unit.events(), unit.time());
        }
    }

    public void conflicted() {
        conflicts.add(1);
    }

    public void delivered(String sink, int events, boolean taken) {
        (taken ? sinkEvents : sinkFailures).add(taken ? events : 1, Attributes.of(SINK, sink));
    }

    private void measure(UnitOfWork unit, Entry entry) {
        LongCounter counter = countersByType.get(entry.getClass());
        if (counter != null) {
            counter.add(
                    1,
                    entry.step() == null
                            ? Attributes.of(FLOW, unit.flow())
                            : Attributes.of(FLOW, unit.flow(), STEP, entry.step()));
        } else if (entry instanceof InstanceEntry.Finished end) {
            finished.add(1, Attributes.of(FLOW, unit.flow(), STATE, end.state()));
        } else if (entry instanceof StepEntry.TimerFired fired) {
            lateness.record(
                    (unit.time() - Instant.parse(fired.dueAt()).toEpochMilli()) / 1e3,
                    Attributes.of(FLOW, unit.flow()));
        }
    }

    private LongCounter counter(String name, String description) {
        return meter.counterBuilder(name).setDescription(description).build();
    }

    private DoubleHistogram seconds(String name, String description) {
        return meter.histogramBuilder(name)
                .setDescription(description)
                .setUnit("s")
                .setExplicitBucketBoundariesAdvice(SECONDS)
                .build();
    }
}
