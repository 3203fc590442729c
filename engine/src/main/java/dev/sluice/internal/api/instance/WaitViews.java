package dev.sluice.internal.api.instance;

import dev.sluice.Wait;
import dev.sluice.internal.api.request.FlowStates;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.instance.Locals;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.search.HeldInstances;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.Frame;
import dev.sluice.internal.state.IncidentBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.step.call.CallProgress;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says where an instance waits, and why. It remembers what it has looked up, so it is for one request. */
final class WaitViews {
    private final Node node;
    private final Reach reach;
    private final FlowStates flows;
    private final ThrottleReasons throttles;
    private @Nullable Set<String> handlersOfAllNodes;

    WaitViews(Node node, Reach reach) {
        this.reach = reach;
        this.node = node;
        this.flows = new FlowStates(node);
        this.throttles = new ThrottleReasons(node);
    }

    /** {@code justStarted} says that the flow is known to be running. */
    List<Wait> of(InstanceRow instance, List<TaskRow> tasks, boolean justStarted) {
        // The state is read before the versions, in case they are those of a new flow with an old key.
        String hold = holdOn(instance, justStarted);
        List<Wait> waits = new ArrayList<>();
        for (TaskRow task : tasks) {
            // A step's further frames have no step of their own in the store, so that each path is counted once.
            String step = task.kind() == TaskKind.SCOPE
                    ? Visit.of(task).step
                    : task.content().step();
            // A join is stored from the moment of its fork, but no path stands there until one has arrived.
            if (step != null && (task.branches() == null || task.branches().anyArrived())) {
                Visit visit = withAllKeys(task);
                Wait.Children children =
                        task.kind() == TaskKind.CALL ? childrenOf(task, progressOf(visit), justStarted) : null;
                Step defined = node.catalog
                        .definition(instance.flow(), instance.head().version())
                        .find(step);
                Waiting wait =
                        task.kind() != TaskKind.ENTRY && defined != null && defined.action() instanceof Waiting action
                                ? action
                                : null;
                Frame frame = visit.frame;
                String reason = hold + reasonAt(task, visit, wait) + troubleOf(children);
                waits.add(new Wait(
                        step,
                        defined == null ? "unknown" : defined.type(),
                        Instant.ofEpochMilli(visit.enteredAt),
                        reason,
                        timersOf(task, visit),
                        eventsOf(visit),
                        task.kind().isAnsweredFromOutside() ? task.id() : null,
                        task.id(),
                        visit.incident == null ? null : visit.incident.id(),
                        children,
                        Within.idOf(visit.route.within()),
                        frame == null || visit.input == null
                                ? null
                                : Unparsed.values(Locals.parse(visit.input), Collections::unmodifiableMap),
                        wait == null ? null : wait.progressOf(visit),
                        frame == null ? null : frame.item,
                        frame == null || frame.undoes == null ? null : frame.undoes.step()));
            }
        }
        waits.sort(Comparator.comparing(Wait::since).thenComparing(Wait::step).thenComparing(Wait::id));
        return waits;
    }

    List<String> heldAt(InstanceRow instance, List<TaskRow> tasks, boolean justStarted) {
        return holdOn(instance, justStarted).isEmpty() ? List.of() : HeldInstances.readySteps(tasks, node.now());
    }

    private String holdOn(InstanceRow instance, boolean justStarted) {
        boolean isStopped = !justStarted && flows.of(instance.flow()).stopped();
        return instance.head().status() == InstanceStatus.PAUSED
                ? "The instance is paused. "
                : isStopped ? "The flow is stopped. " : "";
    }

    private Wait.Children childrenOf(TaskRow task, CallProgress call, boolean justStarted) {
        boolean mayLook = !justStarted && reach.covers(call.flow);
        InstanceFilter troubled = new InstanceFilter();
        troubled.idPrefix = CallProgress.childIdPrefix(task.id());
        troubled.hasIncident = true;
        long withIncident = mayLook ? node.store.countInstances(InstanceTable.LIVE, troubled) : 0;
        return new Wait.Children(
                call.flow,
                call.total,
                call.done,
                withIncident,
                mayLook && flows.of(call.flow).stopped());
    }

