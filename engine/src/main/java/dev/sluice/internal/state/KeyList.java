package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The subscriptions of a wait for many keys. The keys are in a document that is written once, and here is a bit for each,
 * so that one event costs the same however many there are.
 *
 * @param first what they have in common, with the number of the first and no key
 * @param waiting in Base64, the places of those that have yet to come
 */
public record KeyList(Subscription first, String waiting) {
    public static KeyList of(Subscription first, BitSet waiting) {
        return new KeyList(
                first.numbered(first.number(), null), Base64.getEncoder().encodeToString(waiting.toByteArray()));
    }

    public BitSet places() {
        return BitSet.valueOf(Base64.getDecoder().decode(waiting));
    }

    public Subscription at(int place, String key) {
        return first.numbered(first.number() + place, key);
    }

    /** Those that have yet to come. Empty if {@code keys} is another list's, as it can be when the two were read apart. */
    public Optional<List<Subscription>> subscriptions(Document keys) {
        if (keys.revision() != revision()) {
            return Optional.empty();
        }
        String[] byPlace = Json.read(keys.body(), String[].class);
        return Optional.of(
                places().stream().mapToObj(place -> at(place, byPlace[place])).toList());
    }

    /** Of the document that has its keys. */
    public long revision() {
        return first.number() + 1L;
    }
}
