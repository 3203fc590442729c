package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.SharedRead;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What each event and each wait for one reads. Those that are asked for at the same moment share a query. */
final class MailboxReads {
    /** An event type mostly has a flow or two, and an inbox is mostly empty. */
    private static final int FEW = 4;

    private record Folder(String name, List<Document> first) {}

    private final Database database;
    private final SharedRead<Integer, Fence> fences;
    private final SharedRead<String, TaskRow> longestWaits;
    private final Map<Shelf, SharedRead<String, Folder>> folders = new EnumMap<>(Shelf.class);

    MailboxReads(Database database, Statements sql) {
        this.database = database;
        fences = new SharedRead<>(stripes -> find(sql.fences.find(stripes), FenceSql::read), Fence::stripe);
        longestWaits = new SharedRead<>(
                queues -> find(sql.external.longestWaits(queues), TaskSql::read),
                task -> task.content().queue());
        for (Shelf shelf : List.of(Shelf.EVENT_ROUTES, Shelf.INBOX)) {
            folders.put(shelf, new SharedRead<>(names -> foldersOf(sql.on(shelf), names), Folder::name));
        }
    }

    Fence fence(int stripe) {
        return fences.find(stripe).orElseGet(() -> new Fence(stripe, 0, 0));
    }

    Optional<TaskRow> longestWait(String queue) {
        return longestWaits.find(queue);
    }

    /** Every document with the prefix, in order. Empty if that takes a query of its own, as for many or large ones. */
    Optional<List<Document>> allIfFew(Shelf shelf, String prefix) {
        SharedRead<String, Folder> shared = folders.get(shelf);
        if (shared == null || !prefix.endsWith("/")) {
            return Optional.empty();
        }
        List<Document> first = shared.find(prefix.substring(0, prefix.length() - 1))
                .map(Folder::first)
                .orElse(List.of());
        return Optional.of(first).filter(all -> all.size() < FEW && all.stream().allMatch(Document::isWhole));
    }

    private List<Folder> foldersOf(DocumentSql shelf, Collection<String> names) {
        Map<String, List<Document>> byName = new HashMap<>();
        find(shelf.firstUnder(names, FEW, Skim.MANY), row -> Map.entry(row.text(), shelf.read(row)))
                .forEach(found -> byName.computeIfAbsent(found.getKey(), name -> new ArrayList<>())
                        .add(found.getValue()));
        return byName.entrySet().stream()
                .map(folder -> new Folder(
                        folder.getKey(),
                        folder.getValue().stream()
                                .sorted(Comparator.comparing(Document::id, Position::compareText))
                                .toList()))
                .toList();
    }

    private <T> List<T> find(Sql query, Function<Row, T> reader) {
        return database.read(Database.Access.KEYED, query, reader);
    }
}
