package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.BROADCASTS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.StoredBroadcast;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Notes which waits are open in the commit that accepts a broadcast. Each gets it once and in order, and no other does. */
final class BroadcastCheck {
    private record Listener(String instance, String stay, String catchId, String type) {}

    /** {@code order} is its place among all, and {@code rollouts} how many its flow had been given before it. */
    private record Accepted(String flow, String id, String type, int order, int rollouts) {}

    private record Owed(Listener listener, Accepted broadcast) {}

    private final World world;
    private final Checker checker;
    private final Set<String> ids = new HashSet<>();
    private final Map<DocumentKey, Accepted> accepted = new LinkedHashMap<>();

    /** False where several migrations at once leave it open whether the wait was there. */
    private final Map<Owed, Boolean> isCertain = new LinkedHashMap<>();

    private final Set<List<String>> triggered = new HashSet<>();
    private final Set<List<String>> dropped = new HashSet<>();
    private final List<Runnable> checksAtRest = new ArrayList<>();

    BroadcastCheck(World world, Checker checker) {
        this.world = world;
        this.checker = checker;
    }

    boolean isBroadcast(String eventId) {
        return ids.contains(eventId);
    }

    /** Gives the check to make once it has been sent: that it has come to each flow that cared for it by now. */
    Runnable sending(String id, String type) {
        ids.add(id);
        List<Runnable> checks = new ArrayList<>();
        for (PublishedFlow flow : checker.flows()) {
            int version = flow.version();
            if (flow.awaits(type)) {
                checks.add(() -> BROADCASTS.require(wasAccepted(flow.key, id), "%s never comes to %s", id, flow.key));
            }
            for (String trigger : certainTriggers(flow.content(version), type)) {
                checks.add(() -> BROADCASTS.require(
                        flow.version() > version
                                || triggered.contains(List.of(flow.key, id, trigger))
                                || dropped.contains(List.of(flow.key, id)),
                        "%s never comes to the trigger %s of %s",
                        id,
                        trigger,
                        flow.key));
            }
        }
        return () -> checks.forEach(Runnable::run);
    }

    void dropped(String flow, String id) {
        dropped.add(List.of(flow, id));
    }

    void check(Transition transition) {
        int oldestReceived = Integer.MAX_VALUE;
        Set<List<Object>> receivers = new HashSet<>();
        for (Transition.Entry entry : transition.history()) {
            JsonNode trigger = entry.data().path("trigger");
            if (entry.is("event.emitted") && entry.data().path("broadcast").asBoolean()) {
                checksAtRest.add(sending(entry.text("id"), entry.text("type")));
                world.totals.count("broadcasts emitted");
            } else if (entry.is("event.received") && isBroadcast(entry.text("id"))) {
                Owed paid = receive(transition, entry);
                oldestReceived = Math.min(oldestReceived, paid.broadcast().order());
                receivers.add(List.of(paid.listener().stay(), paid.broadcast()));
            } else if (entry.is("instance.started")
                    && isBroadcast(trigger.path("event").asText())) {
                BROADCASTS.require(
                        triggered.add(List.of(
                                transition.flow().key,
                                trigger.path("event").asText(),
                                trigger.path("id").asText())),
                        "%s starts a second instance",
                        trigger);
                world.totals.count("instances that a broadcast started");
            }
        }
        boolean hasMigrated = !transition.isStart()
                && transition.before().version() != transition.after().version();
        Set<Listener> open = listenersOf(transition.after());
        for (Owed owed : owedBy(transition.id())) {
            if (!open.contains(owed.listener())) {
                BROADCASTS.require(
                        !isCertain.remove(owed)
                                || hasMigrated
                                || transition.after().is(InstanceStatus.CANCELLED)
                                || endsAnUndoStep(transition, owed)
                                || oldestReceived < owed.broadcast().order()
                                || receivers.contains(List.of(owed.listener().stay(), owed.broadcast())),
                        "a wait ends without its broadcast: %s",
                        owed);
            }
        }
        if (hasMigrated) {
            followMigration(transition, open);
        }
    }

    /** A broadcast that ends the last undo has ended the step that waited for that, and so comes before the step's catch. */
    private static boolean endsAnUndoStep(Transition transition, Owed owed) {
        Stay stay = transition.before().stay(owed.listener().stay());
        List<Transition.Entry> history = transition.history();
        return stay != null
                && history.stream()
                        .anyMatch(entry -> entry.is("event.received")
                                && owed.broadcast().id().equals(entry.text("id")))
                && history.stream().anyMatch(entry -> entry.is("step.undone"))
                && history.stream()
                        .anyMatch(entry ->
                                entry.is("step.finished") && stay.step().equals(entry.step()));
    }

