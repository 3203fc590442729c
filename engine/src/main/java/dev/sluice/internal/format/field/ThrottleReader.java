package dev.sluice.internal.format.field;

import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.flow.ThrottleName;
import dev.sluice.internal.format.document.Place;
import org.jspecify.annotations.Nullable;

/** Reads a step's {@code throttle} and a flow's {@code priority}. */
public final class ThrottleReader {
    private ThrottleReader() {}

    public static @Nullable String throttle(Place step, Fields fields) {
        Place place = step.at("throttle");
        String name = place.text();
        if (name == null || Values.isExpression(place.node())) {
            return fields.optionalName(place);
        }
        if (!ThrottleName.isValid(name)) {
            place.refuse(ThrottleName.refusal(name));
        }
        return name;
    }

    public static @Nullable Value priority(Place flow, Fields fields) {
        return fields.notText(flow.at("priority"), "a whole number");
    }
}
