package dev.sluice.acceptance.simulation;

import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The world outside: applications, workers, people and operators. Each checks what it is told against the store. */
final class Clients {
    static final Set<SluiceException.Code> ORDINARY_REFUSALS = EnumSet.of(
            SluiceException.Code.NOT_FOUND,
            SluiceException.Code.FLOW_STOPPED,
            SluiceException.Code.LEASE_LOST,
            SluiceException.Code.ALREADY_CLAIMED,
            SluiceException.Code.FORBIDDEN,
            SluiceException.Code.DUPLICATE_BUSINESS_KEY,
            SluiceException.Code.UNAVAILABLE);

    private record Request(String name, Consumer<Sluice> call) {}

    private final World world;
    private final Dice dice;
    private final List<Request> mix = new ArrayList<>();

    Clients(
            World world,
            Applications applications,
            TaskDoers doers,
            Operators operators,
            Repairers repairers,
            Batchers batchers) {
        this.world = world;
        this.dice = world.dice;
        add("start", 5, applications::start);
        add("send", 7, applications::send);
        addPerhaps("broadcast", 2, applications::broadcast);
        addPerhaps("send to", 2, applications::sendTo);
        addPerhaps("transact", 1, applications::transact);
        addPerhaps("repeat", 2, applications::repeat);
        add("work", 3, doers::work);
        add("answer", 3, doers::answer);
        addPerhaps("publish", 2, operators::publish);
        addPerhaps("stop or start", 2, operators::stopOrStart);
        addPerhaps("pause or resume", 3, operators::pauseOrResume);
        addPerhaps("cancel", 1, operators::cancel);
        addPerhaps("cancel and undo", 1, operators::cancelAndUndo);
        addPerhaps("delete", 1, operators::delete);
        addPerhaps("retry", 3, operators::retry);
        addPerhaps("move a timer", 1, operators::moveTimer);
        addPerhaps("change variables", 1, operators::changeVariables);
        addPerhaps("set a throttle", 1, operators::changeThrottle);
        addPerhaps("look", 1, operators::look);
        if (dice.chance(0.5)) {
            addPerhaps("move", 2, repairers::move);
            addPerhaps("skip", 2, repairers::skip);
            addPerhaps("restart", 1, repairers::restart);
            addPerhaps("start at a step", 1, repairers::startAt);
            addPerhaps("start a batch", 3, batchers::start);
            addPerhaps("stop a batch", 1, batchers::stop);
        }
    }

    void callOn(SimulatedNode node) {
        Request request = dice.pick(mix);
        world.totals.count("requests");
        world.baton.spawn(node.name, () -> {
            world.note(node.name + " is asked to " + request.name());
            try {
                request.call().accept(node.api);
            } catch (SluiceException e) {
                if (!ORDINARY_REFUSALS.contains(e.code())) {
                    throw e;
                }
                world.note(node.name + " refuses to " + request.name() + ": " + e.code());
            }
        });
    }

    private void addPerhaps(String name, int weight, Consumer<Sluice> call) {
        if (dice.chance(0.75)) {
            add(name, weight, call);
        }
    }

    private void add(String name, int weight, Consumer<Sluice> call) {
        mix.addAll(Collections.nCopies(weight * dice.between(1, 2), new Request(name, call)));
    }
}
