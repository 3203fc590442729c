package dev.sluice.acceptance.simulation;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;

/** One node's connection to the store. Every call can be overtaken, fail or lose its answer, and the node can die in it. */
final class FaultyStore extends MemoryRepository {
    /** These ask nothing of a database, or, for a commit, meet their faults in its transactions. */
    private static final Set<String> UNDISTURBED = Set.of(
            "commitWork",
            "hintDueWork",
            "onDueWorkHint",
            "writers",
            "isExclusive",
            "isPartitioned",
            "shortcuts",
            "homes");

    private static final Set<String> LEASE_WRITES = Set.of("findAndLockDueTasks", "renewLeases", "releaseLeases");
    private static final String NETWORK = "network";

    private final World world;
    private final Checker checker;
    private final String node;
    private final Runnable crash;

    private FaultyStore(World world, Checker checker, String node, Runnable crash) {
        super(world.database);
        this.world = world;
        this.checker = checker;
        this.node = node;
        this.crash = crash;
    }

    static EngineRepository open(World world, Checker checker, String node, Runnable crash) {
        FaultyStore store = new FaultyStore(world, checker, node, crash);
        return (EngineRepository) Proxy.newProxyInstance(
                FaultyStore.class.getClassLoader(),
                new Class<?>[] {EngineRepository.class},
                (proxy, method, arguments) -> store.call(method, arguments));
    }

    @Override
    public List<TaskRow> findAndLockDueTasks(Claim claim) {
        List<TaskRow> tasks = super.findAndLockDueTasks(claim);
        tasks.forEach(task -> world.note(node + " claims " + task.kind() + " " + task.id()));
        world.check(() -> tasks.forEach(checker.holds::leased));
        world.check(() -> tasks.forEach(checker.throttles::leasedFreely));
        world.check(() -> tasks.forEach(checker.priorities::claims));
        return tasks;
    }

    @Override
    protected StoreTransaction begin(String committerId) {
        return new Transaction(super.begin(committerId));
    }

    @Override
    protected void pauseBefore(int attempt) {
        world.baton.await(() -> true);
    }

    private Object call(Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("findQueueHeads")) {
            checker.priorities.beginsToLook((TaskTable) arguments[0]);
        }
        if (!UNDISTURBED.contains(method.getName())) {
            travel();
        }
        try {
            Object answer = method.invoke(this, arguments);
            if (LEASE_WRITES.contains(method.getName())) {
                crashPerhaps();
                travel();
            }
            return answer;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** The way to the database, or back. */
    private void travel() {
        world.baton.pause();
        if (world.dice.chance(world.weather.storeFaults())) {
            throw fault(StoreException.Kind.UNAVAILABLE, "calls that failed");
        }
    }

    private void crashPerhaps() {
        if (world.dice.chance(world.weather.crashes())) {
            crash.run();
            throw new Baton.Killed();
        }
    }

    private StoreException fault(StoreException.Kind kind, String what) {
        world.totals.count(what);
        world.note(node + " meets one of the " + what);
        return new StoreException(kind, "One of the " + what, null);
    }

    private final class Transaction implements StoreTransaction {
        private final StoreTransaction real;
        private Changes changes;

        Transaction(StoreTransaction real) {
            this.real = real;
        }

        @Override
        public GuardedRows lock(GuardKeys keys) {
            travel();
            return real.lock(keys);
        }

        @Override
        public void write(Changes written) {
            changes = written;
            real.write(written);
        }

        @Override
        public void commit() {
            travel();
            crashPerhaps();
            if (world.dice.chance(2 * world.weather.storeFaults())) {
                throw loseTouch();
            }
            apply();
            crashPerhaps();
            world.baton.pause();
        }

        @Override
        public void close() {
            real.close();
        }

        private void apply() {
            checker.observe(node, changes, real::commit);
        }

        private StoreException loseTouch() {
            String what = switch (world.dice.between(1, 3)) {
                case 1 -> "commits lost on the way";
                case 2 -> {
                    apply();
                    yield "commits whose answer was lost";
                }
                default -> {
                    world.baton.spawn(NETWORK, this::arriveLate);
                    yield "commits that arrived late";
                }
            };
            return fault(StoreException.Kind.OUTCOME_UNKNOWN, what);
        }

        private void arriveLate() {
            world.baton.pause();
            try {
                apply();
            } catch (StoreException shutOut) {
                world.note("a late commit of " + node + " is shut out");
            }
        }
    }
}
