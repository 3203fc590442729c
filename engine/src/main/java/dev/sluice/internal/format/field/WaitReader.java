package dev.sluice.internal.format.field;

import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.EventWait;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.format.document.Place;
import org.jspecify.annotations.Nullable;

/** Reads the times and events that steps and catches wait for. */
public final class WaitReader {
    private WaitReader() {}

    public static Timing firstFiring(Place place, Fields fields) {
        if (place.has("after")) {
            Fields.forbid(place, "cannot stand beside \"after\"; keep one of them", "at");
        }
        return new Timing(
                fields.delay(place.at("after")), fields.checked(place.at("at"), Evaluate::instant), null, null);
    }

    public static EventWait event(Place place, Fields fields, @Nullable Value key) {
        return new EventWait(
                fields.requiredName(place.at("event")),
                key,
                Fields.choice(place.at("since"), EventWait.Since.INSTANCE),
                fields.result(place));
    }
}
