package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The in-memory store's part of a transaction that something else leads: rows that wait for word of its end. */
public final class Staged implements Staging, AutoCloseable {
    private record Insert(String name, List<TaskRow> tasks, List<Document> documents) {}

    private final List<Insert> inserts = new CopyOnWriteArrayList<>();
    private volatile @Nullable MemoryRepository joinedBy;

    @Override
    public Staged staged() {
        return this;
    }

    @Override
    public void commitAll() {
        if (!inserts.isEmpty()) {
            Objects.requireNonNull(joinedBy)
                    .insert(Changes.inserting(
                            inserts.stream()
                                    .flatMap(insert -> insert.tasks().stream())
                                    .toList(),
                            documents().toList()));
        }
        close();
    }

    public int savepoint() {
        return inserts.size();
    }

    public void rollBackTo(int savepoint) {
        inserts.subList(Math.min(savepoint, inserts.size()), inserts.size()).clear();
    }

    /** Rolls back. It can then be used for the next transaction. */
    @Override
    public void close() {
        rollBackTo(0);
    }

    JoinedTransaction joinedBy(MemoryRepository repository) {
        joinedBy = repository;
        return new JoinedTransaction() {
            @Override
            public QueryRepository reads() {
                return repository;
            }

            @Override
            public @Nullable String name() {
                return inserts.isEmpty() ? null : inserts.getFirst().name();
            }

            @Override
            public List<Document> scan(DocumentKey prefix, int limit) {
                return Stream.concat(
                                JoinedTransaction.super.scan(prefix, limit).stream(),
                                documents().filter(own -> own.id().startsWith(prefix.id())))
                        .limit(limit)
                        .toList();
            }

            @Override
            public void insert(String name, List<TaskRow> tasks, List<Document> documents) {
                inserts.add(new Insert(name, tasks, documents));
            }
        };
    }

    private Stream<Document> documents() {
        return inserts.stream().flatMap(insert -> insert.documents().stream());
    }
}
