package dev.sluice.internal.runtime.chore;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.function.Consumer;

/** Deletes more documents than one commit should take. */
final class Clearing {
    private static final int AT_ONCE = 2_000;

    private Clearing() {}

    /** Deletes some of the small documents under the prefix, once {@code first} has had them. Gives whether there may be more. */
    static boolean some(ChoreContext run, DocumentKey prefix, Consumer<List<Document>> first) {
        List<Document> found = run.store().scanDocuments(prefix.shelf(), prefix.id(), null, AT_ONCE);
        if (!found.isEmpty()) {
            first.accept(found);
            delete(run, found);
        }
        return Batch.isFull(found, AT_ONCE);
    }

    static void delete(ChoreContext run, List<Document> documents) {
        run.decide(facts -> {
            UnitOfWork.Builder unit = UnitOfWork.builder(run.task().flow(), facts.now());
            documents.forEach(document -> unit.delete(document.key()));
            return new Decision.Commit<>(unit.build(), true);
        });
    }
}
