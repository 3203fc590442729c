package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.UNDONE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FetchedTask;
import dev.sluice.TaskContext;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What handlers, workers and people have really done, by idempotency key, whatever the engine has heard of it. */
final class Ledger {
    /** One run of a handler, or one lease of a worker, who may give it several answers. */
    static final class Attempt {
        private final List<JsonNode> results = new ArrayList<>();
        private boolean hasFailed;
        private boolean hasRaised;

        void succeed(Object result) {
            results.add(treeOf(result));
        }

        void fail() {
            hasFailed = true;
        }

        void raise() {
            hasRaised = true;
        }

        private boolean isOut() {
            return results.isEmpty() && !hasFailed && !hasRaised;
        }
    }

    /** All attempts under one key. */
    static final class Work {
        private final List<Attempt> attempts = new ArrayList<>();

        /** A person's answers are nothing until they are taken. */
        private final Attempt byHand = new Attempt();

        private final Map<String, JsonNode> seen = new HashMap<>();
        /** Those that ran inline, before the visit was stored. Only a migration can give such a step an undo. */
        private List<Attempt> inline = List.of();

        private Token visit;
        private int lostLeases;
        private boolean isLeftAlone;
        private boolean isForgotten;
        private boolean hasRecordedFailure;

        /** An undo that was cut off has been begun again, and the attempts of the two cannot be told apart. */
        private boolean isRepeated;

        /** The engine waits for no attempt from now on. If it is {@code forgotten}, it has an undo that will never run. */
        void leaveAlone(boolean forgotten) {
            isLeftAlone = true;
            isForgotten = forgotten;
            check();
        }

        void noteFailure() {
            hasRecordedFailure = true;
        }

        boolean mayBeInDoubt() {
            return lostLeases > 0
                    || byHand.hasFailed
                    || Stream.concat(inline.stream(), attempts.stream()).anyMatch(attempt -> attempt.hasFailed);
        }

        boolean hasGiven(JsonNode result) {
            return byHand.results.contains(result)
                    || attempts.stream().anyMatch(attempt -> attempt.results.contains(result));
        }

        private void check() {
            if (isLeftAlone && !isRepeated) {
                UNDONE.require(
                        attempts.stream().filter(Attempt::isOut).count() <= lostLeases,
                        "an attempt at %s is out, and nothing waits for it",
                        visit);
                UNDONE.require(
                        !isForgotten
                                || (!hasRecordedFailure && attempts.stream().allMatch(attempt -> attempt.hasRaised)),
                        "%s may have taken effect, and is not on record",
                        visit);
            }
        }
    }

    /** Variables that do not change under a visit. */
    private static final List<String> FIXED = List.of("item", UndoCheck.UNDOING);

    private final World world;
    private final Map<String, Work> byKey = new HashMap<>();
    private final Map<String, Work> byTask = new HashMap<>();
    private final Map<String, List<Attempt>> inlineByKey = new HashMap<>();
    private final Map<String, Attempt> byLease = new HashMap<>();

    Ledger(World world) {
        this.world = world;
    }

    Attempt running(String node, boolean mayBeInline, TaskContext task) {
        Work work = byKey.get(task.idempotencyKey());
        Attempt attempt = new Attempt();
        if (work != null && (!mayBeInline || isLeasedTo(node, work))) {
            world.check(() -> begin(work, attempt, task.input(Object.class), task.variables()));
        } else if (work == null && mayBeInline) {
            inlineByKey
                    .computeIfAbsent(task.idempotencyKey(), key -> new ArrayList<>())
                    .add(attempt);
        }
        return attempt;
    }

    void fetched(FetchedTask task) {
        Attempt attempt = new Attempt();
        byLease.put(task.id() + task.token(), attempt);
        begin(byKey.get(task.idempotencyKey()), attempt, task.input(), task.variables());
    }

    Attempt answering(String task, String token) {
        return token == null ? byTask.get(task).byHand : byLease.get(task + token);
    }

    boolean isRepeatedUndo(String key) {
        return byKey.containsKey(key) && byKey.get(key).isRepeated;
    }

    /** Null for a visit that has never been stored as one to attempt. */
    Work of(Token token) {
        return byTask.get(token.taskId);
    }

    void stored(Course course, Token token) {
        if (byTask.containsKey(token.taskId)) {
            return;
        }
        Work work = byKey.computeIfAbsent(token.trail.key(course.id), key -> new Work());
        work.isRepeated = work.visit != null;
        Promise.RECORDED_ONCE.require(
                !work.isRepeated || token.isPartOfAnUndo(),
                "%s of %s has the idempotency key of another",
                token,
                course.id);
        world.totals.add("undos begun again under their key", work.isRepeated ? 1 : 0);
        work.visit = token;
        work.inline = inlineByKey.getOrDefault(token.trail.key(course.id), List.of());
        FIXED.forEach(name -> work.seen.put(name, course.variables.get(name, token.holder)));
        byTask.put(token.taskId, work);
    }

    /** Notes the leases that the commit takes from their holders: those that have run out, or that an incident ends. */
    void noteLostLeases(Transition transition) {
        for (Stay stay : transition.before().stays()) {
            TaskState lease = stay.task().state();
            Stay after = transition.after().stay(stay.id());
            if (lease.status() == TaskStatus.LOCKED
                    && byTask.containsKey(stay.id())
                    && (after == null
                            || !lease.token().equals(after.task().state().token()))
                    && (lease.dueAt() <= world.now() || opensIncident(transition, stay) || isRequest(stay))) {
                byTask.get(stay.id()).lostLeases++;
            }
        }
    }

    /** No handler of the simulation's sees an {@code http} step's attempt, which always fails. */
    private static boolean isRequest(Stay stay) {
        return stay.is(TaskKind.HANDLER) && stay.visit().channel == null;
    }

    private static boolean opensIncident(Transition transition, Stay stay) {
        return transition.entries("incident.opened").stream()
                .anyMatch(incident -> incident.step()
                                .equals(transition
                                        .flow()
                                        .at(transition.after().version())
                                        .successor(stay.step()))
                        && !incident.data().has("error"));
    }

    boolean isStillStored(Token token) {
        return world.store.findTask(token.taskId).isPresent();
    }

    private boolean isLeasedTo(String node, Work work) {
        return world.store
                .findTask(work.visit.taskId)
                .filter(task -> node.equals(task.state().owner()))
                .isPresent();
    }

    private void begin(Work work, Attempt attempt, Object input, Map<String, Object> variables) {
        work.attempts.add(attempt);
        work.check();
        world.totals.add("attempts that began after their step was interrupted", work.visit.hasEnded ? 1 : 0);
        UNDONE.require(
                work.isRepeated || work.visit.input.isMissingNode() || work.visit.input.equals(treeOf(input)),
                "%s is given %s for %s",
                work.visit,
                input,
                work.visit.input);
        work.seen.forEach((name, value) -> UNDONE.require(
                work.isRepeated || value.equals(treeOf(variables.get(name))),
                "%s should see %s as %s, in %s",
                work.visit,
                name,
                value,
                variables));
    }

    private static JsonNode treeOf(Object value) {
        return Json.read(Json.write(value), JsonNode.class);
    }
}
