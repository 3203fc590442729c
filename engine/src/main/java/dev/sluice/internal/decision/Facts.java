package dev.sluice.internal.decision;

import dev.sluice.Limits;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that a decision knows. */
public final class Facts {
    /** What is the same for every decision of a node. */
    public interface Surroundings {
        Limits limits();

        boolean hasHandler(String name);

        default boolean mayRunInline(String handler) {
            return hasHandler(handler);
        }

        boolean isTraced();

        /** Whether the ids of an instance's rows are to name its partition. */
        default boolean isPartitioned() {
            return false;
        }

        /** Whether history is stored with its inputs. */
        default boolean keepsFullHistory() {
            return false;
        }

        /** The answer, if it can be had without waiting. The decision then goes on, and is not made again. */
        default <T> @Nullable T answerAtHand(Read<T> read) {
            return null;
        }

        /** As the node last saw it. */
        StoreFormat format();

        /** The definition, if it is at hand. A version never changes, so it is no different from a constant. */
        @Nullable
        FlowDefinition definitionAtHand(String flow, int version);
    }

    /** What was done for an earlier round of the same decision, and is not to be done again when a guard fails. */
    public static final class Memory {
        /** By {@link Assignment#visitName}. */
        public final Map<String, Outcome> inlineOutcomes = new HashMap<>();
        /** By the id of the instance that each was begun for. */
        public final Map<String, Optional<String>> traces = new HashMap<>();
    }

    private final Surroundings surroundings;
    private long now;
    private final String uniqueId;
    private Rights rights;
    private final Map<Read<?>, Object> reads = new HashMap<>();
    private final Map<String, Optional<FlowState>> flows = new HashMap<>();
    private final Map<String, FlowDefinition> definitions = new HashMap<>();
    private final Memory memory;
    private final List<String> outcomesTaken = new ArrayList<>();
    private @Nullable Predicate<Assignment> inlineRunner;
    private Consumer<String> beforeStep = flow -> {};
    private boolean runsInline = true;
    private long bytes;
    private String concerned = "";

    /**
     * Creates facts that hold nothing from the store yet.
     *
     * @param uniqueId the stem of every id that the decision makes
     */
    public Facts(Surroundings surroundings, long now, String uniqueId, @Nullable String author, Memory memory) {
        this.surroundings = surroundings;
        this.now = now;
        this.uniqueId = uniqueId;
        this.rights = Rights.trusted(author);
        this.memory = memory;
    }

    public <T> void learn(Read<T> read, T answer) {
        reads.put(read, answer);
        if (read instanceof Read.Tasks && answer instanceof List<?> rows) {
            rows.stream()
                    .map(TaskRow.class::cast)
                    .forEach(task -> reads.putIfAbsent(new Read.Task(task.id()), Optional.of(task)));
        }
        switch (answer) {
            case Optional<?> found -> found.ifPresent(this::weigh);
            case List<?> rows -> rows.forEach(this::weigh);
            default -> {}
        }
    }

    /** For an answer that was not asked for. The decision may already have gone by an earlier one. */
    public <T> void learnUnlessKnown(Read<T> read, T answer) {
        if (!knows(read)) {
            learn(read, answer);
        }
    }

    public boolean knows(Read<?> read) {
        return reads.containsKey(read);
    }

    /** About how much memory they take. */
    public long bytes() {
        return bytes;
    }

    /** The inline steps whose outcomes the decision has taken, by {@link Assignment#visitName}. */
    public List<String> outcomesTaken() {
        return outcomesTaken;
    }

    /** The key of the first flow that they are about, or nothing. */
    public String concerned() {
        return concerned;
    }

    /** Has inline steps wait as other tasks do, so that a handler that ends its node is found out by itself. */
    public void runNothingInline() {
        runsInline = false;
    }

    public void learnFlow(String key, Optional<FlowState> state) {
        flows.put(key, state.filter(FlowState::exists));
        concerned = concerned.isEmpty() ? key : concerned;
    }

    public void learnDefinition(int version, FlowDefinition definition) {
        definitions.put(definition.key() + "/" + version, definition);
        bytes += definition.content().length();
    }

