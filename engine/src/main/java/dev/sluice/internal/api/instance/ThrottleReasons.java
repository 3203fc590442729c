package dev.sluice.internal.api.instance;

import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.state.throttle.Rate;
import dev.sluice.internal.state.throttle.ThrottleState;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says whether a throttle is what a task waits for. It remembers what it has looked up, so it is for one request. */
final class ThrottleReasons {
    private final Node node;
    private final Map<String, Optional<String>> byThrottle = new HashMap<>();

    ThrottleReasons(Node node) {
        this.node = node;
    }

    /** Empty if the throttle would let one begin now. */
    Optional<String> of(@Nullable String throttle) {
        return throttle == null ? Optional.empty() : byThrottle.computeIfAbsent(throttle, this::lookUp);
    }

    private Optional<String> lookUp(String name) {
        ThrottleState state = ThrottleState.of(name, node.store.findDocument(ThrottleState.keyOf(name)));
        Rate rate = state.rate();
        Integer concurrent = state.concurrent();
        String waiting = "Waiting for the throttle " + name + ", which allows ";
        if (rate != null && state.opensAt() > node.now()) {
            return Optional.of(waiting + rate.text() + ". The next attempt under it may begin at "
                    + Times.text(state.opensAt()) + ".");
        }
        if (concurrent != null && node.permits.count(name, node.now()) >= concurrent) {
            return Optional.of(waiting + concurrent + " at once.");
        }
        return Optional.empty();
    }
}
