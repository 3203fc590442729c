package dev.sluice.internal.decision;

import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Recorded;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events that one decision adds to an instance's history. */
final class History {
    private final List<Recorded> events = new ArrayList<>();
    private long carriedChars;
    private @Nullable String signer;

    void add(Entry entry) {
        add(entry, signer);
    }

    void add(Entry entry, @Nullable String by) {
        carriedChars += entry.carriedChars();
        events.add(new Recorded(entry, by == null ? signer : by));
    }

    /** Names the author in the events that the action adds. */
    void signed(@Nullable String author, Runnable action) {
        signer = author;
        try {
            action.run();
        } finally {
            signer = null;
        }
    }

    /** How much of users' data the events hold. */
    long carriedChars() {
        return carriedChars;
    }

    List<Recorded> events() {
        return Collections.unmodifiableList(events);
    }
}
