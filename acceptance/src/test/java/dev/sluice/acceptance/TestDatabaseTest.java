package dev.sluice.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.UnitOfWork;

class TestDatabaseTest {
    @OnEveryStore
    void keepsItsDataUntilItIsClosedAndTheNextOneIsEmpty(TestStore store) {
        Document draft = new Document(Shelf.DRAFTS.key("a"), 1, null, "{}");
        try (TestDatabase database = store.create()) {
            try (EngineRepository first = database.open()) {
                first.commitWork(UnitOfWork.builder("a", 0).put(draft).build());
            }
            assertThat(database.open().findDocument(draft.key())).contains(draft);
        }
        try (TestDatabase database = store.create()) {
            assertThat(database.open().findDocument(draft.key())).isEmpty();
        }
    }
}