    /**
     * From now on, an inline outcome that is missing is fetched on the spot, which spares deciding again for each. The
     * runner puts it into the memory, and gives false if time has passed, so that the decision must begin again.
     */
    public void runInlineWith(Predicate<Assignment> runner) {
        inlineRunner = runner;
    }

    /** Has the listener told the flow before each step, where it may let other threads run. */
    public void beforeEachStep(Consumer<String> listener) {
        beforeStep = listener;
    }

    public void beginStep(String flow) {
        beforeStep.accept(flow);
    }

    /** Time has passed, as while an inline handler ran. */
    public void advanceTo(long time) {
        now = time;
    }

    public long now() {
        return now;
    }

    public @Nullable String author() {
        return rights.name();
    }

    public Rights rights() {
        return rights;
    }

    public void actWith(Rights callers) {
        rights = callers;
    }

    public Limits limits() {
        return surroundings.limits();
    }

    /** Whether what needs the format may be written. It reads nothing, so it may say no for a moment too long. */
    public boolean mayStore(StoreFormat needed) {
        return surroundings.format().allows(needed);
    }

    /** Whether an instance that this decision changes can be run again from its history. */
    public boolean recordsInputs() {
        return surroundings.keepsFullHistory() && mayStore(StoreFormat.V0_2);
    }

    /** As {@link StoreFormat#require}. It asks the store before it refuses. */
    public void requireFormat(StoreFormat needed, String feature) {
        if (!mayStore(needed)) {
            get(new Read.Format()).require(needed, feature);
        }
    }

    @SuppressWarnings("unchecked")
    public <T> T get(Read<T> read) {
        Object answer = reads.computeIfAbsent(read, surroundings::answerAtHand);
        if (answer == null) {
            throw new Missing(new Missing.Reads(List.of(read)));
        }
        return (T) answer;
    }

    /** Asks for all at once, to be read in this order. */
    public void require(List<Read<?>> wanted) {
        List<Read<?>> unknown = wanted.stream()
                .filter(read -> reads.computeIfAbsent(read, surroundings::answerAtHand) == null)
                .distinct()
                .toList();
        if (!unknown.isEmpty()) {
            throw new Missing(new Missing.Reads(unknown));
        }
    }

    public Optional<FlowState> findFlow(String key) {
        if (!flows.containsKey(key)) {
            throw new Missing(new Missing.FlowByKey(key));
        }
        return flows.get(key);
    }

    public FlowState flow(String key) {
        return findFlow(key).orElseThrow(() -> Rejections.noFlow(key));
    }

    public FlowDefinition definition(String flow, int version) {
        FlowDefinition definition = definitions.isEmpty() ? null : definitions.get(flow + "/" + version);
        definition = definition != null ? definition : surroundings.definitionAtHand(flow, version);
        if (definition == null) {
            throw new Missing(new Missing.Definition(flow, version));
        }
        return definition;
    }

    public boolean canRunInline(String handler) {
        return runsInline && surroundings.mayRunInline(handler);
    }

    public Outcome outcomeOf(Assignment inline) {
        String key = inline.visitName();
        if (!memory.inlineOutcomes.containsKey(key) && (inlineRunner == null || !inlineRunner.test(inline))) {
            throw new Missing(new Missing.InlineRun(inline));
        }
        outcomesTaken.add(key);
        return Objects.requireNonNull(memory.inlineOutcomes.get(key));
    }

    public boolean isPartitioned() {
        return surroundings.isPartitioned();
    }

    public boolean isTraced() {
        return surroundings.isTraced();
    }

    @Nullable
    public String traceOf(StartRequest start) {
        if (isTraced() && !memory.traces.containsKey(start.id())) {
            throw new Missing(new Missing.Trace(start));
        }
        return memory.traces.getOrDefault(start.id(), Optional.empty()).orElse(null);
    }

    public String uniqueId() {
        return uniqueId;
    }

    private void weigh(Object fact) {
        bytes += fact instanceof StoredRow row ? row.bytes() : 0;
        concerned = concerned.isEmpty() && fact instanceof InstanceRow row ? row.flow() : concerned;
    }
}
