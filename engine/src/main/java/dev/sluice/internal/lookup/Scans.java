package dev.sluice.internal.lookup;

import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.List;
import java.util.stream.Stream;

/** Reads all the documents under a prefix, a page at a time. */
public final class Scans {
    private static final int PAGE = 1_000;

    private Scans() {}

    public static Stream<Document> all(QueryRepository store, DocumentKey prefix) {
        return Stream.iterate(
                        store.scanDocuments(prefix.shelf(), prefix.id(), null, PAGE),
                        page -> !page.isEmpty(),
                        page -> !Batch.isFull(page, PAGE)
                                ? List.of()
                                : store.scanDocuments(
                                        prefix.shelf(),
                                        prefix.id(),
                                        page.getLast().id(),
                                        PAGE))
                .flatMap(List::stream);
    }
}
