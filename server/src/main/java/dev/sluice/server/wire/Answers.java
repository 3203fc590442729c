package dev.sluice.server.wire;

import dev.sluice.Change;
import dev.sluice.Preview;
import java.util.List;

/** The bodies of answers that the Java API has no record for. */
public final class Answers {
    private Answers() {}

    /** What a publish did or, in a dry run, would do. */
    public sealed interface PublishAnswer {}

    public record Published(String key, int version, boolean added) implements PublishAnswer {}

    public record Previewed(List<Change> changes, Preview.Impact impact, List<Preview.Detail> details)
            implements PublishAnswer {}

    public record Difference(List<Change> changes) {}

    public record Count(long count) {}

    public record Retried(long retried) {}

    /** The answer to a request after which there is nothing left to show. */
    public record Done(String id) {}
}
