package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.number;
import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredText;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements on one shelf. */
final class DocumentSql {
    private static final List<Column<Document>> COLUMNS = List.of(
            text("id", Document::id),
            number("revision", Document::revision),
            number("expires_at", Document::expiresAt),
            text("body", Document::body));

    final Bulk<Document> insert;
    final Bulk<Document> put;
    final Bulk<DocumentKey> delete;
    final Bulk<DocumentKey> deletePrefix;
    private final Dialect dialect;
    private final Shelf shelf;
    private final String table;

    DocumentSql(Dialect dialect, Shelf shelf) {
        this.dialect = dialect;
        this.shelf = shelf;
        table = dialect.table(shelf.tableName());

        insert = Bulk.insert(table, COLUMNS);
        put = shelf == Shelf.COMMITTERS ? Bulk.insert(table, COLUMNS, onlyForward(shelf)) : Bulk.upsert(table, COLUMNS);
        delete = Bulk.delete(table, List.of(text("id", DocumentKey::id)), dialect.hasKey("t.id", "v.id"));
        deletePrefix = Bulk.delete(
                table,
                List.of(text("low", DocumentKey::id), text("past", key -> StoredText.pastPrefix(key.id()))),
                "t.id >= v.low AND t.id < v.past");
    }

    /** A transaction that comes to its mark after it was settled as lost must fail, so it tries to store a null. */
    private static String onlyForward(Shelf marks) {
        return "ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at, body = excluded.body, revision = "
                + "CASE WHEN " + marks.tableName() + ".revision <= excluded.revision THEN excluded.revision END";
    }

    Sql find(Collection<String> ids, Skim skim) {
        return Sql.of(select(skim)).add(dialect.isAnyOf("id", ids));
    }

    /** Gives the id and the revision. */
    Sql revisions(Collection<String> ids) {
        return Sql.of("SELECT id, revision FROM " + table + " WHERE ").add(dialect.isAnyOf("id", ids));
    }

    /** A condition: the document has this revision, which may be that of an absent one. */
    Sql isAt(String id, long revision) {
        return Sql.of("coalesce((SELECT revision FROM " + table + " WHERE id = ?), 0) = ?", id, revision);
    }

    Sql scan(String prefix, @Nullable String after, int limit, Skim skim) {
        Sql query = after != null && Position.compareText(after, prefix) >= 0
                ? Sql.of(select(skim) + "id > ?", after)
                : Sql.of(select(skim) + "id >= ?", prefix);
        return query.andIfGiven("id < ?", prefix.isEmpty() ? null : StoredText.pastPrefix(prefix))
                .add(" ORDER BY id LIMIT ?", limit);
    }

    /** The first documents whose ids begin with each name and a slash. Gives the name, and then the document. */
    Sql firstUnder(Collection<String> names, int limit, Skim skim) {
        return under(names, ", " + Column.skimmed(COLUMNS, skim), limit);
    }

    /** Gives those of the names that have any document under them, and then what else is selected. */
    Sql anyUnder(Collection<String> names, String alsoSelected) {
        return under(names, ", " + alsoSelected, 1);
    }

    private Sql under(Collection<String> names, String alsoSelected, int limit) {
        return dialect.forEachOf(
                names,
                name -> Sql.of("SELECT ")
                        .add(name)
                        .add(alsoSelected + " FROM " + table + " WHERE id >= ")
                        .add(name)
                        .add(" || '/' AND id < ")
                        .add(name)
                        .add(" || '0' ORDER BY id LIMIT " + limit));
    }

    Sql expired(long now, int limit, Skim skim) {
        return Sql.of(select(skim) + "expires_at <= ? ORDER BY expires_at LIMIT ?", now, limit);
    }

    Document read(Row row) {
        return new Document(shelf.key(row.text()), row.number(), row.numberOrNull(), row.body());
    }

    private String select(Skim skim) {
        return "SELECT " + Column.skimmed(COLUMNS, skim) + " FROM " + table + " WHERE ";
    }
}
