package dev.sluice.internal.step.call;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.EndedChild;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a {@code call} step meets the rest of a decision: entering it, leaving it, and a child's end. */
public final class Calls {
    public static final String CANCELLED = "cancelled";

    private Calls() {}

    public static void enter(InstanceEdit edit, OpenVisit entry, Step step, Action.Call call)
            throws ExpressionException {
        Visit visit = edit.walk.prepare(entry, step);
        edit.bounds.atMost(Limits.Name.CALL_DEPTH, depthOfChildren(edit.before), "calls within calls");
        List<@Nullable Object> items = call.forEach() == null ? null : Evaluate.list(call.forEach(), edit.scope());
        List<String> chunks = items == null ? List.of() : chunksOf(edit.bounds, items);
        if (items != null && items.isEmpty()) {
            edit.changeVariables(
                    step.id(),
                    call.result() == null
                            ? VariableDelta.NONE
                            : new VariableDelta(Map.of(call.result(), "[]"), Set.of()));
            edit.walk.finish(entry);
            return;
        }
        OpenVisit open = edit.walk.beginWait(entry, TaskKind.CALL, visit, TaskStatus.WAITING);
        edit.inbox.takeKept(open);
        if (!open.ended) {
            visit.call =
                    new CallProgress(call.flow(), items != null, items == null ? 1 : items.size(), call.parallelism());
            for (int chunk = 0; chunk < chunks.size(); chunk++) {
                edit.unit.put(new Document(Names.callItems(open.id, chunk), 1, null, chunks.get(chunk)));
                edit.walk.built(chunks.get(chunk).length());
            }
            advanceSoon(edit, open.id);
        }
    }

    static int depthOfChildren(InstanceRow row) {
        InstanceBody.Parent parent = InstanceBody.of(row).parent();
        return parent == null ? 1 : parent.depth() + 1;
    }

    public static void advanceSoon(InstanceEdit edit, String callId) {
        edit.addChore(edit.flow.key(), new Chore.AdvanceCall(edit.id(), callId, null));
    }

    /** The visit has ended: its stored items go, and so do any children that are left. */
    public static void release(InstanceEdit edit, OpenVisit open) {
        CallProgress call = open.visit.call;
        // One that was never stored has no children, and the chore that was to start them clears up its items.
        if (call != null && open.stored != null) {
            edit.unit.deleteAll(Names.call(open.id));
            if (call.done < call.total) {
                edit.addChore(edit.flow.key(), new Chore.CancelChildren(open.id, call, 0));
            }
        }
    }

    public static void tellParent(InstanceEdit child, InstanceBody.Parent parent, @Nullable String error) {
        DocumentKey news = Names.within(Names.endedChildren(parent.callId()), Names.ordered(parent.index()));
        child.unit.put(new Document(news, 1, null, Json.write(new EndedChild(child.id(), parent.index(), error))));
        child.addChore(parent.flow(), new Chore.AdvanceCall(parent.instanceId(), parent.callId(), news.id()));
    }

    private static List<String> chunksOf(Bounds bounds, List<@Nullable Object> items) {
        bounds.atMost(Limits.Name.FOR_EACH_ITEMS, items.size(), "items in forEach");
        List<String> chunks = new ArrayList<>();
        long bytes = 0;
        for (int from = 0; from < items.size(); from += CallProgress.BATCH) {
            chunks.add(Json.write(items.subList(from, Math.min(items.size(), from + CallProgress.BATCH))));
            bytes += Bounds.bytes(chunks.getLast());
            bounds.atMost(Limits.Name.INSTANCE_VARIABLES_BYTES, bytes, "bytes or more in forEach's items");
        }
        return chunks;
    }
}
