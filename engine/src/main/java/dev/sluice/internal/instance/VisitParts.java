package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.KeyList;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskRow;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what is large out of a visit's row, which is rewritten for every event and read with all its siblings: an input,
 * and a long list of keys.
 */
public final class VisitParts {
    /** An input is stored apart if the instance's visits, were they all like it, would have more than this. */
    private static final int MOST_INPUT_CHARS = 256 << 10;

    private static final int MOST_KEYS_WITHIN = 64;

    private VisitParts() {}

    /** The visit with all its subscriptions. */
    static OpenVisit open(Facts facts, TaskRow row) {
        Visit visit = Visit.of(row);
        KeyList keys = visit.keys;
        if (keys != null) {
            // This fails if the visit has changed since it was read, and the decision is then made again.
            visit.subscriptions.addAll(
                    0,
                    facts.get(new Read.One(Names.visitKeys(row.id())))
                            .flatMap(keys::subscriptions)
                            .orElseThrow());
        }
        return new OpenVisit(row, visit, new BitSet());
    }

    static OpenVisit openWithoutKeys(TaskRow row) {
        Visit visit = Visit.of(row);
        return new OpenVisit(row, visit, visit.keys == null ? new BitSet() : visit.keys.places());
    }

    /** The visit with the subscription of that number, and without reading the other keys of a list that has it. */
    public static OpenVisit openFor(Facts facts, TaskRow row, int number, String key) {
        Visit visit = Visit.of(row);
        KeyList keys = visit.keys;
        int place = keys == null ? -1 : number - keys.first().number();
        BitSet others = keys == null ? new BitSet() : keys.places();
        if (keys == null || place < 0 || !others.get(place)) {
            return open(facts, row);
        }
        others.clear(place);
        visit.subscriptions.addFirst(keys.at(place, key));
        return new OpenVisit(row, visit, others);
    }

    public static @Nullable String inputOf(Facts facts, OpenVisit open) {
        return open.visit.inputApart == null
                ? open.visit.input
                : facts.get(new Read.One(Names.visitInput(open.id)))
                        .orElseThrow()
                        .body();
    }

    /** Writes and deletes the parts, and leaves in the visit what its row is to have. */
    static void write(InstanceEdit edit, OpenVisit open) {
        writeInput(edit, open);
        writeKeys(edit, open);
    }

    private static void writeInput(InstanceEdit edit, OpenVisit open) {
        Visit visit = open.visit;
        if (!open.ended
                && visit.input != null
                && visit.input.length() > 1_000
                && (long) visit.input.length()
                                * (edit.before().head().visits() + edit.visits().delta())
                        > MOST_INPUT_CHARS
                && edit.facts().mayStore(StoreFormat.V0_2)) {
            edit.unit().put(new Document(Names.visitInput(open.id), 1, null, visit.input));
            visit.inputApart = Names.digest(visit.input);
            visit.input = null;
        } else if (open.hadInputApart && (open.ended || visit.inputApart == null)) {
            edit.unit().delete(Names.visitInput(open.id));
        }
    }

    private static void writeKeys(InstanceEdit edit, OpenVisit open) {
        Visit visit = open.visit;
        KeyList stored = visit.keys;
        if (stored == null && visit.subscriptions.size() <= MOST_KEYS_WITHIN) {
            return;
        }
        List<Subscription> own = visit.subscriptions.stream()
                .filter(one -> one.catchId().equals(TimerState.OWN))
                .toList();
        if (open.ended) {
            visit.keys = null;
        } else if (stored != null && own.stream().allMatch(new HashSet<>(open.storedSubscriptions)::contains)) {
            BitSet waiting = placesOf(own, stored.first());
            waiting.or(open.keysNotRead);
            visit.keys = KeyList.of(stored.first(), waiting);
        } else if (own.size() > MOST_KEYS_WITHIN && edit.facts().mayStore(StoreFormat.V0_2)) {
            visit.keys = store(edit, open, own);
        } else {
            visit.keys = null;
        }
        if (visit.keys != null) {
            visit.subscriptions.removeIf(one -> one.catchId().equals(TimerState.OWN));
        } else if (stored != null) {
            edit.unit().delete(Names.visitKeys(open.id));
        }
    }

    private static KeyList store(InstanceEdit edit, OpenVisit open, List<Subscription> own) {
        Subscription first = own.getFirst();
        KeyList list = KeyList.of(first, placesOf(own, first));
        @Nullable String[] byPlace = new String[own.getLast().number() - first.number() + 1];
        own.forEach(one -> byPlace[one.number() - first.number()] = one.key());
        edit.unit().put(new Document(Names.visitKeys(open.id), list.revision(), null, Json.write(byPlace)));
        return list;
    }

    private static BitSet placesOf(List<Subscription> subscriptions, Subscription first) {
        BitSet places = new BitSet();
        subscriptions.forEach(one -> places.set(one.number() - first.number()));
        return places;
    }
}
