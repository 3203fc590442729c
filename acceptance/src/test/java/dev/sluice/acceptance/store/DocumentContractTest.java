package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.document;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

class DocumentContractTest extends StoreTest {
    @OnEveryStore
    void eachShelfKeepsItsOwnDocuments(TestStore store) {
        open(store);
        String longest = new Random(1)
                .ints(2_000, '!', '~')
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        for (Shelf shelf : Shelf.values()) {
            Document first = new Document(shelf.key(longest), 3, 77L, shelf.name());
            commit(unit().put(first));
            assertThat(repository.findDocuments(shelf, List.of(longest, "other")))
                    .containsExactly(first);
            assertThat(repository.findExpiredDocuments(shelf, 77, 9)).containsExactly(first);

            Document second = new Document(first.key(), 4, null, "{}");
            commit(unit().put(second));
            assertThat(repository.findDocument(first.key())).contains(second);
            assertThat(repository.findExpiredDocuments(shelf, 77, 9)).isEmpty();
        }
    }

    @OnEveryStore
    void aScanStaysWithinItsPrefixAndGoesByCodePoint(TestStore store) {
        open(store);
        put("a", "a.", "a/", "a/\0", "a/\1", "a/B", "a/a", "a/\uffff", "a/😀", "a0", "b/a");

        assertThat(scan("a/", null, 99)).containsExactly("a/", "a/\0", "a/\1", "a/B", "a/a", "a/\uffff", "a/😀");
        assertThat(scan("a/", "a/B", 2)).containsExactly("a/a", "a/\uffff");
        assertThat(scan("a/", "a", 1)).containsExactly("a/");
        assertThat(scan("a/", "a0", 9)).isEmpty();
        assertThat(scan("", "a/😀", 9)).containsExactly("a0", "b/a");
        assertThat(scan("", null, 1)).containsExactly("a");
    }

    @OnEveryStore
    void deletingAPrefixSparesWhatTheSameUnitPuts(TestStore store) {
        open(store);
        put("a", "a/1", "a/2", "a0", "b");
        commit(unit().put(document(Shelf.INBOX, "a/2"))
                .deleteAll(Shelf.INBOX.key("a/"))
                .delete(Shelf.INBOX.key("b"))
                .delete(Shelf.INBOX.key("absent")));

        assertThat(scan("", null, 9)).containsExactly("a", "a/2", "a0");
    }

    @OnEveryStore
    void expiredDocumentsComeEarliestFirst(TestStore store) {
        open(store);
        put("never");
        Rows.commit(
                repository,
                Stream.of(30L, 10L, 31L, 20L)
                        .map(time -> unit().put(new Document(Shelf.INBOX.key("d" + -time), 1, time, "{}"))));

        assertThat(repository.findExpiredDocuments(Shelf.INBOX, 30, 9))
                .extracting(Document::expiresAt)
                .containsExactly(10L, 20L, 30L);
        assertThat(repository.findExpiredDocuments(Shelf.INBOX, 30, 1))
                .extracting(Document::expiresAt)
                .containsExactly(10L);
    }

    @OnEveryStore
    void aTransactionLeavesOneSumOfItsCounts(TestStore store) {
        open(store);
        commit(unit().count("active", 2), unit().count("active", 3), creating(instance("i")));

        assertThat(repository.scanDocuments(Shelf.COUNTER_DELTAS, FLOW + "/", null, 9))
                .extracting(Document::body)
                .containsExactly("{\"active\":5}");
    }

    private void put(String... ids) {
        Rows.commit(repository, Arrays.stream(ids).map(id -> unit().put(document(Shelf.INBOX, id))));
    }

    private List<String> scan(String prefix, String after, int limit) {
        return repository.scanDocuments(Shelf.INBOX, prefix, after, limit).stream()
                .map(Document::id)
                .toList();
    }
}