    /** To be called after the transitions of the same commit, which come before it. */
    void check(Changes changes) {
        for (Document document : changes.rows().putDocuments()) {
            if (document.key().shelf() == Shelf.ROLLOUTS && document.id().contains("/broadcast/")) {
                accept(document);
            }
        }
        for (DocumentKey key : changes.rows().deletedDocuments()) {
            Accepted ended = accepted.get(key);
            isCertain.forEach((owed, certain) -> BROADCASTS.require(
                    !certain || !owed.broadcast().equals(ended), "the sweep ends, and has missed %s", owed));
        }
    }

    void requireRest() {
        checksAtRest.forEach(Runnable::run);
        accepted.keySet()
                .forEach(key -> BROADCASTS.require(world.store.findDocument(key).isEmpty(), "%s is kept", key));
        checker.tasks(TaskKind.ENTRY)
                .forEach(entry -> Promise.NOT_STRANDED.require(
                        entry.state().status() != TaskStatus.WAITING,
                        "%s still waits for its broadcast to be sent",
                        entry));
    }

    private void accept(Document document) {
        PublishedFlow flow =
                checker.flow(document.id().substring(0, document.id().indexOf('/')));
        SentEvent event = StoredBroadcast.of(document).event();
        BROADCASTS.require(!wasAccepted(flow.key, event.id()), "%s accepts %s a second time", flow.key, event.id());
        Accepted broadcast = new Accepted(flow.key, event.id(), event.type(), accepted.size(), flow.rollouts.size());
        BROADCASTS.require(
                accepted.put(document.key(), broadcast) == null, "%s takes the number of another", broadcast);
        world.note(flow.key + " accepts the broadcast " + event.id());
        checker.live().stream()
                .filter(instance -> instance.flow().equals(flow.key))
                .flatMap(instance -> listenersOf(instance).stream())
                .filter(listener -> listener.type().equals(event.type()))
                .forEach(listener -> isCertain.put(new Owed(listener, broadcast), true));
    }

    private Owed receive(Transition transition, Transition.Entry entry) {
        List<Owed> all = owedBy(transition.id());
        Owed paid = all.stream()
                .filter(owed -> owed.broadcast().id().equals(entry.text("id"))
                        && owed.listener().catchId().equals(entry.text("catch"))
                        && transition
                                .before()
                                .stay(owed.listener().stay())
                                .step()
                                .equals(entry.step()))
                .findFirst()
                .orElse(null);
        BROADCASTS.require(paid != null, "%s gets %s a second time, or began to wait after it", transition.id(), entry);
        BROADCASTS.require(
                all.stream()
                        .noneMatch(other -> isCertain.get(other)
                                && other.broadcast().order() < paid.broadcast().order()),
                "%s overtakes an earlier broadcast",
                paid);
        isCertain.remove(paid);
        world.totals.count("broadcasts received" + (entry.text("catch").isEmpty() ? "" : " by a catch"));
        return paid;
    }

    /** A wait that a migration adds is owed what was sent after the publish. */
    private void followMigration(Transition transition, Set<Listener> open) {
        int from = transition.before().row().head().rollout();
        int to = transition.after().row().head().rollout();
        if (to - from > 1) {
            owedBy(transition.id())
                    .forEach(owed -> isCertain.put(
                            owed, isCertain.get(owed) && owed.broadcast().rollouts() == to));
        }
        open.removeAll(listenersOf(transition.before()));
        for (Listener added : open) {
            accepted.values().stream()
                    .filter(sent -> sent.flow().equals(transition.flow().key)
                            && sent.type().equals(added.type())
                            && sent.rollouts() > from)
                    .forEach(sent -> {
                        isCertain.put(new Owed(added, sent), sent.rollouts() == to);
                        world.totals.count("broadcasts owed to a wait that a migration added");
                    });
        }
    }

    private boolean wasAccepted(String flow, String id) {
        return accepted.values().stream()
                .anyMatch(sent -> sent.flow().equals(flow) && sent.id().equals(id));
    }

    private List<Owed> owedBy(String instance) {
        return isCertain.keySet().stream()
                .filter(owed -> owed.listener().instance().equals(instance))
                .toList();
    }

    private static Set<Listener> listenersOf(Snapshot instance) {
        Set<Listener> listeners = new LinkedHashSet<>();
        for (Stay stay : instance.stays()) {
            stay.visit()
                    .subscriptions
                    .forEach(
                            wait -> listeners.add(new Listener(instance.id(), stay.id(), wait.catchId(), wait.type())));
        }
        return listeners;
    }

    /** Those for the type that neither a condition nor a business key can keep from starting an instance. */
    private static List<String> certainTriggers(JsonNode flow, String type) {
        return flow.path("triggers").properties().stream()
                .filter(trigger -> trigger.getValue().path("event").asText().equals(type)
                        && !trigger.getValue().has("when")
                        && !flow.path("uniqueBusinessKey").asBoolean())
                .map(Map.Entry::getKey)
                .toList();
    }
}
