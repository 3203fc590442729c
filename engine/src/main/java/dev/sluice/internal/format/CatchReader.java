package dev.sluice.internal.format;

import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.EventWait;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the catches of a step, and the times and events that steps and catches wait for. */
final class CatchReader {
    private static final Set<String> WORKING = Set.of("task", "http");
    private static final Set<String> INFALLIBLE = Set.of("timer", "receive");

    private final Fields fields;

    CatchReader(Fields fields) {
        this.fields = fields;
    }

    List<Catch> read(Place step) {
        String type = step.at("type").textOr("");
        List<Catch> catches = new ArrayList<>();
        Set<String> codes = new HashSet<>();
        for (Place place : Fields.inIdOrder(step.at("catch"))) {
            boolean interrupt = place.at("interrupt").node().asBoolean(true);
            Catch.Cause cause = cause(place, type, interrupt);
            if (cause instanceof Catch.ErrorCode error && !error.code().isEmpty() && !codes.add(error.code())) {
                place.at("error")
                        .refuse("Another catch of this step already takes the error " + Wording.quote(error.code()));
            }
            if (cause instanceof Catch.Failed
                    && catches.stream().anyMatch(other -> other.cause() instanceof Catch.Failed)) {
                place.at("failed").refuse("Another catch of this step already has \"failed\"");
            }
            catches.add(
                    new Catch(fields.id(place, place.name()), cause, interrupt, fields.reference(place.at("next"))));
        }
        return List.copyOf(catches);
    }

    private Catch.Cause cause(Place place, String type, boolean interrupt) {
        boolean time = place.has("after") || place.has("at") || place.has("every");
        long causes = Stream.of(time, place.has("event"), place.has("error"), place.has("failed"))
                .filter(present -> present)
                .count();
        if (causes != 1) {
            if (place.node().isObject()) {
                place.refuse(
                        "A catch needs exactly one cause: a time (\"after\" or \"at\"), an \"event\", an \"error\" or \"failed\"");
            }
            return new Catch.ErrorCode("", null);
        }
        if (!place.has("event")) {
            Fields.forbid(place, "belongs to a catch of an event", "key", "since");
        }
        if (time) {
            Fields.forbid(place, "belongs to a catch of an event, an error or a failure", "result");
        }
        if (!place.has("every")) {
            Fields.forbid(place, "needs \"every\"", "times");
        }
        if (time) {
            return time(place, type, interrupt);
        }
        if (place.has("failed")) {
            return failed(place, type, interrupt);
        }
        return place.has("event") ? event(place, type) : error(place, type, interrupt);
    }

    private Timing time(Place place, String type, boolean interrupt) {
        if (interrupt) {
            Fields.forbid(
                    place, "needs \"interrupt: false\", because a catch that ends its step cannot repeat", "every");
            if (WORKING.contains(type)) {
                place.refuse("A time cannot interrupt a step of type " + type
                        + "; add \"interrupt: false\", or give the step a \"timeLimit\"");
            }
        }
        Timing first = firstFiring(place);
        Integer times = place.has("times") ? place.at("times").node().asInt() : null;
        return new Timing(first.after(), first.at(), fields.positiveDuration(place.at("every")), times);
    }

    private EventWait event(Place place, String type) {
        if (WORKING.contains(type)) {
            place.refuse("A step of type " + type + " cannot catch an event; external, timer, receive and call can");
        }
        return eventWait(place, fields.key(place.at("key")));
    }

    private Catch.ErrorCode error(Place place, String type, boolean interrupt) {
        if (INFALLIBLE.contains(type)) {
            place.refuse("A step of type " + type + " raises no error to catch; task, http, external and call do");
        }
        if (!interrupt) {
            place.at("interrupt")
                    .refuse("An error always ends its step, so its catch cannot have \"interrupt: false\"");
        }
        return new Catch.ErrorCode(fields.requiredName(place.at("error")), fields.optionalName(place.at("result")));
    }

    private Catch.Failed failed(Place place, String type, boolean interrupt) {
        if (INFALLIBLE.contains(type) || type.equals("call")) {
            place.refuse("A step of type " + type + " makes no attempts that could fail; task, http and external do");
        }
        if (!place.at("failed").node().asBoolean(true)) {
            place.at("failed").refuse("\"failed\" can only be true");
        }
        if (!interrupt) {
            place.at("interrupt")
                    .refuse("A failure always ends its step, so its catch cannot have \"interrupt: false\"");
        }
        return new Catch.Failed(fields.optionalName(place.at("result")));
    }

    Timing timer(Place step) {
        if (!step.has("after") && !step.has("at")) {
            step.refuse("A timer needs \"after\" or \"at\"");
        }
        return firstFiring(step);
    }

    private Timing firstFiring(Place place) {
        if (place.has("after")) {
            Fields.forbid(place, "cannot stand beside \"after\"; keep one of them", "at");
        }
        return new Timing(
                fields.duration(place.at("after")), fields.checked(place.at("at"), Evaluate::instant), null, null);
    }

    EventWait eventWait(Place place, @Nullable Value key) {
        return new EventWait(
                fields.requiredName(place.at("event")),
                key,
                Fields.choice(place.at("since"), EventWait.Since.INSTANCE),
                fields.optionalName(place.at("result")));
    }
}
