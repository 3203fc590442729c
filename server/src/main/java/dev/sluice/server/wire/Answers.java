package dev.sluice.server.wire;

import dev.sluice.Change;
import dev.sluice.Draft;
import dev.sluice.Drafts;
import dev.sluice.Instance;
import dev.sluice.Preview;
import dev.sluice.Publication;
import dev.sluice.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bodies of answers that the Java API has no record for. */
public final class Answers {
    private Answers() {}

    /** What a publish did or, in a dry run, would do. */
    public sealed interface PublishAnswer {}

    public record Published(String key, int version, boolean added, List<Warning> warnings)
            implements PublishAnswer, DraftPublishAnswer {
        public static Published of(Publication publication) {
            return new Published(publication.key(), publication.version(), publication.added(), publication.warnings());
        }
    }

    public record Previewed(
            List<Change> changes,
            Preview.Impact impact,
            List<Preview.Detail> details,
            List<Warning> warnings,
            Preview.@Nullable Progress progress)
            implements PublishAnswer {
        public static Previewed of(Preview preview) {
            return new Previewed(
                    preview.changes(), preview.impact(), preview.details(), preview.warnings(), preview.progress());
        }
    }

    /** What the publish of a draft did or, in a dry run, would do. */
    public sealed interface DraftPublishAnswer {}

    public record DraftPreviewed(
            long revision,
            List<String> authors,
            boolean stale,
            List<Change> changes,
            Preview.Impact impact,
            List<Preview.Detail> details,
            List<Warning> warnings,
            Preview.@Nullable Progress progress)
            implements DraftPublishAnswer {
        public static DraftPreviewed of(Drafts.Review review) {
            Draft draft = review.draft();
            Preview preview = review.preview();
            return new DraftPreviewed(
                    draft.revision(),
                    draft.authors(),
                    draft.stale(),
                    preview.changes(),
                    preview.impact(),
                    preview.details(),
                    preview.warnings(),
                    preview.progress());
        }
    }

    public record Editors(List<String> editors) {}

    public record Difference(List<Change> changes) {}

    public record Count(long count) {}

    /** {@code scanned} says that no index served its conditions on variables, so that it read every instance. */
    public record FoundInstances(
            List<Instance> items, @Nullable String next, boolean scanned) {}

    public record InstanceCount(long count, boolean scanned) {}

    public record Retried(long retried) {}

    /** The answer to a request after which there is nothing left to show. */
    public record Done(String id) {}
}
