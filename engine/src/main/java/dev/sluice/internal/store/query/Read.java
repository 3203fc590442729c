package dev.sluice.internal.store.query;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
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

    /** A finished instance that may lack its variables. */
    record FinishedHead(String id) implements Read<Optional<InstanceRow>> {
        @Override
        public Optional<InstanceRow> from(QueryRepository store) {
            return store.findHead(InstanceTable.FINISHED, id);
        }
    }

    record Task(String id) implements Read<Optional<TaskRow>> {
        @Override
        public Optional<TaskRow> from(QueryRepository store) {
            return store.findTask(id);
        }
    }

    /** Each that it finds is then known as a {@link Task} too. It may leave some out, if they are large. */
    record Tasks(List<String> ids) implements Read<List<TaskRow>> {
        @Override
        public List<TaskRow> from(QueryRepository store) {
            return store.findTasks(ids);
        }
    }

    record TasksOf(String instanceId) implements Read<List<TaskRow>> {
        @Override
        public List<TaskRow> from(QueryRepository store) {
            return store.findVisits(instanceId);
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

    /** The first documents of a scan that pass, as the sieve leaves them. Empty only if there are no more. */
    record Sift(DocumentKey prefix, String after, int limit, Sieve sieve) implements Read<List<Document>> {
        private static final int MOST_AT_ONCE = 1_000;

        /** Two that pass the same documents are to be equal. */
        public interface Sieve {
            Optional<Document> pass(Document document);
        }

        @Override
        public List<Document> from(QueryRepository store) {
            List<Document> passed = new ArrayList<>();
            String from = after;
            for (int atOnce = limit; passed.size() < limit; atOnce = Math.min(2 * atOnce, MOST_AT_ONCE)) {
                List<Document> page = store.scanDocuments(prefix.shelf(), prefix.id(), from, atOnce);
                page.stream()
                        .flatMap(document -> sieve.pass(document).stream())
                        .limit(limit - (long) passed.size())
                        .forEach(passed::add);
                if (!Batch.isFull(page, atOnce) || (Batch.mayBeCut(page) && !passed.isEmpty())) {
                    break;
                }
                from = page.getLast().id();
            }
            return passed;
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
