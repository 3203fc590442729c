package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.DraftConflictException.Conflict;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the writes of a patch that would undo, or be lost in, what has changed since its author looked.
 *
 * @param since the parts that have changed
 * @param flow the newest
 * @param isStrict whether a write also clashes with a change to the same value
 */
record Clashes(NavigableSet<String> since, JsonNode flow, boolean isStrict) {
    private static final Pattern STEP_CATCH_OR_TRIGGER =
            Pattern.compile("/triggers/[^/]*|(?:/steps/[^/]*+)++|(?:/steps/[^/]*+)*+/catch/[^/]*");

    List<Conflict> of(Patch patch) {
        if (since.isEmpty()) {
            return List.of();
        }
        StepPlaces now = new StepPlaces(flow);
        List<Conflict> direct = conflicts(
                patch,
                write -> isInsideTouched(write)
                        || overwritesTouched(write)
                        || takesNewId(write)
                        || missesMovedStep(write, patch, now));
        if (!direct.isEmpty()) {
            return direct;
        }
        JsonNode result = patch.applyTo(flow);
        StepPlaces then = new StepPlaces(result);
        List<String> doubles = then.stepsByPath().keySet().stream()
                .filter(step -> !now.stepsByPath().containsKey(step))
                .filter(step -> then.namesakes(step).stream().anyMatch(this::isNew))
                .toList();
        List<Link> broken = Link.brokenIn(result, then);
        List<String> misled = broken.stream()
                .filter(link -> hasLostItsStep(link, now))
                .map(Link::field)
                .toList();
        List<String> needed = broken.stream()
                .filter(link -> isTouched(link.field()))
                .flatMap(link -> link.targetsIn(now).stream())
                .filter(step -> !then.stepsByPath().containsKey(step))
                .toList();
        return conflicts(patch, write -> {
            String path = write.path().replaceFirst("/-$", "");
            return Stream.of(doubles, misled, needed).flatMap(List::stream).anyMatch(part -> isWithin(part, path))
                    || doubles.stream().anyMatch(step -> isWithin(path, step));
        });
    }

    private List<Conflict> conflicts(Patch patch, Predicate<Patch.Write> clashes) {
        return patch.writes().stream()
                .filter(write -> !isWithin(write.path(), Touches.LAYOUT))
                .filter(clashes)
                .map(write ->
                        new Conflict(write.path(), Patch.plain(write.value()), Patch.plain(flow.at(write.path()))))
                .toList();
    }

    private boolean isInsideTouched(Patch.Write write) {
        String path = write.path();
        boolean changes = isStrict || !flow.at(path).equals(write.value());
        for (int end = path.lastIndexOf('/'); end >= 0; end = path.lastIndexOf('/', end - 1)) {
            String outer = path.substring(0, end);
            // In a list whose items have moved, the index may no longer mean the same one.
            if (since.contains(outer) && (changes || flow.at(outer).isArray())) {
                return true;
            }
        }
        return changes && since.contains(path);
    }

    private boolean overwritesTouched(Patch.Write write) {
        return touchedInside(write.path()).stream()
                .anyMatch(inner -> isStrict
                        || !flow.at(inner)
                                .equals(write.value()
                                        .at(inner.substring(write.path().length()))));
    }

    /** Two that were added under one id are two, even if the one has all the fields of the other. */
    private boolean takesNewId(Patch.Write write) {
        return STEP_CATCH_OR_TRIGGER.matcher(write.path()).matches()
                && isNew(write.path())
                && !flow.at(write.path()).equals(write.value());
    }

    private boolean isNew(String path) {
        JsonNode part = flow.at(path);
        return !part.isEmpty()
                && part.propertyStream().allMatch(field -> {
                    String inner = Patch.inside(path, field.getKey());
                    return since.contains(inner) || !touchedInside(inner).isEmpty();
                });
    }

    /** To unset what has gone is no clash, but it lives on if its step has been moved, unless this is the same move. */
    private boolean missesMovedStep(Patch.Write write, Patch patch, StepPlaces now) {
        String step = StepPlaces.stepAround(write.path());
        return !step.isEmpty()
                && !now.stepsByPath().containsKey(step)
                && isTouched(step)
                && now.namesakes(step).stream()
                        .anyMatch(moved -> patch.writes().stream()
                                .noneMatch(other -> other.value().isObject() && isWithin(moved, other.path())));
    }

    /** Of a removed scope only the scope is remembered, so a link that reaches anywhere may have led into any. */
    private boolean hasLostItsStep(Link link, StepPlaces now) {
        Stream<String> places =
                link.places().isEmpty() ? since.stream().filter(StepPlaces::isStep) : link.places().stream();
        return places.anyMatch(step -> isTouched(step) && !now.stepsByPath().containsKey(step));
    }

    private boolean isTouched(String path) {
        return since.contains(path) || (!path.isEmpty() && isTouched(path.substring(0, path.lastIndexOf('/'))));
    }

    private NavigableSet<String> touchedInside(String path) {
        // '0' is the character after '/'.
        return since.subSet(path + "/", true, path + "0", false);
    }

    private static boolean isWithin(String path, String outer) {
        return (path + "/").startsWith(outer + "/");
    }
}
