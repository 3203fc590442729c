package dev.sluice.internal.instance;

import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.VariableDelta;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catches of errors, and of attempts that are spent. */
final class Troubles {
    private Troubles() {}

    static Optional<Catch> catchOfError(Step step, String code) {
        return catchOfCode(step, code).or(() -> catchOfCode(step, Catch.ErrorCode.ANY));
    }

    static Optional<Catch> catchOfFailure(Step step) {
        return step.catches().stream()
                .filter(each -> each.cause() instanceof Catch.Failed)
                .findFirst();
    }

    /** Opens an incident instead, if the variables have no room for what went wrong. */
    static void take(InstanceEdit edit, OpenVisit open, Catch taken, Outcome.Raised trouble) {
        String step = open.visit.step;
        String code = Rejections.brief(trouble.code());
        String message = Rejections.brief(trouble.message());
        String result = taken.cause().result();
        try {
            VariableDelta changes = trouble.variables();
            if (result != null) {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                fields.put("code", code);
                fields.put("message", message);
                fields.put("step", step);
                fields.put("data", trouble.data() == null ? null : Json.parse(trouble.data()));
                changes = withResult(changes, result, edit.bounds().variable(result, fields));
            }
            edit.changeVariables(step, changes);
        } catch (SluiceException e) {
            edit.incidents().open(open, e.getMessage());
            return;
        }
        edit.history().add(new StepEntry.ErrorCaught(step, code, message));
        // An error always ends its step, as there is nothing left of it to go on with.
        edit.visits().interrupt(open, "catch", taken.id());
        edit.walk().goTo(taken.next(), open.visit.route);
    }

    /** Null if it is large and the catch that is taken does not keep it, or if it is nested more deeply than a variable may be. */
    static @Nullable RawJson dataForHistory(InstanceEdit edit, Optional<Catch> taken, @Nullable String data) {
        boolean isKept = taken.filter(caught -> caught.cause().result() != null).isPresent();
        return data != null
                        && (isKept || data.length() <= Input.MOST_UNKEPT_BYTES)
                        && Json.depth(data) <= edit.bounds().limits().get(Limits.Name.NESTING_LEVELS)
                ? RawJson.unlessNull(data)
                : null;
    }

    /** A result goes before whatever a handler did to that variable. */
    static VariableDelta withResult(VariableDelta changes, String result, String json) {
        Map<String, String> set = new HashMap<>(changes.set());
        set.put(result, json);
        return new VariableDelta(
                set,
                changes.unset().stream().filter(name -> !name.equals(result)).collect(Collectors.toSet()));
    }

    private static Optional<Catch> catchOfCode(Step step, String code) {
        return step.catches().stream()
                .filter(each -> each.cause() instanceof Catch.ErrorCode error
                        && error.code().equals(code))
                .findFirst();
    }
}
