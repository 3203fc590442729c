package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.function.UnaryOperator;

/** Leaves large rows unread as a database would, so that what runs on this store is tried as it is on the others. */
final class Skims {
    private Skims() {}

    static List<InstanceRow> instances(List<InstanceRow> rows, Skim skim) {
        return of(rows, skim, InstanceRow::skimmed);
    }

    static List<TaskRow> tasks(List<TaskRow> rows, Skim skim) {
        return of(rows, skim, TaskRow::skimmed);
    }

    static List<OutboxRow> outbox(List<OutboxRow> rows, Skim skim) {
        return of(
                rows,
                skim,
                row -> new OutboxRow(row.stream(), row.position(), row.flow(), row.time(), StoredRow.UNREAD));
    }

    static List<Document> documents(List<Document> rows, Skim skim) {
        return of(rows, skim, row -> new Document(row.key(), row.revision(), row.expiresAt(), StoredRow.UNREAD));
    }

    private static <T extends StoredRow> List<T> of(List<T> rows, Skim skim, UnaryOperator<T> unread) {
        return rows.stream()
                .map(row -> row.bytes() <= skim.mostBytes() ? row : unread.apply(row))
                .toList();
    }
}
