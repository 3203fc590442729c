package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.INBOXES;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Actor;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.TaskList;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out from the published JSON who may answer each person's task, and holds the lists and the answers to that. */
final class InboxCheck {
    static final List<Actor> PEOPLE = List.of(
            Actor.named("clerk").groups(List.of("sales")),
            Actor.named("manager").groups(List.of("sales", "audit")).operator());

    private InboxCheck() {}

    static void check(World world, Checker checker, Changes changes, List<Transition> transitions) {
        transitions.forEach(transition -> checkAnswers(world, transition));
        boolean concernsLists = changes.rows().putDocuments().stream()
                        .anyMatch(document -> document.id().startsWith(TaskList.LENGTHS))
                || transitions.stream()
                        .flatMap(transition -> Stream.concat(
                                transition.before().stays().stream(), transition.after().stays().stream()))
                        .anyMatch(stay -> stay.is(TaskKind.PERSON));
        if (concernsLists) {
            checkLists(world, checker);
        }
    }

    private static void checkAnswers(World world, Transition transition) {
        for (Transition.Entry input : transition.recorded()) {
            if (!input.is("input.succeeded") && !input.is("input.raised") && !input.is("input.failed")) {
                continue;
            }
            for (Stay stay : transition.before().stays()) {
                if (stay.is(TaskKind.PERSON)
                        && stay.visit().route.trail()
                                == input.data().path("path").asLong()
                        && isGuarded(transition.step(stay.step()))) {
                    String by = transition.history().stream()
                            .map(entry -> entry.text("by"))
                            .filter(name -> !name.isEmpty())
                            .findFirst()
                            .orElse("");
                    String assignee = stay.task().content().assignee();
                    List<String> groups = groupsOf(transition.step(stay.step()));
                    INBOXES.require(
                            assignee != null
                                    ? assignee.equals(by)
                                    : PEOPLE.stream()
                                            .anyMatch(person -> person.name().equals(by)
                                                    && (groups.isEmpty()
                                                            || !Collections.disjoint(groups, person.groups()))),
                            "'%s' answers %s",
                            by,
                            stay.task());
                    world.totals.count("guarded tasks answered");
                }
            }
        }
    }

    private static void checkLists(World world, Checker checker) {
        List<String> expected = new ArrayList<>();
        for (Snapshot instance : checker.live()) {
            for (Stay stay : instance.stays()) {
                if (stay.is(TaskKind.PERSON)) {
                    JsonNode step = checker.flow(instance.flow()).step(instance.version(), stay.step());
                    Long due = step.has("due")
                            ? stay.visit().enteredAt
                                    + 1_000
                                            * Long.parseLong(
                                                    step.path("due").asText().replace("s", ""))
                            : null;
                    Position place = TaskList.placeOf(
                            stay.id(), stay.visit().enteredAt, new Asked(false, null, false, null, due));
                    listsOf(step, stay.task().content().assignee())
                            .forEach(list -> expected.add(
                                    list.entry(instance.flow(), place).id()));
                }
            }
        }
        List<String> entries = world.store.scanDocuments(Shelf.TASK_LISTS, "", null, 100_000).stream()
                .map(Document::id)
                .toList();
        INBOXES.require(
                entries.equals(expected.stream().sorted().toList()),
                "the lists have %s, and should have %s",
                entries,
                expected);

        Map<String, Long> uncounted = new TreeMap<>();
        entries.forEach(entry -> uncounted.merge(entry.substring(0, entry.lastIndexOf('/') + 1), 1L, Long::sum));
        for (Shelf shelf : List.of(Shelf.COUNTER_TOTALS, Shelf.COUNTER_DELTAS)) {
            for (Document counts : world.store.scanDocuments(shelf, TaskList.LENGTHS + "/", null, 100_000)) {
                Json.read(counts.body(), JsonNode.class).forEachEntry((name, count) -> {
                    TaskList.Share share = TaskList.Share.parse(name);
                    uncounted.merge(share.list().entriesOf(share.flow()).id(), -count.asLong(), Long::sum);
                });
            }
        }
        INBOXES.require(
                uncounted.values().stream().allMatch(count -> count == 0), "the lengths are out by %s", uncounted);
    }

    private static Stream<TaskList> listsOf(JsonNode step, String assignee) {
        boolean guarded = isGuarded(step);
        if (assignee != null) {
            return Stream.of(guarded ? TaskList.CLAIMED : TaskList.OPEN_CLAIMED, TaskList.ofPerson(assignee, guarded));
        }
        if (!guarded) {
            return Stream.of(TaskList.OPEN_UNCLAIMED);
        }
        return Stream.concat(
                Stream.of(TaskList.UNCLAIMED),
                step.has("candidates") ? groupsOf(step).stream().map(TaskList::ofGroup) : Stream.of(TaskList.ANYONE));
    }

    private static boolean isGuarded(JsonNode step) {
        return step.has("form") || step.has("candidates");
    }

    private static List<String> groupsOf(JsonNode step) {
        return Stream.of("sales", "audit")
                .filter(step.path("candidates").toString()::contains)
                .toList();
    }
}
