package dev.sluice.acceptance.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Actor;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.TaskQuery;
import dev.sluice.Tasks;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.row.Shelf;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What people's inboxes ask of a store that has many open tasks, so that it can be asked again under observation. */
public final class InboxWork {
    private static final int TASKS = Integer.getInteger("tasks", 1_000);
    private static final int PAGE = 10;
    /** The first four wait for "ours" or for anyone, and the last two for nobody who is asked here. */
    private static final List<String> STEPS = List.of(
            "candidates: [ours], due: 2d",
            "candidates: [ours, theirs]",
            "assignee: me, form: {}",
            "name: Open to all",
            "candidates: [theirs], due: 1d",
            "assignee: another, candidates: [ours], due: 1d",
            "topic: work");

    private final List<Consumer<EngineRepository>> calls = new ArrayList<>();
    private volatile Thread reader;

    /** Fills the database with {@code -Dtasks} open tasks, and notes the calls for the first page and total of each view. */
    public InboxWork(TestDatabase database) {
        int each = Math.ceilDiv(TASKS, STEPS.size());
        EngineRepository store = database.open();
        StoreSource noting = () -> noting(store);
        try (Sluice sluice = Sluice.builder().store(noting).start()) {
            IntStream.range(0, STEPS.size()).forEach(kind -> openTasks(sluice, kind, each));
            // What has changed within the last second is added to the totals row by row.
            Rig.await(
                    "the counters to be folded",
                    () -> store.scanDocuments(Shelf.COUNTER_DELTAS, "", null, 1).isEmpty());
            Actor me = Actor.named("me").groups(List.of("ours"));
            Tasks mine = sluice.actingAs(me).tasks();
            Tasks operators = sluice.actingAs(me.operator()).tasks();
            Tasks confined = sluice.actingAs(me.flows(List.of("f1", "f3"))).tasks();

            reader = Thread.currentThread();
            show(mine.query().answerable(), 4 * each);
            show(mine.query().answerable().unclaimed(), 3 * each);
            show(mine.query().forPeople().assignee("me"), each);
            show(mine.query().answerable().flow("f1"), each);
            show(confined.query().answerable(), 2 * each);
            show(operators.query().forPeople(), 6 * each);
            reader = null;
        }
    }

    public void askAgain(EngineRepository repository) {
        assertThat(calls)
                .as("the calls of six views, whatever the number of tasks")
                .hasSizeBetween(20, 150);
        calls.forEach(call -> call.accept(repository));
    }

    private static void openTasks(Sluice sluice, int kind, int count) {
        sluice.flows()
                .publish(
                        FlowFile.of("{key: f%d, start: s, steps: {s: {type: external, %s, next: z}, z: {type: end}}}"
                                .formatted(kind, STEPS.get(kind))),
                        InFlight.KEEP);
        try (ExecutorService starters =
                Executors.newFixedThreadPool(100, Thread.ofVirtual().factory())) {
            IntStream.range(0, count)
                    .forEach(n -> starters.execute(() -> sluice.instances().start("f" + kind, Map.of())));
        }
    }

    private static void show(TaskQuery view, int total) {
        assertThat(view.page(PAGE, null).items()).hasSize(PAGE);
        assertThat(view.count()).isEqualTo(total);
    }

    @SuppressWarnings("ReferenceEquality")
    private EngineRepository noting(EngineRepository real) {
        return (EngineRepository) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {EngineRepository.class}, (self, method, arguments) -> {
                    if (Thread.currentThread() == reader) {
                        calls.add(other -> call(other, method, arguments));
                    }
                    return call(real, method, arguments);
                });
    }

    private static Object call(EngineRepository repository, Method method, Object[] arguments) {
        try {
            return method.invoke(repository, arguments);
        } catch (InvocationTargetException e) {
            throw (RuntimeException) e.getCause();
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
