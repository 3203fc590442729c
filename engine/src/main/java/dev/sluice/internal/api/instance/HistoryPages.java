package dev.sluice.internal.api.instance;

import dev.sluice.HistoryEvent;
import dev.sluice.Page;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.LargePages.Shown;
import dev.sluice.internal.history.StoredEntry;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance's history, event by event, from outbox rows that each hold one commit's events. */
final class HistoryPages {
    private static final int MOST_ROWS = 100;

    private final Caller caller;
    private final InstanceRow instance;

    HistoryPages(Caller caller, InstanceRow instance) {
        this.caller = caller;
        this.instance = instance;
    }

    Page<HistoryEvent> read(int limit, @Nullable String cursor) {
        return LargePages.read(caller, limit, cursor, this::eventsAfter, shown -> shown);
    }

    private Slice<Shown<HistoryEvent>> eventsAfter(@Nullable Position after, int most) {
        int limit = Math.min(most, MOST_ROWS);
        List<OutboxRow> rows = caller.store().findOutbox(instance.id(), after == null ? 0 : after.time(), limit);
        return Slice.of(rows, limit, row -> new Position(row.position() + 1, ""))
                .flatMap(row -> eventsOf(row)
                        .filter(shown -> after == null || shown.place().compareTo(after) > 0));
    }

    private Stream<Shown<HistoryEvent>> eventsOf(OutboxRow row) {
        List<StoredEntry> entries = StoredEntry.listOf(row.body());
        return IntStream.range(0, entries.size()).mapToObj(index -> {
            StoredEntry entry = entries.get(index);
            String id = Names.eventId(Names.eventStem(instance), row.position(), index);
            HistoryEvent event =
                    new HistoryEvent(id, entry.type(), Instant.ofEpochMilli(row.time()), entry.step(), entry.fields());
            return new Shown<>(
                    new Position(row.position(), Names.ordered(index)), event, row.bytes() / entries.size() + 1);
        });
    }
}
