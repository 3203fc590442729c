package dev.sluice;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Publishing, stopping and looking at flows. */
public interface Flows {
    /**
     * Loads a file, or every .yaml, .yml and .json file under a folder. If one is invalid, none is loaded. Safe at every
     * start-up: content that any version already has is skipped, so a later publish is never undone,
     * unless {@link SluiceBuilder#flowFilesWin} is set.
     */
    List<Publication> load(Path fileOrFolder);

    /** Loads files as {@link #load(Path)} does. */
    List<Publication> load(List<FlowFile> files);

    /** Makes the file the current version, and returns at once however many instances are to be re-timed or migrated. */
    Publication publish(FlowFile file, InFlight inFlight);

    default Publication publish(Path file, InFlight inFlight) {
        return publish(FlowFile.of(file), inFlight);
    }

    /**
     * Publishes only if {@code ifVersion} is still the current version, or is 0 and the flow has none. Otherwise the
     * code is {@code STALE}.
     */
    default Publication publish(FlowFile file, InFlight inFlight, int ifVersion) {
        throw new UnsupportedOperationException("Publishing with a precondition");
    }

    /** Tells what {@link #publish} would do now, and changes nothing. */
    Preview preview(FlowFile file, InFlight inFlight);

    /** The same, and refused like {@link #publish(FlowFile, InFlight, int)}. */
    default Preview preview(FlowFile file, InFlight inFlight, int ifVersion) {
        throw new UnsupportedOperationException("Previewing with a precondition");
    }

    /**
     * As {@link #preview}, but past a few thousand instances it returns with its {@link Preview#progress}, and goes on alone.
     * Whoever begins the same preview meanwhile is given that one.
     */
    default Preview beginPreview(FlowFile file, InFlight inFlight) {
        throw new UnsupportedOperationException("Previewing in the background");
    }

    /** It is kept for an hour after its end, and is refused as {@code STALE} once another version has been published. */
    default Preview getPreview(String key, String id) {
        throw new UnsupportedOperationException("Previewing in the background");
    }

    /** Publishes the content of an earlier version under a new number. */
    Publication rollBack(String key, int version, InFlight inFlight);

    /** The same, and refused like {@link #publish(FlowFile, InFlight, int)}. */
    default Publication rollBack(String key, int version, InFlight inFlight, int ifVersion) {
        throw new UnsupportedOperationException("Rolling back with a precondition");
    }

    Drafts drafts();

    default Rehearsals rehearsals() {
        throw new UnsupportedOperationException("Rehearsals");
    }

    Flow get(String key);

    /** All flows, by key. */
    List<Flow> list();

    /** Oldest first. */
    Page<FlowVersion> versions(String key, int limit, @Nullable String cursor);

    FlowVersion version(String key, int version);

    /** What differs between two versions, layout aside. */
    List<Change> difference(String key, int from, int to);

    /** The instances that the latest rollout could not move, or whose timers it could not re-time. */
    Page<BlockedInstance> blocked(String key, int limit, @Nullable String cursor);

    FlowMetrics metrics(String key);

    /** The work that a stop of the flow, or a pause, keeps back now. It reads the held instances. */
    default HeldWork held(String key) {
        throw new UnsupportedOperationException("Held work");
    }

    /**
     * Starts and finishes over the last {@code span}, at most 7 days, oldest first. A slice is a whole number of minutes,
     * and the last is the one under way. They are counted a second or so after they happen.
     */
    List<Activity> activity(String key, Duration span, Duration slice);

    /** Stops all work of the flow, on every node, with one write. Completions and events are still accepted. */
    Flow stop(String key);

    /** Lets held work and overdue timers run. */
    Flow start(String key);

    /**
     * Removes a flow with its versions, draft, kept events and counts, after which its key can be published afresh. One that has
     * instances, live or finished, is refused as {@code STALE} unless they are to be erased too. If that is cut off, the flow
     * takes no new work until it is deleted again, started or published.
     */
    default void delete(String key, boolean eraseInstances) {
        throw new UnsupportedOperationException("Deleting a flow");
    }
}
