package dev.sluice.bench.harness;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The rate of one flow, from the first start until the store shows every instance finished. */
public final class Throughput {
    private static final int FEW = 2;
    private static final AtomicLong KEYS = new AtomicLong();

    private final Trial trial;
    private final Contender engine;
    private final Workload workload;
    private final int handlers;

    /** The workload is one of the comparison that has a rate, and with it a flow of its name. */
    public Throughput(Trial trial, Contender engine, Workload workload) {
        this.trial = trial;
        this.engine = engine;
        this.workload = workload;
        this.handlers = switch (workload) {
            case WAIT -> 0;
            case EVENTS -> 1;
            case ORDER -> Orders.CALLS;
            case FANOUT -> 9;
            default -> 10;
        };
    }

    /** Half of it is at a light load: on a small machine a full one starves the JIT compiler. */
    public void warmUp() throws Exception {
        double seconds = trial.takeWarmUpSeconds();
        measure(FEW, FEW, () -> Timing.forSeconds(seconds / 2));
        rate(seconds / 2);
    }

    /** Records the rate as often as the settings ask. */
    public void recordAs(Workload as) throws Exception {
        for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
            trial.record(as, "rate", 0, unit(), rate(trial.settings.seconds));
        }
    }

    public String unit() {
        return workload == Workload.CHAIN ? "steps/s" : "instances/s";
    }

    public double rate(double seconds) throws Exception {
        return rateWhile(seconds, () -> true);
    }

    /** Stops starting instances early if the condition ceases to hold. */
    public double rateWhile(double seconds, BooleanSupplier condition) throws Exception {
        return measure(trial.settings.clients, trial.settings.inFlight, () -> {
            BooleanSupplier inTime = Timing.forSeconds(seconds);
            return () -> inTime.getAsBoolean() && condition.getAsBoolean();
        });
    }

    private double measure(int clients, int inFlight, Supplier<BooleanSupplier> period) throws Exception {
        String flow = workload.toString();
        long before = engine.completed(flow);
        long abandonedBefore = workload == Workload.ORDER ? engine.abandonedOrders() : 0;
        AtomicLong orders = new AtomicLong();
        Probe probe = Probe.reset(inFlight);
        long begin = System.nanoTime();
        long started = Load.run(clients, period.get(), client -> startOne(probe, orders));
        Timing.await("the last handlers", () -> handlers == 0 || probe.ended.size() >= started);
        Timing.await("the last commits", () -> engine.unfinished(flow) == 0);
        double seconds = Timing.secondsSince(begin);

        Trial.expect("completed instances", started, engine.completed(flow) - before);
        long repeated = probe.calls.sum() - started * handlers;
        if (repeated > 0) {
            trial.record(workload, "repeated handler calls", 0, "%", 100.0 * repeated / (started * handlers));
        } else {
            Trial.expect("handler calls", started * handlers, probe.calls.sum());
        }
        if (workload == Workload.ORDER) {
            long declined = Orders.declinedOf(started);
            long undos = declined * Orders.PARCELS.size();
            Trial.expect("abandoned orders", declined, engine.abandonedOrders() - abandonedBefore);
            Trial.expect("undos", undos, repeated > 0 ? Math.min(undos, probe.undos.sum()) : probe.undos.sum());
        }
        engine.settle();
        return started * (workload == Workload.CHAIN ? handlers : 1) / seconds;
    }

    private boolean startOne(Probe probe, AtomicLong orders) throws Exception {
        if (workload == Workload.WAIT) {
            engine.startAndComplete();
            return true;
        }
        boolean hasRoom = probe.room.tryAcquire(50, TimeUnit.MILLISECONDS);
        if (hasRoom) {
            switch (workload) {
                case EVENTS -> engine.openAndClose(newKey());
                case ORDER -> engine.order(newKey(), Orders.totalOf(orders.incrementAndGet()));
                default -> engine.start(workload.toString());
            }
        }
        return hasRoom;
    }

    private static String newKey() {
        return "key-" + KEYS.incrementAndGet();
    }
}
