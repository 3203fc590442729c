package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.NO_ORPHANS;
import static dev.sluice.acceptance.simulation.Promise.PATHS;
import static dev.sluice.acceptance.simulation.Promise.UNDONE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.acceptance.simulation.Token.Kind;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps each instance's {@link Course}. After every commit, the store must have exactly its tokens and its record. */
final class CourseCheck {
    private final World world;
    private final Ledger ledger;
    private final FamilyCheck families = new FamilyCheck();
    private final Map<String, Course> live = new LinkedHashMap<>();

    CourseCheck(World world, Ledger ledger) {
        this.world = world;
        this.ledger = ledger;
    }

    boolean isWithdrawnOrOver(String id) {
        return !live.containsKey(id) || live.get(id).isWithdrawn;
    }

    void check(Transition transition) {
        Snapshot after = transition.after();
        Course course = live.computeIfAbsent(
                after.id(),
                id -> new Course(
                        id, transition.flow().at(after.version()), families.callerOf(after), ledger, world.totals));
        ledger.noteLostLeases(transition);
        new PathCheck(transition, course, families).run();
        PATHS.require(
                course.version.number == after.version(), "%s has changed its version with no migration", course.id);
        if (!after.isLive()) {
            live.remove(course.id);
            return;
        }
        PATHS.require(!course.membersOf(null).isEmpty(), "%s has no path left, and does not end", course.id);
        compareVisits(course, after);
        compareRecord(course, after);
        families.noteCalls(course);
        ConditionCheck.requireNonePending(course);
        FreeJoinCheck.requireNoneReady(course, after);
    }

    void requireRest() {
        for (Course course : live.values()) {
            for (Token token : course.those(token -> !token.hasIncident)) {
                if (token.is(Kind.UNDO)) {
                    course.undo.requireBusy(token);
                }
                Promise.NOT_STRANDED.require(
                        token.is(Kind.LOOP)
                                ? !course.membersOf(token).isEmpty()
                                : !course.version.type(token.step).equals("raise"),
                        "%s stands still at %s",
                        course.id,
                        token);
            }
        }
        NO_ORPHANS.require(
                documentsUnder(Shelf.DEEDS.key("")).size()
                        == live.values().stream()
                                .mapToInt(course -> course.undo.record.size())
                                .sum(),
                "more is on record than live instances have to undo");
    }

    private void compareVisits(Course course, Snapshot stored) {
        List<Token> left = new ArrayList<>(course.tokens);
        IdentityHashMap<Stay, Token> found = new IdentityHashMap<>();
        List<Stay> stays =
                stored.stays().stream().filter(stay -> !stay.isLate()).toList();
        for (Stay stay : stays) {
            Token token = left.stream()
                    .filter(each -> each.step.equals(stay.step())
                            && each.is(Kind.ENTRY) == stay.is(TaskKind.ENTRY)
                            && each.trail.is(stay.visit().route.trail()))
                    .findFirst()
                    .orElseThrow(() -> PATHS.broken(
                            "no path leads %s to %s; it should stand at %s", course.id, stay.task(), course.tokens));
            left.remove(token);
            found.put(stay, token);
            token.taskId = stay.id();
            token.serial = stay.visit().serial;
            token.sidePaths = 0;
            token.hasIncident = stay.visit().incident != null;
        }
        PATHS.require(left.isEmpty(), "%s has lost its paths at %s", course.id, left);
        for (Stay stay : stays) {
            compare(course, found.get(stay), stay);
            compareWaits(course, found.get(stay), stay);
        }
        stays.stream()
                .filter(stay -> stay.is(TaskKind.PERSON) || stay.task().kind().isLeasedForAttempts())
                .forEach(stay -> ledger.stored(course, found.get(stay)));
    }

    private static void compare(Course course, Token token, Stay stay) {
        Visit visit = stay.visit();
        PATHS.require(
                Objects.equals(Within.idOf(visit.route.within()), token.holder == null ? null : token.holder.taskId)
                        && Objects.equals(visit.route.joinId(), token.join == null ? null : token.join.taskId),
                "%s should be %s, for the join %s",
                stay.task(),
                token,
                token.join);
        if (token.isFrame()) {
            long paths = course.membersOf(token).stream()
                    .filter(member -> member.join == null)
                    .count();
            PATHS.require(paths > 0 && paths == visit.frame.paths, "%s should have %s paths", stay.task(), paths);
            ObjectNode variables = Json.MAPPER.createObjectNode();
            if (visit.input != null) {
                Json.read(visit.input, JsonNode.class)
                        .forEachEntry((name, json) -> variables.set(name, Json.read(json.asText(), JsonNode.class)));
            }
            if (token.variables.get(UndoCheck.UNDOING) instanceof ObjectNode undoing) {
                Stream.of("input", "result")
                        .filter(field -> undoing.get(field).isMissingNode())
                        .forEach(field -> undoing.set(
                                field, variables.path(UndoCheck.UNDOING).path(field)));
            }
            Promise.VARIABLES.require(
                    variables.equals(token.variables),
                    "%s of %s has %s, and should have %s",
                    token,
                    course.id,
                    variables,
                    token.variables);
        }
    }

    private static void compareWaits(Course course, Token token, Stay stay) {
        Map<String, JsonNode> waits = new TreeMap<>(course.waitingCatchesOf(token));
        if (token.is(Kind.WAIT)) {
            waits.put("", course.stepOf(token));
        }
        waits.values().removeIf(wait -> !wait.has("after") && !wait.has("at") && !wait.has("event"));
        Set<String> armed = new HashSet<>();
        stay.visit().timers.forEach(timer -> armed.add(timer.catchId()));
        stay.visit().subscriptions.forEach(subscription -> armed.add(subscription.catchId()));
        Promise.NOT_STRANDED.require(
                armed.equals(waits.keySet()) || (token.is(Kind.FLOW) && token.hasIncident),
                "%s should wait for %s",
                stay.task(),
                waits);
    }

    private void compareRecord(Course course, Snapshot stored) {
        List<Stay> late = stored.stays().stream().filter(Stay::isLate).toList();
        UNDONE.require(
                late.size() == course.undo.awaited.size()
                        && course.undo.awaited.stream().allMatch(deed -> stored.stay(deed.visit.taskId) != null)
                        // A node may give back a lease before its attempt has begun. Whoever claims it next settles the
                        // deed.
                        && late.stream()
                                .map(Stay::task)
                                .allMatch(task -> task.state().status() == TaskStatus.LOCKED
                                        || (task.kind().isLeasedForAttempts()
                                                && task.state().status() == TaskStatus.PENDING)),
                "%s should await %s, and has %s",
                course.id,
                course.undo.awaited,
                late);
        List<Long> paths = documentsUnder(Deed.list(course.id)).stream()
                .map(document ->
                        Json.read(document.body(), JsonNode.class).path("trail").asLong())
                .toList();
        UNDONE.require(
                paths.reversed()
                        .equals(course.undo.record.stream()
                                .map(deed -> deed.visit.trail.number())
                                .toList()),
                "%s should have %s on record, and has %s",
                course.id,
                course.undo.record,
                paths);
    }

    private List<Document> documentsUnder(DocumentKey prefix) {
        return world.store.scanDocuments(prefix.shelf(), prefix.id(), null, 100_000);
    }
}
