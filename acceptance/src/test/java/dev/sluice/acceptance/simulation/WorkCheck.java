package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.LEASE;
import static dev.sluice.acceptance.simulation.Promise.RECORDED_ONCE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.TaskContext;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.store.TaskKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows the signatures that handlers, workers and people put on their results into the store. */
final class WorkCheck {
    static final String RUN = "run";
    static final String COMPLETION = "completion";
    static final String NOTE = "note";

    private record Run(String node, boolean mayBeInline, int attempt, String key) {}

    private final World world;
    private final List<Run> runs = new ArrayList<>();
    private final Map<String, Set<String>> visitsByStep = new HashMap<>();
    private final Map<String, String> keyByVisit = new HashMap<>();
    private final Map<String, String> visitByKey = new HashMap<>();
    private final Set<String> recordedKeys = new HashSet<>();
    private final Set<String> completions = new HashSet<>();
    private final Set<String> notes = new HashSet<>();

    WorkCheck(World world) {
        this.world = world;
    }

    /** Gives the number of this run of a handler. */
    int running(String node, boolean mayBeInline, TaskContext task) {
        runs.add(new Run(node, mayBeInline, task.attempt(), task.idempotencyKey()));
        world.totals.count("runs of handlers");
        world.note(node + " runs " + task.step() + " of " + task.instanceId() + " as run " + (runs.size() - 1));
        // A handler is not told its visit, but while the step has had only one there is no doubt.
        Set<String> visits = visitsByStep.getOrDefault(task.instanceId() + " " + task.step(), Set.of());
        if (!mayBeInline && visits.size() == 1) {
            world.check(() -> sawKey(visits.iterator().next(), task.idempotencyKey()));
        }
        return runs.size() - 1;
    }

    void sawKey(String visit, String key) {
        RECORDED_ONCE.require(
                keyByVisit.computeIfAbsent(visit, first -> key).equals(key),
                "the visit %s has two idempotency keys",
                visit);
        RECORDED_ONCE.require(
                visitByKey.computeIfAbsent(key, first -> visit).equals(visit),
                "the visit %s has the idempotency key of another",
                visit);
    }

    boolean hasCompletion(String signature) {
        return completions.contains(signature);
    }

    boolean hasNote(String note) {
        return notes.contains(note);
    }

    void check(Transition transition) {
        for (Stay stay : transition.after().stays()) {
            if (stay.is(TaskKind.HANDLER)) {
                visitsByStep
                        .computeIfAbsent(transition.id() + " " + stay.step(), step -> new HashSet<>())
                        .add(stay.id());
            }
        }
        for (Transition.Entry change : transition.entries("variables.changed")) {
            JsonNode set = change.data().path("set");
            if (set.has(RUN)) {
                checkRun(transition, runs.get(set.path(RUN).asInt()));
            }
            if (set.has(COMPLETION)) {
                checkCompletion(transition, set.path(COMPLETION).asText());
            }
            if (set.has(NOTE)) {
                RECORDED_ONCE.require(notes.add(set.path(NOTE).asText()), "%s is stored twice", set);
            }
        }
    }

    private void checkRun(Transition transition, Run run) {
        RECORDED_ONCE.require(
                recordedKeys.add(run.key()), "%s records a second result under the key of %s", transition.id(), run);
        LEASE.require(
                run.mayBeInline()
                        || transition.before().stays().stream()
                                .anyMatch(stay -> stay.is(TaskKind.HANDLER)
                                        && transition.after().stay(stay.id()) == null
                                        && run.node().equals(stay.task().state().owner())
                                        && stay.visit().failures + 1 == run.attempt()),
                "%s records %s, which has lost its lease",
                transition.id(),
                run);
    }

    /** The signature is the task's id and, for a worker, its token. */
    private void checkCompletion(Transition transition, String signature) {
        Stay stay = transition.before().stay(signature.substring(0, signature.indexOf(' ')));
        RECORDED_ONCE.require(
                stay != null && transition.after().stay(stay.id()) == null && completions.add(signature),
                "the completion %s does not end its wait",
                signature);
        LEASE.require(
                stay.is(TaskKind.PERSON)
                        || signature.endsWith(" " + stay.task().state().token()),
                "the completion %s is recorded for %s",
                signature,
                stay.task());
    }
}
