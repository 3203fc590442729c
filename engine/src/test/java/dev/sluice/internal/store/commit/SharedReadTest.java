package dev.sluice.internal.store.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.store.row.StoreException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedReadTest {

    private static final int CALLERS = 64;

    private record Row(String id, int seen) {}

    private final AtomicInteger written = new AtomicInteger();
    private final AtomicInteger queries = new AtomicInteger();

    private List<Row> find(Collection<String> ids) {
        queries.incrementAndGet();
        int seen = written.get();
        LockSupport.parkNanos(200_000);
        return ids.stream().map(id -> new Row(id, seen)).toList();
    }

    @Test
    void callersShareQueriesAndEachSeesWhatItHadWritten() throws Exception {
        SharedRead<String, Row> read = new SharedRead<>(this::find, Row::id);
        sideBySide(id -> {
            for (int round = 0; round < 50; round++) {
                int mine = written.incrementAndGet();
                Row row = read.find(id).orElseThrow();
                assertThat(row.id()).isEqualTo(id);
                assertThat(row.seen()).isGreaterThanOrEqualTo(mine);
            }
        });
        assertThat(queries.get()).isLessThan(written.get());
    }

    @Test
    void aRowOfALaterReleaseFailsOnlyWhoeverAskedForIt() throws Exception {
        Predicate<String> isLater = id -> id.hashCode() % 2 == 0;
        SharedRead<String, Row> read = new SharedRead<>(
                ids -> {
                    List<Row> rows = find(ids);
                    if (ids.stream().anyMatch(isLater)) {
                        throw new NotUnderstood("a kind");
                    }
                    return rows;
                },
                Row::id);
        sideBySide(id -> {
            for (int round = 0; round < 20; round++) {
                if (isLater.test(id)) {
                    assertThatThrownBy(() -> read.find(id)).isInstanceOf(NotUnderstood.class);
                } else {
                    assertThat(read.find(id)).isPresent();
                }
            }
        });
    }

    @Test
    void aFailureReachesOnlyTheCallerWhoseThreadMetIt() throws Exception {
        ThreadLocal<Boolean> isCursed = new ThreadLocal<>();
        SharedRead<String, Row> read = new SharedRead<>(
                ids -> {
                    List<Row> rows = find(ids);
                    if (isCursed.get()) {
                        throw new StoreException(StoreException.Kind.UNAVAILABLE, "interrupted", null);
                    }
                    return rows;
                },
                Row::id);
        sideBySide(id -> {
            isCursed.set(id.hashCode() % 2 == 0);
            for (int round = 0; round < 20; round++) {
                try {
                    assertThat(read.find(id)).isPresent();
                } catch (StoreException e) {
                    assertThat(isCursed.get()).isTrue();
                }
            }
        });
    }

    @Test
    void aQueryThatHangsHoldsUpNoOther() {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<List<Row>> answer = new CompletableFuture<>();
        SharedRead<String, Row> read =
                new SharedRead<>(ids -> begun.complete(null) ? answer.join() : find(ids), Row::id);
        CompletableFuture<Optional<Row>> hanging = CompletableFuture.supplyAsync(() -> read.find("a"));
        begun.join();
        assertThat(read.find("b")).isPresent();
        answer.complete(List.of());
        assertThat(hanging.join()).isEmpty();
    }

    private static void sideBySide(Consumer<String> caller) throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<?> run : IntStream.range(0, CALLERS)
                    .mapToObj(number -> threads.submit(() -> caller.accept("id" + number)))
                    .toList()) {
                run.get();
            }
        }
    }
}
