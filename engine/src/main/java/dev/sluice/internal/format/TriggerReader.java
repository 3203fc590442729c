package dev.sluice.internal.format;

import dev.sluice.internal.expression.CronSchedule;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.IntervalSchedule;
import dev.sluice.internal.expression.Schedule;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Span;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the triggers of a flow. */
final class TriggerReader {
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);

    private final Fields fields;
    private final Timekeeping timekeeping;

    TriggerReader(Fields fields, Timekeeping timekeeping) {
        this.fields = fields;
        this.timekeeping = timekeeping;
    }

    List<Trigger> read(Place triggers) {
        List<Trigger> read = new ArrayList<>();
        for (Place trigger : Fields.inIdOrder(triggers)) {
            String id = fields.id(trigger, trigger.name());
            String start = trigger.has("start") ? fields.reference(trigger.at("start")) : null;
            long causes = Stream.of(
                            trigger.has("event"), trigger.has("cron"), trigger.has("at") || trigger.has("every"))
                    .filter(has -> has)
                    .count();
            if (causes != 1 && trigger.node().isObject()) {
                trigger.refuse("A trigger needs either \"event\" or \"cron\", or else \"at\", \"every\" or both");
            }
            read.add(trigger.has("event") ? onEvent(id, start, trigger) : onSchedule(id, start, trigger));
        }
        return List.copyOf(read);
    }

    private Trigger onEvent(String id, @Nullable String start, Place trigger) {
        Fields.forbid(trigger, "belongs to a trigger with \"cron\", \"at\" or \"every\"", "missed");
        return new Trigger.OnEvent(
                id,
                start,
                fields.requiredName(trigger.at("event")),
                fields.notText(trigger.at("when"), "a condition"),
                fields.key(trigger.at("businessKey")),
                Fields.choice(trigger.at("whenStopped"), Trigger.WhenStopped.HOLD));
    }

    private Trigger onSchedule(String id, @Nullable String start, Place trigger) {
        Fields.forbid(trigger, "belongs to an event trigger", "when", "businessKey", "whenStopped");
        // No later tick will stand in for the only one.
        Trigger.Missed usual = trigger.has("at") && !trigger.has("every") ? Trigger.Missed.LAST : Trigger.Missed.SKIP;
        return new Trigger.OnSchedule(id, start, schedule(trigger), Fields.choice(trigger.at("missed"), usual));
    }

    /** One that is wrong is filled in, so that the trigger's start still counts in the checks that follow. */
    private Schedule schedule(Place trigger) {
        String cron = trigger.at("cron").text();
        try {
            if (cron != null) {
                return CronSchedule.parse(cron, timekeeping.zone());
            }
        } catch (IllegalArgumentException e) {
            trigger.at("cron").cannotRead(String.valueOf(e.getMessage()));
        }
        return new IntervalSchedule(
                fields.literal(
                        trigger.at("at"),
                        (at, scope) -> Evaluate.instant(at, scope).toEpochMilli()),
                fields.literal(trigger.at("every"), this::interval),
                timekeeping);
    }

    private Span interval(Value every, Scope scope) throws ExpressionException {
        Span span = timekeeping.span(every, scope);
        timekeeping.due(every, span, scope.now().toEpochMilli(), scope.limits());
        if (span.toDuration().compareTo(SHORTEST_INTERVAL) < 0) {
            throw new ExpressionException(every, "A trigger cannot tick more often than once a second");
        }
        return span;
    }
}
