package dev.sluice.bench.harness;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A closed loop: each client does one thing after another. The first failure ends it and is thrown. */
public final class Load {
    /** What a client does. It returns false if it did nothing. */
    public interface Operation {
        boolean run(int client) throws Exception;
    }

    /** What is done for each number. */
    public interface Numbered {
        void run(int number) throws Exception;
    }

    private Load() {}

    /** Gives the number of operations done. */
    public static long run(int clients, BooleanSupplier goOn, Operation operation) throws Exception {
        LongAdder done = new LongAdder();
        AtomicReference<Exception> failure = new AtomicReference<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
            IntStream.range(0, clients)
                    .forEach(client -> threads.execute(() -> {
                        try {
                            while (failure.get() == null && goOn.getAsBoolean()) {
                                if (operation.run(client)) {
                                    done.increment();
                                }
                            }
                        } catch (Exception e) {
                            failure.compareAndSet(null, e);
                        }
                    }));
        }
        Exception first = failure.get();
        if (first != null) {
            throw first;
        }
        return done.sum();
    }

    /** Shares the numbers from {@code from} to just before {@code to} among the clients. */
    public static void forEach(int clients, int from, int to, Numbered action) throws Exception {
        AtomicInteger next = new AtomicInteger(from);
        long done = run(clients, () -> next.get() < to, client -> {
            int number = next.getAndIncrement();
            if (number < to) {
                action.run(number);
            }
            return number < to;
        });
        Trial.expect("operations", to - from, done);
    }
}
