package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.QUEUE;
import static dev.sluice.acceptance.store.Rows.creating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.query.VariableFilter;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random rows and filters, for which each database must answer as the plain Java of the memory store does. */
class SearchContractTest extends StoreTest {
    private static final int ROWS = 120;
    private static final int FILTERS = 80;

    private final Random random = new Random(7);
    private final EngineRepository model = new MemoryRepository();

    @OnEveryStore(except = TestStore.MEMORY)
    void instances(TestStore store) {
        fill(store);
        for (InstanceTable table : InstanceTable.values()) {
            compare(
                    this::instanceFilter,
                    (of, filter) -> of.countInstances(table, filter),
                    (of, filter, after) -> of.searchInstances(table, filter, after, 7),
                    row -> new Position(row.startedAt(), row.id()));
        }
    }

    @OnEveryStore(except = TestStore.MEMORY)
    void tasks(TestStore store) {
        fill(store);
        compare(
                this::taskFilter,
                EngineRepository::countTasks,
                (of, filter, after) -> of.searchTasks(filter, after, 7),
                row -> new Position(row.createdAt(), row.id()));
    }

    @OnEveryStore(except = TestStore.MEMORY)
    void incidents(TestStore store) {
        fill(store);
        compare(
                this::incidentFilter,
                EngineRepository::countIncidents,
                (of, filter, after) -> of.searchIncidents(filter, after, 7),
                row -> new Position(row.openedAt(), row.id()));
    }

    private interface Search<F, R> {
        List<R> page(EngineRepository of, F filter, Position after);
    }

    private <F, R> void compare(
            Supplier<F> filters,
            BiFunction<EngineRepository, F, Long> count,
            Search<F, R> search,
            Function<R, Position> positionOf) {
        int withMatches = 0;
        for (int n = 0; n < FILTERS; n++) {
            F filter = filters.get();
            List<R> page = search.page(model, filter, null);
            assertThat(count.apply(repository, filter)).as("filter %d", n).isEqualTo(count.apply(model, filter));
            assertThat(search.page(repository, filter, null)).as("filter %d", n).isEqualTo(page);
            if (!page.isEmpty()) {
                Position after = positionOf.apply(page.get(page.size() / 2));
                assertThat(search.page(repository, filter, after))
                        .as("filter %d", n)
                        .isEqualTo(search.page(model, filter, after));
                withMatches++;
            }
        }
        assertThat(withMatches).isGreaterThan(FILTERS / 4);
    }

    private void fill(TestStore store) {
        open(store);
        List<UnitOfWork.Builder> units =
                IntStream.range(0, ROWS).mapToObj(n -> randomInstance("i" + n)).toList();
        Rows.commit(model, units.stream());
        Rows.commit(repository, units.stream());
    }

    private UnitOfWork.Builder randomInstance(String id) {
        InstanceStatus status = anyOf(InstanceStatus.values());
        boolean isLive = status.table() == InstanceTable.LIVE;
        UnitOfWork.Builder unit = creating(new InstanceRow(
                id,
                word(),
                anyOf("a", "b", null),
                time(),
                isLive ? null : time(),
                new InstanceHead(status, random.nextInt(2), random.nextInt(3), 0, 1, 1, 0),
                "{}",
                Map.of(word(), anyOf("1", "1.0", "\"1\""))));
        for (int n = 0; isLive && n < 3; n++) {
            TaskKind kind = anyOf(TaskKind.WORKER, TaskKind.PERSON, TaskKind.RECEIVE, TaskKind.HANDLER);
            unit.createTask(new TaskRow(
                    kind.table().taskId(id + "-" + n),
                    kind,
                    word(),
                    id,
                    time(),
                    TaskState.of(TaskStatus.WAITING, 0),
                    new TaskContent(
                            1, QUEUE, anyOf("a", "b", null), anyOf("a", "b", null), anyOf("a", "b", null), "{}"),
                    null));
        }
        return unit.putIncident(
                new IncidentRow("n" + id, word(), "i" + random.nextInt(4), word(), time(), anyOf(5L, null), "{}"));
    }

    private InstanceFilter instanceFilter() {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = seldom(word());
        filter.version = seldom(random.nextInt(2));
        filter.status = seldom(anyOf(InstanceStatus.values()));
        filter.businessKey = seldom(word());
        filter.step = seldom(word());
        filter.rolloutBelow = seldom(1 + random.nextInt(2));
        filter.started = range();
        filter.ended = range();
        filter.variables.addAll(variables());
        return filter;
    }

    private TaskFilter taskFilter() {
        TaskFilter filter = new TaskFilter();
        filter.flow = seldom(word());
        filter.instanceId = seldom("i" + random.nextInt(ROWS));
        filter.step = seldom(word());
        filter.topic = seldom(word());
        filter.assignee = seldom(word());
        filter.kind = seldom(anyOf(TaskKind.WORKER, TaskKind.PERSON));
        filter.created = range();
        filter.businessKey = seldom(word());
        filter.variables.addAll(variables());
        return filter;
    }

    private IncidentFilter incidentFilter() {
        IncidentFilter filter = new IncidentFilter();
        filter.flow = seldom(word());
        filter.instanceId = seldom("i" + random.nextInt(4));
        filter.step = seldom(word());
        filter.open = anyOf(true, false, null);
        filter.opened = range();
        return filter;
    }

    private List<VariableFilter> variables() {
        return Stream.of(new VariableFilter(word(), "1", true), new VariableFilter(word(), "\"1\"", false))
                .filter(variable -> random.nextInt(6) == 0)
                .toList();
    }

    private TimeRange range() {
        return Objects.requireNonNullElse(
                seldom(new TimeRange(anyOf(Long.MIN_VALUE, 2L), anyOf(6L, Long.MAX_VALUE))), TimeRange.ANY);
    }

    private long time() {
        return random.nextInt(10);
    }

    private String word() {
        return anyOf("a", "b");
    }

    private <T> T seldom(T value) {
        return random.nextInt(5) == 0 ? value : null;
    }

    @SafeVarargs
    private <T> T anyOf(T... values) {
        return values[random.nextInt(values.length)];
    }
}
