package dev.sluice.internal.runtime.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** Counts a large text against a {@link Room} once, however many pieces of work hold that very copy. */
public final class SharedTexts {
    private static final class Counted {
        final Room.Hold hold;
        int users;

        Counted(Room.Hold hold) {
            this.hold = hold;
        }
    }

    private final Room room;
    private final IdentityHashMap<String, Counted> counted = new IdentityHashMap<>();

    SharedTexts(Room room) {
        this.room = room;
    }

    /** Holds nothing yet. */
    public Use use() {
        return new Use();
    }

    /** What one piece of work holds. */
    public final class Use {
        private List<String> held = List.of();

        /** Holds the large ones among these, as far as that needs no wait, and no others. Gives how many bytes that covers. */
        public long cover(String owner, Collection<String> texts) {
            List<String> covered = new ArrayList<>(0);
            long bytes = 0;
            for (String text : texts) {
                if (text.length() > Room.FREE_BYTES && join(owner, text)) {
                    covered.add(text);
                    bytes += text.length();
                }
            }
            release();
            held = covered;
            return bytes;
        }

        public void release() {
            held.forEach(SharedTexts.this::leave);
            held = List.of();
        }
    }

    private synchronized boolean join(String owner, String text) {
        Counted known = counted.get(text);
        if (known == null) {
            known = new Counted(room.hold());
            if (!known.hold.tryCover(owner, text.length())) {
                return false;
            }
            counted.put(text, known);
        }
        known.users++;
        return true;
    }

    private synchronized void leave(String text) {
        Counted known = Objects.requireNonNull(counted.get(text));
        if (--known.users == 0) {
            counted.remove(text);
            known.hold.close();
        }
    }
}
