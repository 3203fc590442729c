package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.HELD;
import static dev.sluice.acceptance.simulation.Promise.STARTS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.step.call.CallProgress;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** How instances come to be: once for each id, tick and unique business key, and on the version that is current. */
final class StartCheck {
    private final Checker checker;
    private final List<String> started = new ArrayList<>();

    StartCheck(Checker checker) {
        this.checker = checker;
    }

    boolean hasStarted(String id) {
        return started.contains(id);
    }

    List<String> latest() {
        return started.subList(Math.max(0, started.size() - 5), started.size());
    }

    void check(Transition transition) {
        if (transition.isStart()) {
            checkStart(transition);
        }
        transition.after().stays().stream()
                .filter(stay -> stay.is(TaskKind.CALL))
                .forEach(this::checkChildren);
    }

    /** A call waits for every child that it counts as started, so each must exist. */
    private void checkChildren(Snapshot.Stay stay) {
        CallProgress call = stay.visit().state(CallProgress.class);
        for (int index = 0; index < call.started; index++) {
            String child = call.childId(stay.id(), index);
            Promise.NOT_STRANDED.require(
                    hasStarted(child) || Objects.equals(call.failed, index),
                    "%s waits for %s, which nothing will start",
                    stay.id(),
                    child);
        }
    }

    private void checkStart(Transition transition) {
        Snapshot instance = transition.after();
        PublishedFlow flow = transition.flow();
        Transition.Entry start = transition.history().getFirst();
        JsonNode trigger = start.data().path("trigger");
        STARTS.require(!hasStarted(instance.id()), "%s starts a second time", instance.id());
        started.add(instance.id());
        STARTS.require(
                instance.version() == flow.version(),
                "%s starts on version %s, after version %s was published",
                instance.id(),
                instance.version(),
                flow.version());
        if (trigger.has("tick")) {
            checker.ticks.check(transition, start);
        }
        HELD.require(
                !flow.isStopped()
                        || trigger.has("event")
                        || start.data().has("parent")
                        || checker.transactions.hasCommitted(instance.id()),
                "%s starts in a stopped flow",
                instance.id());
        String key = instance.row().businessKey();
        if (key != null
                && instance.isLive()
                && flow.content(flow.version()).path("uniqueBusinessKey").asBoolean()) {
            long holders = checker.live().stream()
                    .filter(other -> other.flow().equals(flow.key)
                            && key.equals(other.row().businessKey()))
                    .count();
            STARTS.require(holders == 1, "%s starts while another has the business key %s", instance.id(), key);
        }
    }
}
