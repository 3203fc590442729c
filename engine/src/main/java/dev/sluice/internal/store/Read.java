package dev.sluice.internal.store;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A read as a value, so that a decision can ask for a fact without fetching it. */
public sealed interface Read<T> {
    T from(QueryRepository store);

    record LiveInstance(String id) implements Read<Optional<InstanceRow>> {
        @Override
        public Optional<InstanceRow> from(QueryRepository store) {
            return store.findInstance(InstanceTable.LIVE, id);
        }
    }

    record FinishedInstances(List<String> ids) implements Read<List<InstanceRow>> {
        @Override
        public List<InstanceRow> from(QueryRepository store) {
            return store.findInstances(InstanceTable.FINISHED, ids);
        }
    }

    record Task(String id) implements Read<Optional<TaskRow>> {
        @Override
        public Optional<TaskRow> from(QueryRepository store) {
            return store.findTask(id);
        }
    }

    record TasksOf(String instanceId) implements Read<List<TaskRow>> {
        @Override
        public List<TaskRow> from(QueryRepository store) {
            return store.findTasksOfInstances(List.of(instanceId));
        }
    }

    record LongestWait(String queue) implements Read<Optional<TaskRow>> {
        @Override
        public Optional<TaskRow> from(QueryRepository store) {
            return store.findLongestWait(queue);
        }
    }

    record One(DocumentKey key) implements Read<Optional<Document>> {
        @Override
        public Optional<Document> from(QueryRepository store) {
            return store.findDocument(key);
        }
    }

    record Scan(DocumentKey prefix, @Nullable String after, int limit) implements Read<List<Document>> {
        @Override
        public List<Document> from(QueryRepository store) {
            return store.scanDocuments(prefix.shelf(), prefix.id(), after, limit);
        }
    }

    record Format() implements Read<StoreFormat> {
        @Override
        public StoreFormat from(QueryRepository store) {
            return store.findSchemaVersion().format();
        }
    }

    /** A mailbox's fence. It is to be read before what it protects. */
    record FenceOf(int stripe) implements Read<Fence> {
        @Override
        public Fence from(QueryRepository store) {
            return store.findFence(stripe);
        }
    }
}
