package dev.sluice.internal.decision;

import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the step of one version that stands for a step of another. {@code formerly} joins two ids in both directions and
 * for good, so a version that is rolled back to, or one two renames away, is understood as well.
 */
public final class Renames {
    /** Version {@code version} says that {@code step} was {@code former}. */
    private record Rename(int version, String former, String step) {}

    private Renames() {}

    public static void remember(Facts facts, UnitOfWork.Builder unit, FlowDefinition definition, int version) {
        if (renamesIn(definition, version).findAny().isEmpty()) {
            return;
        }
        Optional<Document> before = facts.get(new Read.One(Names.renames(definition.key())));
        Set<List<String>> known = new HashSet<>();
        List<Rename> all = Stream.concat(stored(before), renamesIn(definition, version))
                .filter(rename -> known.add(List.of(rename.former(), rename.step())))
                .toList();
        unit.putNext(
                Names.renames(definition.key()),
                before.map(Document::revision).orElse(Document.ABSENT),
                null,
                Json.write(all));
    }

    /** Empty if there is none, or no single one. */
    public static Optional<Step> successor(Facts facts, FlowDefinition from, String stepId, int toVersion) {
        FlowDefinition to = facts.definition(from.key(), toVersion);
        return to.successorOf(stepId).or(() -> {
            List<Rename> renames = Stream.of(
                            stored(facts.get(new Read.One(Names.renames(from.key())))),
                            renamesIn(from, 0),
                            renamesIn(to, 0))
                    .flatMap(some -> some)
                    .filter(rename -> rename.version() <= toVersion)
                    .toList();
            // Another step of the instance's own version is not this one, whatever its id once meant.
            Set<String> seen = new HashSet<>(from.steps().keySet());
            for (Set<String> ids = Set.of(stepId); !ids.isEmpty(); ) {
                ids = neighbours(renames, ids, seen);
                List<Step> found = ids.stream()
                        .map(to.steps()::get)
                        .filter(Objects::nonNull)
                        .toList();
                if (!found.isEmpty()) {
                    return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
                }
            }
            return Optional.empty();
        });
    }

    private static Set<String> neighbours(List<Rename> renames, Set<String> ids, Set<String> seen) {
        return renames.stream()
                .filter(rename -> ids.contains(rename.step()) || ids.contains(rename.former()))
                .flatMap(rename -> Stream.of(rename.step(), rename.former()))
                .filter(seen::add)
                .collect(Collectors.toSet());
    }

    private static Stream<Rename> renamesIn(FlowDefinition definition, int version) {
        return definition.steps().values().stream()
                .flatMap(step -> step.formerly().stream().map(former -> new Rename(version, former, step.id())));
    }

    private static Stream<Rename> stored(Optional<Document> document) {
        return document.stream().flatMap(found -> Stream.of(Json.read(found.body(), Rename[].class)));
    }
}
