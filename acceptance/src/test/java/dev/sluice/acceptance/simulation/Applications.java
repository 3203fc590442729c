package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.ACKNOWLEDGED;

import dev.sluice.Event;
import dev.sluice.InTransaction;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.internal.store.memory.Staged;
import dev.sluice.internal.store.row.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Clients that start instances and send events, and repeat themselves. */
final class Applications {
    static final String CHOSEN_ID = "chosen-";

    private final Dice dice;
    private final Checker checker;
    private final List<String> flows;
    private final List<Consumer<Sluice>> repeatable = new ArrayList<>();
    /** An id whose instance has been erased would rightly start another. */
    private final boolean choosesIds;

    private int serial;

    Applications(Dice dice, Checker checker, List<String> flows, boolean choosesIds) {
        this.choosesIds = choosesIds;
        this.dice = dice;
        this.checker = checker;
        this.flows = flows;
    }

    void start(Sluice api) {
        NewInstance plain = NewInstance.of(dice.chance(0.5) ? flows.getFirst() : dice.pick(flows))
                .variables(variables(WorkCheck.NO_CAUSE));
        NewInstance keyed = dice.chance(0.8) ? plain.businessKey(dice.pick(FlowGenerator.KEYS)) : plain;
        NewInstance request = dice.chance(0.4) && choosesIds ? keyed.id(CHOSEN_ID + serial++) : keyed;
        call(api, request.id() != null, node -> {
            String id = node.instances().start(request).instance().id();
            ACKNOWLEDGED.require(checker.starts.hasStarted(id), "the start of %s is not stored", id);
        });
    }

    void send(Sluice api) {
        Event event = event(dice.chance(0.2) ? FlowGenerator.opening(dice.pick(flows)) : awaitedType());
        List<String> waiting = checker.events.flowsThatMustTake(event.type(), event.key());
        call(api, event.id() != null, node -> {
            String id = node.events().send(event).id();
            waiting.forEach(flow -> checker.events.requireArrived(flow, id));
        });
    }

    void broadcast(Sluice api) {
        Event event = event(dice.chance(0.2) ? FlowGenerator.opening(dice.pick(flows)) : awaitedType())
                .id("broadcast-" + serial++)
                .data(variables(WorkCheck.NO_CAUSE))
                .broadcast(true);
        Runnable requireArrived = checker.broadcasts.sending(event.id(), event.type());
        call(api, true, node -> {
            node.events().send(event);
            requireArrived.run();
        });
    }

    void sendTo(Sluice api) {
        Event event = event(awaitedType());
        checker.someInstance(dice)
                .ifPresent(instance -> call(api, event.id() != null, node -> {
                    try {
                        checker.events.requireArrived(
                                instance.flow(),
                                node.events().sendTo(instance.id(), event).id());
                    } catch (SluiceException e) {
                        boolean needsKey = e.code() == SluiceException.Code.BAD_REQUEST && event.key() == null;
                        if (!needsKey) {
                            throw e;
                        }
                    }
                }));
    }

    /** Starts instances and sends events in one transaction, which a refusal or the dice may roll back. */
    void transact(Sluice api) {
        try (Staged transaction = new Staged()) {
            InTransaction requests = api.within(transaction);
            List<String> started = new ArrayList<>();
            for (int left = dice.between(1, 2); left > 0; left--) {
                String id = requests.start(NewInstance.of(dice.pick(flows))
                        .businessKey(dice.pick(FlowGenerator.KEYS))
                        .variables(variables(WorkCheck.NO_CAUSE)));
                checker.transactions.askedToStart(id);
                started.add(id);
                Event event = event(awaitedType()).key(dice.pick(FlowGenerator.KEYS));
                if (dice.chance(0.4)) {
                    requests.sendTo(id, event);
                } else if (dice.chance(0.5)) {
                    requests.send(event);
                }
            }
            if (dice.chance(0.75)) {
                transaction.commitAll();
                checker.transactions.committed(started);
            }
        }
    }

    /** Sends one of the latest requests again under its id, perhaps while the first is still under way. */
    void repeat(Sluice api) {
        dice.pickIfAny(repeatable.subList(Math.max(0, repeatable.size() - 3), repeatable.size()))
                .ifPresent(request -> request.accept(api));
    }

    private void call(Sluice api, boolean hasId, Consumer<Sluice> request) {
        if (hasId) {
            repeatable.add(request);
        }
        try {
            request.accept(api);
        } catch (StoreException e) {
            if (!hasId) {
                throw e;
            }
            request.accept(api);
        }
    }

    private String awaitedType() {
        return dice.oneOf(FlowGenerator.ORDER, FlowGenerator.REPLY);
    }

    private Event event(String type) {
        String id = dice.chance(0.5) ? "event-" + serial++ : null;
        Event event = Event.of(type)
                .data(variables(id == null ? WorkCheck.NO_CAUSE : id))
                .timeToLive(Duration.ofSeconds(dice.oneOf(10, 60, 3_600)));
        event = dice.chance(0.9) ? event.key(dice.pick(FlowGenerator.KEYS)) : event;
        return id == null ? event : event.id(id);
    }

    Map<String, Object> variables(String cause) {
        Map<String, Object> variables = new TreeMap<>(Map.of(WorkCheck.CAUSE, cause));
        if (dice.chance(0.9)) {
            variables.put("urgent", dice.chance(0.6));
        }
        if (dice.chance(0.6)) {
            variables.put("patience", "7s");
        }
        return variables;
    }
}