    private static String troubleOf(Wait.@Nullable Children children) {
        if (children == null) {
            return "";
        }
        long troubled = children.withIncident();
        return (troubled == 0
                        ? ""
                        : troubled == 1 ? " 1 child has an incident." : " " + troubled + " children have incidents.")
                + (children.flowStopped() ? " Flow " + children.flow() + " is stopped." : "");
    }

    private String reasonAt(TaskRow task, Visit visit, @Nullable Waiting wait) {
        if (visit.incident != null) {
            return "An incident is open: " + IncidentBody.of(visit.incident).message();
        }
        boolean leased = task.state().status() == TaskStatus.LOCKED;
        if (!leased && visit.failures > 0 && task.state().dueAt() > node.now()) {
            return "Attempt " + visit.failures + " failed, and the next is due at "
                    + Times.text(task.state().dueAt()) + ": " + visit.lastFailure;
        }
        Optional<String> throttled = leased ? Optional.empty() : throttles.of(visit.throttle);
        if (throttled.isPresent()) {
            return throttled.get();
        }
        return switch (task.kind()) {
            case HANDLER -> handlerReason(visit.channel, leased);
            case WORKER ->
                leased
                        ? "The worker " + task.state().owner() + " has it until "
                                + Times.text(task.state().dueAt()) + "."
                        : "Waiting for a worker to fetch the topic " + visit.channel + ".";
            case PERSON ->
                "Waiting for "
                        + Objects.requireNonNullElse(
                                task.content().assignee(),
                                someoneOf(Asked.of(visit).candidates())) + " to complete it.";
            case TIMER -> "Waiting until " + Times.text(visit.timers.getFirst().dueAt()) + ".";
            case RECEIVE ->
                "Waiting for the event "
                        + (visit.keys != null ? visit.keys.first() : visit.subscriptions.getFirst()).type() + ".";
            case JOIN ->
                "Waiting for "
                        + Objects.requireNonNull(task.branches()).pending().size() + " more of its branches.";
            case CALL -> callReason(progressOf(visit));
            case SCOPE, STEP -> Objects.requireNonNull(wait).describe(visit);
            case ENTRY, ALARM, CHORE, SUBSCRIPTION -> "Waiting for its turn.";
        };
    }

    private static String someoneOf(@Nullable List<String> groups) {
        return groups == null ? "a person" : "someone in " + String.join(" or ", groups);
    }

    private String handlerReason(@Nullable String handler, boolean leased) {
        if (handler == null) {
            return leased ? "The request is being made." : "Waiting for a node to make the request.";
        }
        if (leased) {
            return "The handler " + handler + " is running.";
        }
        return someNodeHas(handler)
                ? "Waiting for a node to run the handler " + handler + "."
                : "No running node has the handler " + handler + ".";
    }

    private boolean someNodeHas(String handler) {
        if (node.catalog.hasHandler(handler)) {
            return true;
        }
        if (handlersOfAllNodes == null) {
            handlersOfAllNodes = node.janitor.handlersOfRunningNodes();
        }
        return handlersOfAllNodes.contains(handler);
    }

    private static CallProgress progressOf(Visit visit) {
        return Objects.requireNonNull(visit.state(CallProgress.class));
    }

    private static String callReason(CallProgress call) {
        return call.forEach
                ? "Waiting for " + (call.total - call.done) + " of " + call.total + " instances of flow " + call.flow
                        + "."
                : "Waiting for an instance of flow " + call.flow + ".";
    }

    private static List<Wait.Timer> timersOf(TaskRow task, Visit visit) {
        return visit.timers.stream()
                .filter(timer -> !timer.spent())
                .sorted(Comparator.comparingLong(TimerState::dueAt))
                .map(timer -> new Wait.Timer(
                        timer.id(task.id()),
                        timer.catchId().isEmpty() ? null : timer.catchId(),
                        Instant.ofEpochMilli(timer.dueAt())))
                .toList();
    }

    private static List<Wait.AwaitedEvent> eventsOf(Visit visit) {
        return visit.subscriptions.stream()
                .map(subscription -> new Wait.AwaitedEvent(subscription.type(), subscription.key()))
                .toList();
    }

    private Visit withAllKeys(TaskRow task) {
        Visit visit = Visit.of(task);
        if (visit.keys != null) {
            node.store
                    .findDocument(Names.visitKeys(task.id()))
                    .flatMap(visit.keys::subscriptions)
                    .ifPresent(own -> visit.subscriptions.addAll(0, own));
        }
        return visit;
    }
}
