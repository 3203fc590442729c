package dev.sluice.internal.flow;

import java.util.List;
import java.util.Optional;

/**
 * One step of a flow.
 *
 * @param catches in id order
 */
public record Step(String id, String type, List<String> formerly, Action action, List<Catch> catches) {
    public Optional<Catch> findCatch(String catchId) {
        return catches.stream()
                .filter(candidate -> candidate.id().equals(catchId))
                .findFirst();
    }
}
