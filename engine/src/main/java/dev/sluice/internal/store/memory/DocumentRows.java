package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One shelf. */
final class DocumentRows extends Table<Document> {
    private final Index<Document> byId = index(row -> ALL, row -> 0);
    private final Index<Document> byExpiry = index(row -> row.expiresAt() == null ? null : ALL, DocumentRows::expiry);

    DocumentRows() {
        super(Document::id);
    }

    Stream<Document> scan(String prefix, @Nullable String after) {
        Stream<Document> candidates = after != null && Position.compareText(after, prefix) >= 0
                ? byId.ascending(ALL, new Position(0, after))
                : Stream.concat(find(prefix).stream(), byId.ascending(ALL, new Position(0, prefix)));
        return candidates.takeWhile(row -> row.id().startsWith(prefix));
    }

    Stream<Document> expired(long now) {
        return byExpiry.ascending(ALL).takeWhile(row -> expiry(row) <= now);
    }

    void removeAll(String prefix) {
        scan(prefix, null).map(Document::id).toList().forEach(this::remove);
    }

    private static long expiry(Document row) {
        return Objects.requireNonNull(row.expiresAt());
    }
}
