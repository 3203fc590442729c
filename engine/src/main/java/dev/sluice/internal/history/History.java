package dev.sluice.internal.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events that one decision adds to an instance's history. */
public final class History {
    private final List<Recorded> events = new ArrayList<>();
    private long carriedChars;
    private @Nullable String signer;
    private boolean isUnsigned;

    public void add(Entry entry) {
        add(entry, signer);
    }

    public void add(Entry entry, @Nullable String by) {
        carriedChars += entry.carriedChars();
        events.add(new Recorded(entry, isUnsigned ? null : by == null ? signer : by));
    }

    /** For what held before all else that the commit records. */
    public void addFirst(Input input) {
        events.addFirst(new Recorded(input, null));
    }

    /** Removes an input that came to nothing. */
    public void takeBack(Input input) {
        events.removeIf(event -> event.entry().equals(input));
    }

    /** Names the author in the events that the action adds. */
    public void signed(@Nullable String author, Runnable action) {
        signer = author;
        try {
            action.run();
        } finally {
            signer = null;
        }
    }

    /** Names no author from now on. It is for work that was owed to the instance, which whoever comes by does first. */
    public void leaveUnsigned() {
        isUnsigned = true;
    }

    /** How much of users' data the events hold. */
    public long carriedChars() {
        return carriedChars;
    }

    public List<Recorded> events() {
        return Collections.unmodifiableList(events);
    }
}
