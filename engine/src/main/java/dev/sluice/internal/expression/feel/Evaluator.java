package dev.sluice.internal.expression.feel;

import dev.sluice.internal.expression.feel.value.Budget;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides where and when expressions run, so that a costly one takes neither the threads nor the heap from the rest.
 *
 * <p>An evaluation begins on its caller's thread, with an allowance that nearly all stay within. One that outgrows it
 * is dropped, waits for a place in a lane while it holds no memory, and begins again there. A lane has few places,
 * each a thread that the operating system can pre-empt and whose processor time is known. The lanes belong to the JVM
 * and not to a node, as the heap does.
 */
public final class Evaluator {
    private static final long FREE_STEPS = 20_000;
    private static final long FREE_BYTES = 512 << 10;

    /** The heavy lane gets a place for each share of the heap of this size. */
    private static final long HEAP_PER_PLACE = 256 << 20;

    private static final long STACK_BYTES = 16 << 20;
    private static final int PLACES = Math.clamp(
            Runtime.getRuntime().maxMemory() / HEAP_PER_PLACE,
            1,
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2));

    private static final Lane MEDIUM = new Lane(2 * PLACES, 1_000_000, 8 << 20);
    private static final Lane HEAVY = new Lane(PLACES, Long.MAX_VALUE, Long.MAX_VALUE);

    /** Loaded with the first evaluation that needs it. */
    private static final class Workers {
        static final ExecutorService THREADS = Executors.newCachedThreadPool(Thread.ofPlatform()
                .name("sluice-expression")
                .daemon()
                .stackSize(STACK_BYTES)
                .inheritInheritableThreadLocals(false)
                .factory());

        static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();

        static long processorNanos() {
            return CLOCKS.isCurrentThreadCpuTimeSupported() ? CLOCKS.getCurrentThreadCpuTime() : System.nanoTime();
        }
    }

    private Evaluator() {}

    /**
     * Gives what {@code work} does, which may be run several times and must have no effect.
     *
     * @param text evaluations of the same text wait behind each other, and as one among the rest
     */
    public static <T extends @Nullable Object> T run(
            Supplier<String> text, Inputs inputs, Function<Evaluation, T> work) {
        try {
            return work.apply(new Evaluation(inputs, new Budget(inputs.limits(), FREE_STEPS, FREE_BYTES, null), false));
        } catch (Budget.Outgrown tooMuchToBeFree) {
            try {
                return MEDIUM.run(text.get(), inputs, work);
            } catch (Budget.Outgrown heavy) {
                return HEAVY.run(text.get(), inputs, work);
            }
        }
    }

    private static final class Lane {
        private final Semaphore places;
        private final int placesPerParty;
        private final long steps;
        private final long bytes;
        private final Map<String, Party> parties = new ConcurrentHashMap<>();

        /** Those of one party who are in the lane or wait for it. */
        private record Party(Semaphore turns, int members) {}

        Lane(int places, long steps, long bytes) {
            this.places = new Semaphore(places, true);
            this.placesPerParty = Math.max(1, places / 2);
            this.steps = steps;
            this.bytes = bytes;
        }

        <T extends @Nullable Object> T run(String party, Inputs inputs, Function<Evaluation, T> work) {
            Semaphore turns = parties.compute(
                            party,
                            (key, others) -> others == null
                                    ? new Party(new Semaphore(placesPerParty, true), 1)
                                    : new Party(others.turns, others.members + 1))
                    .turns;
            turns.acquireUninterruptibly();
            places.acquireUninterruptibly();
            try {
                return CompletableFuture.supplyAsync(
                                () -> work.apply(new Evaluation(
                                        inputs,
                                        new Budget(inputs.limits(), steps, bytes, Workers::processorNanos),
                                        true)),
                                Workers.THREADS)
                        .join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : e;
            } finally {
                places.release();
                turns.release();
                parties.computeIfPresent(
                        party, (key, all) -> all.members == 1 ? null : new Party(all.turns, all.members - 1));
            }
        }
    }
}
