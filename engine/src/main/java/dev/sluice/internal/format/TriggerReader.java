package dev.sluice.internal.format;

import dev.sluice.internal.expression.CronSchedule;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the triggers of a flow. */
final class TriggerReader {
    private final Fields fields;
    private final ZoneId zone;

    TriggerReader(Fields fields, ZoneId zone) {
        this.fields = fields;
        this.zone = zone;
    }

    List<Trigger> read(Place triggers) {
        List<Trigger> read = new ArrayList<>();
        for (Place trigger : Fields.inIdOrder(triggers)) {
            String id = fields.id(trigger, trigger.name());
            if (trigger.has("event") != trigger.has("cron")) {
                (trigger.has("event") ? Optional.of(onEvent(id, trigger)) : onCron(id, trigger)).ifPresent(read::add);
            } else if (trigger.node().isObject()) {
                trigger.refuse("A trigger needs either \"event\" or \"cron\"");
            }
        }
        return List.copyOf(read);
    }

    private Trigger onEvent(String id, Place trigger) {
        Fields.forbid(trigger, "belongs to a cron trigger", "missed");
        return new Trigger.OnEvent(
                id,
                fields.requiredName(trigger.at("event")),
                fields.notText(trigger.at("when"), "a condition"),
                fields.key(trigger.at("businessKey")),
                Fields.choice(trigger.at("whenStopped"), Trigger.WhenStopped.HOLD));
    }

    private Optional<Trigger> onCron(String id, Place trigger) {
        Fields.forbid(trigger, "belongs to an event trigger", "when", "businessKey", "whenStopped");
        Place cron = trigger.at("cron");
        try {
            return Optional.ofNullable(cron.text())
                    .map(text -> new Trigger.OnCron(
                            id,
                            CronSchedule.parse(text, zone),
                            Fields.choice(trigger.at("missed"), Trigger.Missed.SKIP)));
        } catch (IllegalArgumentException e) {
            cron.cannotRead(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }
}
