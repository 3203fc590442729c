package dev.sluice.internal.format;

import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.WaitReader;
import dev.sluice.internal.language.StepTypes;
import dev.sluice.internal.step.StepType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the catches of a step, or of the flow. */
final class CatchReader {

    private final Fields fields;

    CatchReader(Fields fields) {
        this.fields = fields;
    }

    List<Catch> read(Place step) {
        return read(
                step,
                step.at("type").textOr(""),
                next -> step.name().equals(fields.outline().scopeOf(next)));
    }

    List<Catch> readOfFlow(Place flow) {
        return read(flow, "scope", next -> true);
    }

    private List<Catch> read(Place owner, String type, Predicate<String> isInside) {
        List<Catch> catches = new ArrayList<>();
        // A scope may take an error inside, and again outside if the path that handles it raises it anew.
        Set<List<Object>> taken = new HashSet<>();
        for (Place place : Fields.inIdOrder(owner.at("catch"))) {
            boolean interrupt = place.at("interrupt").node().asBoolean(true);
            boolean inside = isInside.test(place.at("next").textOr(""));
            Catch.Cause cause = cause(place, type, interrupt);
            if (cause instanceof Catch.ErrorCode error
                    && !error.code().isEmpty()
                    && !taken.add(List.of(inside, error.code()))) {
                place.at("error")
                        .refuse("Another catch of this step already takes the error " + Wording.quote(error.code()));
            }
            if (cause instanceof Catch.Failed && !taken.add(List.of(inside))) {
                place.at("failed").refuse("Another catch of this step already has \"failed\"");
            }
            Fields ofNext = inside && !owner.path().isEmpty() ? fields.within(owner.name()) : fields;
            catches.add(new Catch(
                    fields.id(place, place.name()), cause, interrupt, ofNext.reference(place.at("next")), inside));
        }
        return List.copyOf(catches);
    }

    private Catch.Cause cause(Place place, String type, boolean interrupt) {
        boolean time = place.has("after") || place.has("at") || place.has("every");
        long causes = Stream.of(time, place.has("event"), place.has("when"), place.has("error"), place.has("failed"))
                .filter(present -> present)
                .count();
        if (causes != 1) {
            if (place.node().isObject()) {
                place.refuse(
                        "A catch needs exactly one cause: a time (\"after\" or \"at\"), an \"event\", a condition (\"when\"), an \"error\" or \"failed\"");
            }
            return new Catch.ErrorCode("", null);
        }
        if (!place.has("event")) {
            Fields.forbid(place, "belongs to a catch of an event", "key", "since");
        }
        if (time || place.has("when")) {
            Fields.forbid(place, "belongs to a catch of an event, an error or a failure", "result");
        }
        if (!place.has("every")) {
            Fields.forbid(place, "needs \"every\"", "times");
        }
        if (time) {
            return time(place, interrupt);
        }
        if (place.has("when")) {
            return new Catch.Condition(Objects.requireNonNull(fields.notText(place.at("when"), "a condition")));
        }
        if (place.has("failed")) {
            return failed(place, type, interrupt);
        }
        return place.has("event")
                ? WaitReader.event(place, fields, fields.key(place.at("key")))
                : error(place, type, interrupt);
    }

    private Timing time(Place place, boolean interrupt) {
        if (interrupt) {
            Fields.forbid(
                    place, "needs \"interrupt: false\", because a catch that ends its step cannot repeat", "every");
        }
        Timing first = WaitReader.firstFiring(place, fields);
        Integer times = place.has("times") ? place.at("times").node().asInt() : null;
        return new Timing(first.after(), first.at(), fields.positiveDelay(place.at("every")), times);
    }

    private Catch.ErrorCode error(Place place, String type, boolean interrupt) {
        if (lacks(type, Catch.Kind.ERROR)) {
            place.refuse(
                    "A step of type " + type + " raises no error to catch; " + thoseWith(Catch.Kind.ERROR) + " do");
        }
        if (!interrupt && lacks(type, Catch.Kind.SIGNAL)) {
            place.at("interrupt")
                    .refuse("An error always ends its step, so its catch cannot have \"interrupt: false\"; "
                            + thoseWith(Catch.Kind.SIGNAL) + " can take one from a raise step that way");
        } else if (!interrupt && place.at("error").textOr("").equals(Catch.ErrorCode.ANY)) {
            place.at("interrupt")
                    .refuse("Only a raise step's error can leave its scope running, and \"*\" does not take those");
        }
        return new Catch.ErrorCode(fields.requiredName(place.at("error")), fields.optionalName(place.at("result")));
    }

    private Catch.Failed failed(Place place, String type, boolean interrupt) {
        if (lacks(type, Catch.Kind.FAILED)) {
            place.refuse("A step of type " + type + " makes no attempts that could fail; "
                    + thoseWith(Catch.Kind.FAILED) + " do");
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

    /** A type that is unknown, or has no catches at all, has been reported already. */
    private static boolean lacks(String type, Catch.Kind kind) {
        return StepTypes.named(type)
                .map(StepType::catches)
                .filter(kinds -> !kinds.isEmpty() && !kinds.contains(kind))
                .isPresent();
    }

    private static String thoseWith(Catch.Kind kind) {
        List<String> names = StepTypes.ALL.stream()
                .filter(type -> type.catches().contains(kind))
                .map(StepType::name)
                .toList();
        return String.join(", ", names.subList(0, names.size() - 1)) + " and " + names.getLast();
    }
}
