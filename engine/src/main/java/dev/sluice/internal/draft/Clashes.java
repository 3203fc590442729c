package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.DraftConflictException.Conflict;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the writes of a patch that would undo, or be lost in, what has changed since its author looked.
 *
 * @param since the parts that have changed
 * @param flow the newest
 * @param isStrict whether a write also clashes with a change to the same value
 */
record Clashes(NavigableSet<String> since, JsonNode flow, boolean isStrict) {
    private static final Pattern STEP_CATCH_OR_TRIGGER = Pattern.compile("/triggers/[^/]*|/steps/[^/]*(/catch/[^/]*)?");

    List<Conflict> of(Patch patch) {
        if (since.isEmpty()) {
            return List.of();
        }
        List<Conflict> direct =
                conflicts(patch, write -> isInsideTouched(write) || overwritesTouched(write) || takesNewId(write));
        if (!direct.isEmpty()) {
            return direct;
        }
        List<Link> broken = Link.brokenIn(patch.applyTo(flow)).stream()
                .filter(link -> isTouched(link.step()) || isTouched(link.field()))
                .toList();
        return conflicts(patch, write -> broken.stream().anyMatch(link -> breaks(write, link)));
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
        JsonNode theirs = flow.at(write.path());
        return STEP_CATCH_OR_TRIGGER.matcher(write.path()).matches()
                && !theirs.isEmpty()
                && !theirs.equals(write.value())
                && theirs.propertyStream().allMatch(field -> {
                    String inner = Patch.inside(write.path(), field.getKey());
                    return since.contains(inner) || !touchedInside(inner).isEmpty();
                });
    }

    /** The write leads to a step that has gone since, or removes one that has been led to since. */
    private boolean breaks(Patch.Write write, Link link) {
        return flow.at(link.step()).isMissingNode()
                ? isTouched(link.step()) && isWithin(link.field(), write.path().replaceFirst("/-$", ""))
                : isTouched(link.field()) && isWithin(link.step(), write.path());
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
