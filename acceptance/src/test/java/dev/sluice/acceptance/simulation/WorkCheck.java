package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.LEASE;
import static dev.sluice.acceptance.simulation.Promise.RECORDED_ONCE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.TaskContext;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Follows the signatures that handlers, workers and people put on their results into the store. */
final class WorkCheck {
    static final String RUN = "run";
    static final String COMPLETION = "completion";
    static final String NOTE = "note";

    /** The variable that holds the id of the event that started an instance. */
    static final String CAUSE = "cause";

    static final String NO_CAUSE = "none";

    /** The places that lie in no loop, side path or shared end of branches. */
    private static final Pattern VISITED_ONCE = Pattern.compile("s\\d+(b\\d+s\\d+|c\\d+)*");

    private record Run(String node, boolean mayBeInline, int attempt, String key, boolean isUndo) {}

    private final World world;
    private final Checker checker;
    private final Map<String, String> keyByInlineVisit = new HashMap<>();
    private final List<Run> runs = new ArrayList<>();
    private final Map<String, Set<String>> visitsByStep = new HashMap<>();
    private final Map<String, String> keyByVisit = new HashMap<>();
    private final Map<String, String> visitByKey = new HashMap<>();
    private final Set<String> recordedKeys = new HashSet<>();
    private final Set<String> completions = new HashSet<>();
    private final Set<String> lateCompletions = new HashSet<>();
    private final Map<String, Integer> undoRuns = new HashMap<>();
    private final Set<String> notes = new HashSet<>();

    /** An operator has asked for a repair, so a step may be come to in more ways than its flow has. */
    boolean mayHaveDetours;

    WorkCheck(World world, Checker checker) {
        this.checker = checker;
        this.world = world;
    }

    /** Gives the number of this run of a handler. */
    int running(String node, boolean mayBeInline, TaskContext task) {
        runs.add(new Run(
                node,
                mayBeInline,
                task.attempt(),
                task.idempotencyKey(),
                task.variable(UndoCheck.UNDOING, Object.class) != null));
        world.totals.count("runs of handlers");
        undoRuns.merge(task.instanceId(), runs.getLast().isUndo() ? 1 : 0, Integer::sum);
        world.note(node + " runs " + task.step() + " of " + task.instanceId() + " as run " + (runs.size() - 1));
        // A handler is not told its visit, but while the step has had only one there is no doubt.
        Set<String> visits = visitsByStep.getOrDefault(task.instanceId() + " " + task.step(), Set.of());
        if (!mayBeInline && visits.size() == 1) {
            world.check(() -> sawKey(visits.iterator().next(), task.idempotencyKey()));
        }
        if (mayBeInline
                && !mayHaveDetours
                && VISITED_ONCE.matcher(task.step()).matches()
                && hasOneWayTo(task.step(), checker.flow(task.flow()))) {
            world.check(() -> originOf(task).ifPresent(origin -> sawInlineKey(origin, task)));
        }
        return runs.size() - 1;
    }

    private static boolean hasOneWayTo(String id, PublishedFlow flow) {
        return flow.version() == 1
                && (id.equals(flow.start(1, ""))
                        || flow.at(1).steps().stream()
                                .noneMatch(step -> step.has("steps") || (step.has("branches") && !step.has("join"))));
    }

    /** An inline step's visit is stored nowhere, but on one version the same start and values lead to the same one. */
    private void sawInlineKey(String origin, TaskContext task) {
        String visit = origin + " " + task.flow() + " " + task.step() + " " + task.variable("urgent", Object.class)
                + " " + task.variable(FlowGenerator.COUNT, Object.class);
        String earlier = keyByInlineVisit.putIfAbsent(visit, task.idempotencyKey());
        RECORDED_ONCE.require(
                earlier == null || earlier.equals(task.idempotencyKey()),
                "the inline visit %s has two idempotency keys",
                visit);
        world.totals.add(
                "inline steps run again" + (origin.equals(task.instanceId()) ? "" : " for a trigger"),
                earlier == null ? 0 : 1);
    }

    /** The instance or, before it is stored, the event or tick that is starting it, where that can be told. */
    private Optional<String> originOf(TaskContext task) {
        if (checker.starts.hasStarted(task.instanceId()) || task.instanceId().contains("-")) {
            return Optional.of(task.instanceId());
        }
        if (task.variable(CAUSE, String.class) != null || task.variable("urgent", Object.class) != null) {
            // A kept event starts nothing, but its data may have come to several starts that race for it.
            return Optional.ofNullable(task.variable(CAUSE, String.class))
                    .filter(cause -> !cause.equals(NO_CAUSE) && !checker.events.wasKept(task.flow(), cause));
        }
        // Only where no tick is passed over is the one that is stored the one that runs, and only for the lease's
        // holder.
        return world.store.findExpiredLeases(TaskTable.EXECUTABLE, Long.MAX_VALUE, 1_000).stream()
                .filter(chore -> chore.flow().equals(task.flow())
                        && chore.id().startsWith("tcron-")
                        && chore.state().owner().equals(runs.getLast().node()))
                .filter(chore -> checker.flow(task.flow())
                        .content(1)
                        .at("/triggers/tick/missed")
                        .asText()
                        .equals("all"))
                .map(chore -> chore.content().body())
                .findAny();
    }

    void sawKey(String visit, String key) {
        RECORDED_ONCE.require(
                keyByVisit.computeIfAbsent(visit, first -> key).equals(key),
                "the visit %s has two idempotency keys",
                visit);
        RECORDED_ONCE.require(
                visitByKey.computeIfAbsent(key, first -> visit).equals(visit) || checker.ledger.isRepeatedUndo(key),
                "the visit %s has the idempotency key of another",
                visit);
    }

    int undoRuns(String instance) {
        return undoRuns.getOrDefault(instance, 0);
    }

    boolean hasCompletion(String signature) {
        return completions.contains(signature);
    }

    boolean hasNote(String note) {
        return notes.contains(note);
    }

    void checkLate(Transition.Entry late) {
        JsonNode signature = late.data().path("result").path(COMPLETION);
        RECORDED_ONCE.require(
                signature.isMissingNode() || lateCompletions.add(signature.asText()), "%s is noted twice", late);
    }

    void check(Transition transition) {
        transition.entries("attempt.late").forEach(this::checkLate);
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
            if (set.path(NOTE).isTextual()) {
                RECORDED_ONCE.require(notes.add(set.path(NOTE).asText()), "%s is stored twice", set);
            }
        }
    }

    private void checkRun(Transition transition, Run run) {
        RECORDED_ONCE.require(
                recordedKeys.add(run.key()) || run.isUndo(),
                "%s records a second result under the key of %s",
                transition.id(),
                run);
        LEASE.require(
                run.mayBeInline()
                        || transition.before().stays().stream()
                                .anyMatch(stay -> stay.is(TaskKind.HANDLER)
                                        && transition.after().stay(stay.id()) == null
                                        && !stay.isLate()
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
                stay != null
                        && !stay.isLate()
                        && transition.after().stay(stay.id()) == null
                        && completions.add(signature),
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
