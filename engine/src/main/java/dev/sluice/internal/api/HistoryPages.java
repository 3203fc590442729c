package dev.sluice.internal.api;

import dev.sluice.HistoryEvent;
import dev.sluice.Page;
import dev.sluice.internal.state.HistoryEntry;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.InstanceRow;
import dev.sluice.internal.store.OutboxRow;
import dev.sluice.internal.store.Position;
import dev.sluice.internal.store.QueryRepository;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance's history, event by event, from outbox rows that each hold one commit's events. */
final class HistoryPages {
    /** A row may hold megabytes of variables. */
    private static final int ROWS_AT_ONCE = 100;

    private record Placed(Position place, HistoryEvent event) {}

    private final QueryRepository store;
    private final InstanceRow instance;

    HistoryPages(QueryRepository store, InstanceRow instance) {
        this.store = store;
        this.instance = instance;
    }

    Page<HistoryEvent> read(int limit, @Nullable String cursor) {
        return Pages.read(
                limit,
                cursor,
                this::eventsAfter,
                Placed::place,
                events -> events.stream().map(Placed::event).toList());
    }

    private List<Placed> eventsAfter(@Nullable Position after, int most) {
        List<Placed> events = new ArrayList<>();
        long from = after == null ? 0 : after.time();
        while (events.size() < most) {
            List<OutboxRow> rows = store.findOutbox(instance.id(), from, ROWS_AT_ONCE);
            rows.stream()
                    .flatMap(this::eventsOf)
                    .filter(placed -> after == null || placed.place().compareTo(after) > 0)
                    .limit(most - events.size())
                    .forEach(events::add);
            if (rows.size() < ROWS_AT_ONCE) {
                break;
            }
            from = rows.getLast().position() + 1;
        }
        return events;
    }

    private Stream<Placed> eventsOf(OutboxRow row) {
        List<HistoryEntry> entries = HistoryEntry.listOf(row.body());
        return IntStream.range(0, entries.size()).mapToObj(index -> {
            HistoryEntry entry = entries.get(index);
            String id = Names.eventId(Names.eventStem(instance), row.position(), index);
            HistoryEvent event =
                    new HistoryEvent(id, entry.type(), Instant.ofEpochMilli(row.time()), entry.step(), entry.fields());
            return new Placed(new Position(row.position(), Names.ordered(index)), event);
        });
    }
}
