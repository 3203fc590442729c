package dev.sluice.internal.step;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** What a chore has of its node. It may be cut off anywhere and begun again, on any node. */
public interface ChoreContext {
    /** The chore's own task, which this node has leased. */
    TaskRow task();

    QueryRepository store();

    <T> T decide(Function<Facts, Decision<T>> decision);

    /** For an answer that may be large. There is room for it until the chore ends. */
    <T> T decideAndHold(Function<Facts, Decision<T>> decision, ToLongFunction<T> bytesOf);

    /** Makes the decision that ends the chore or puts it back. */
    boolean conclude(Function<Facts, Decision<Boolean>> decision);

    /** Does the work for all items side by side. */
    <T> void forEach(List<T> items, Consumer<T> work);

    /** Keeps work of one name in single file on this node, which only spares it from clashing. */
    <T> T inTurn(String name, Supplier<T> work);

    default boolean finish() {
        return conclude(facts -> ChoreDecisions.finish(facts, task(), unit -> {}));
    }

    default boolean continueWith(Chore rest) {
        return conclude(facts -> ChoreDecisions.continueLater(facts, task(), rest, facts.now()));
    }
}
