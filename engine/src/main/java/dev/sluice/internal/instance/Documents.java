package dev.sluice.internal.instance;

import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The documents that an instance keeps for its own steps. A decision reads what it has written, and writes each once. */
public final class Documents {
    /** {@code more} is the id to go on after, or null at the end. */
    public record Page(List<Document> documents, @Nullable String more) {}

    private record Window(String after, List<Document> stored, boolean isLast) {
        boolean goesPast(String id) {
            return after.compareTo(id) <= 0
                    && (isLast || id.compareTo(stored.getLast().id()) < 0);
        }
    }

    private final InstanceEdit edit;
    private final Map<DocumentKey, Document> written = new LinkedHashMap<>();
    private final Set<DocumentKey> deleted = new LinkedHashSet<>();
    private final Set<DocumentKey> knownStored = new HashSet<>();
    private final Map<DocumentKey, Window> windows = new HashMap<>();

    Documents(InstanceEdit edit) {
        this.edit = edit;
    }

    /** It counts towards how much one commit may hold. */
    public void put(DocumentKey key, String body) {
        deleted.remove(key);
        written.put(key, new Document(key, 1, null, body));
        edit.walk().built(body.length());
    }

    /** It is missing only if the facts were read across another commit, and the decision is then made again. */
    public String get(DocumentKey key) {
        Document own = written.get(key);
        if (own != null) {
            return own.body();
        }
        knownStored.add(key);
        return edit.facts().get(new Read.One(key)).orElseThrow().body();
    }

    public void delete(DocumentKey key) {
        if (written.remove(key) == null || knownStored.contains(key)) {
            knownStored.add(key);
            deleted.add(key);
        }
    }

    /** {@code anyStored} says that an earlier commit may have written some. */
    public void deleteAll(DocumentKey prefix, boolean anyStored) {
        written.keySet().removeIf(key -> isUnder(prefix, key));
        if (anyStored) {
            deleted.removeIf(key -> isUnder(prefix, key));
            edit.unit().deleteAll(prefix);
        }
    }

    /** Some of those whose ids, which are ASCII, come after that one. A page may be empty and yet not be the last. */
    public Page page(DocumentKey prefix, String after, int limit) {
        Window window = windows.get(prefix);
        if (window == null || !window.goesPast(after)) {
            List<Document> stored = edit.isNew() ? List.of() : edit.facts().get(new Read.Scan(prefix, after, limit));
            window = new Window(after, stored, !Batch.isFull(stored, limit));
            windows.put(prefix, window);
        }
        String last = window.isLast ? null : window.stored.getLast().id();
        NavigableMap<String, Document> found = new TreeMap<>();
        window.stored.stream()
                .filter(stored -> !deleted.contains(stored.key()))
                .forEach(stored -> found.put(stored.id(), stored));
        written.values().stream().filter(own -> isUnder(prefix, own.key())).forEach(own -> found.put(own.id(), own));
        NavigableMap<String, Document> wanted =
                last == null ? found.tailMap(after, false) : found.subMap(after, false, last, true);
        return new Page(List.copyOf(wanted.values()), last);
    }

    void write() {
        written.values().forEach(edit.unit()::put);
        deleted.forEach(edit.unit()::delete);
    }

    private static boolean isUnder(DocumentKey prefix, DocumentKey key) {
        return key.shelf() == prefix.shelf() && key.id().startsWith(prefix.id());
    }
}
