package dev.sluice.internal.step.scope;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.Outputs;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts the items of one visit of a scope with {@code forEach}, and collects them as they end. */
final class Items {
    private static final int MOST_STARTED_AT_ONCE = 200;

    /** Each item's start reads its chunk, and each end rewrites the outputs that are not stored apart. */
    private static final int CHUNK_CHARS = 2_000;

    private final StepContext step;
    private final ScopeStep scope;
    private final ScopeStep.Loop loop;
    private final LoopProgress progress;

    Items(StepContext step) {
        this.step = step;
        this.scope = step.action(ScopeStep.class);
        this.loop = Objects.requireNonNull(scope.loop());
        this.progress = Objects.requireNonNull(step.state(LoopProgress.class));
    }

    static void begin(StepContext entry, ScopeStep.Loop loop) throws ExpressionException {
        Visit visit = entry.prepareWait();
        List<@Nullable Object> items = Evaluate.list(loop.forEach(), entry.scope());
        List<String> chunks = chunksOf(entry.bounds(), loop.itemName(), items);
        StepContext wait = entry.await(visit);
        if (!wait.hasEnded()) {
            LoopProgress progress = new LoopProgress();
            progress.total = items.size();
            wait.keepState(progress);
            for (int chunk = 0; chunk < chunks.size(); chunk++) {
                wait.documents().put(keyOf(wait, chunk), chunks.get(chunk));
            }
            wait.proceed();
        }
    }

    /** Counts an item, has {@code end} end it, and goes on. If its output does not fit, it throws before any of that. */
    void collect(StepContext item, @Nullable String output, boolean isLast, Runnable end) {
        if (scope.result() != null && output != null) {
            progress.resultBytes = Outputs.sizeWith(step, progress.resultBytes, output, "scope");
            progress.outputs.put(Objects.requireNonNull(item.nest().item()), output);
            if (progress.outputs.values().stream()
                            .mapToInt(json -> json.length() + 10)
                            .sum()
                    > CHUNK_CHARS) {
                Outputs.store(step, progress.outputs);
                progress.outputs.clear();
            }
        }
        progress.done++;
        progress.isOver |= isLast;
        end.run();
        step.proceed();
    }

    void advance() throws ExpressionException {
        if (progress.isOver || progress.done == progress.total) {
            finish();
            return;
        }
        for (int begun = 0; hasRoomForItem(); begun++) {
            if (begun == MOST_STARTED_AT_ONCE || (begun > 0 && !step.nest().hasRoom())) {
                step.proceedLater();
                return;
            }
            startNext();
        }
    }

    private boolean hasRoomForItem() {
        return progress.started < progress.total && progress.started - progress.done < loop.parallelism();
    }

    private void startNext() throws ExpressionException {
        DocumentKey key = keyOf(step, progress.chunk);
        String[] chunk = Json.read(step.documents().get(key), String[].class);
        int index = progress.started;
        step.nest()
                .openItem(
                        index,
                        Map.of(loop.itemName(), chunk[progress.offset], loop.indexName(), Integer.toString(index)),
                        scope.start());
        progress.started++;
        if (++progress.offset == chunk.length) {
            step.documents().delete(key);
            progress.chunk++;
            progress.offset = 0;
        }
    }

    private void finish() {
        if (progress.done < progress.started) {
            step.nest().interruptInside();
        }
        String result = scope.result();
        step.produce(result == null ? null : step.bounds().variable(result, Outputs.all(step, progress.outputs)));
    }

    private static DocumentKey keyOf(StepContext step, int chunk) {
        return Names.within(Names.call(step.visitId()), "items/" + chunk);
    }

    /** Each is a list of items as JSON text. */
    private static List<String> chunksOf(Bounds bounds, String name, List<@Nullable Object> items) {
        bounds.atMost(Limits.Name.FOR_EACH_ITEMS, items.size(), "items in forEach");
        List<String> chunks = new ArrayList<>();
        List<String> chunk = new ArrayList<>();
        long bytes = 0;
        long chunkEnd = CHUNK_CHARS;
        for (Object item : items) {
            chunk.add(bounds.variable(name, item));
            bytes += Bounds.bytes(chunk.getLast()) + 1;
            bounds.atMost(Limits.Name.INSTANCE_VARIABLES_BYTES, bytes, "bytes or more in forEach's items");
            if (bytes >= chunkEnd) {
                chunks.add(Json.write(chunk));
                chunk.clear();
                chunkEnd = bytes + CHUNK_CHARS;
            }
        }
        if (!chunk.isEmpty()) {
            chunks.add(Json.write(chunk));
        }
        return chunks;
    }
}
