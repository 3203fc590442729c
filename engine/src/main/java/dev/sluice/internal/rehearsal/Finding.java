package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one instance adds to a {@link Tally}: far less than its two runs, and with each count at one. */
public record Finding(
        String instanceId,
        Rehearsal.@Nullable Difference difference,
        Rehearsal.@Nullable Unknown gap,
        Optional<Rehearsal.Ending> ending,
        List<Rehearsal.Line> lines) {}
