package dev.sluice.server.serve;

import dev.sluice.Event;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.FlowFile;
import dev.sluice.Limits;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Store;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.format.document.ParsedFile;
import dev.sluice.internal.runtime.Node;
import dev.sluice.server.wire.RequestJson;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a new store some history to try things out on. Before the server starts, a node whose clock is set back really runs the
 * instances, hour by hour. It has no source, no sink and no host to call.
 *
 * @param keyPrefix begins each business key
 * @param topics whose tasks are completed at once
 */
record Past(String flow, String keyPrefix, List<String> topics, List<Story> stories) {
    private static final Logger LOG = LoggerFactory.getLogger(Past.class);
    private static final int MOST_INSTANCES = 20_000;
    private static final int MOST_HOURS = 24 * 366;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** So many instances begin within {@code hoursAgo}. Each is sent the event, if there is one, within {@code hoursLater}. */
    record Story(
            int count,
            Hours hoursAgo,
            @Nullable String event,
            @Nullable Hours hoursLater) {
        Story {
            if (count < 1 || hoursAgo == null || (event == null) != (hoursLater == null)) {
                throw new IllegalArgumentException(
                        "A story has a count and hoursAgo, and an event only with hoursLater");
            }
        }
    }

    record Hours(int from, int to) {
        Hours {
            if (from < 0 || to < from || to > MOST_HOURS) {
                throw new IllegalArgumentException("Hours go up from 0 at least to " + MOST_HOURS + " at most");
            }
        }

        int pick(Random random) {
            return random.nextInt(from, to + 1);
        }
    }

    static Past read(Path file) {
        ParsedFile parsed = ParsedFile.parse(FlowFile.of(file).content(), file.toString(), Limits.defaults());
        Past past = RequestJson.bind(parsed.root().node(), Past.class);
        if (past.stories.stream().mapToLong(Story::count).sum() > MOST_INSTANCES) {
            throw new IllegalArgumentException("has more than " + MOST_INSTANCES + " instances");
        }
        return past;
    }

    /** Does nothing if the store has a flow already. */
    void playOn(Store store, Limits limits, List<FlowFile> files) {
        FlowFile own = files.stream()
                .filter(file -> new FlowReader(limits)
                        .read(file.content(), file.name())
                        .key()
                        .equals(flow))
                .findFirst()
                .orElseThrow(() -> new SluiceException(
                        SluiceException.Code.BAD_REQUEST,
                        "The past is of flow " + flow + ", which is not among --flows"));
        NavigableMap<Integer, List<Consumer<Sluice>>> byHoursAgo = plan();
        Instant present = Instant.now();
        AtomicReference<Instant> clock = new AtomicReference<>(present);
        try (Sluice sluice =
                Sluice.builder().store(store).limits(limits).clock(clock::get).build()) {
            if (byHoursAgo.isEmpty() || !sluice.flows().list().isEmpty()) {
                return;
            }
        }
        LOG.info("Playing the past of flow {}", flow);
        clock.set(present.minus(Duration.ofHours(byHoursAgo.lastKey())));
        try (Sluice sluice = Sluice.builder()
                .store(store)
                .limits(limits)
                .clock(clock::get)
                .flows(List.of(own))
                .start()) {
            Node node = Internals.of(sluice).node();
            for (int ago = byHoursAgo.lastKey(); ago >= 0; ago--) {
                clock.set(present.minus(Duration.ofHours(ago)));
                settle(sluice, node);
                node.threads.forEach(byHoursAgo.getOrDefault(ago, List.of()), deed -> deed.accept(sluice));
                settle(sluice, node);
            }
        }
    }

    /** The same file gives the same past. */
    private NavigableMap<Integer, List<Consumer<Sluice>>> plan() {
        Random random = new Random(0);
        List<Story> each = new ArrayList<>(stories.stream()
                .flatMap(story -> Collections.nCopies(story.count, story).stream())
                .toList());
        Collections.shuffle(each, random);
        NavigableMap<Integer, List<Consumer<Sluice>>> plan = new TreeMap<>();
        for (int i = 0; i < each.size(); i++) {
            Story story = each.get(i);
            String key = keyPrefix + (i + 1);
            int ago = story.hoursAgo.pick(random);
            plan.computeIfAbsent(ago, hour -> new ArrayList<>())
                    .add(sluice -> sluice.instances().start(NewInstance.of(flow).businessKey(key)));
            if (story.event != null && story.hoursLater != null) {
                Event event = Event.of(story.event).key(key);
                plan.computeIfAbsent(ago - Math.max(1, story.hoursLater.pick(random)), hour -> new ArrayList<>())
                        .add(sluice -> sluice.events().send(event));
            }
        }
        return plan;
    }

    private void settle(Sluice sluice, Node node) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!node.isQuiet() || completeTasks(sluice, node)) {
            if (System.nanoTime() - deadline > 0) {
                throw new SluiceException(
                        SluiceException.Code.BAD_REQUEST,
                        "The past of flow " + flow + " cannot be played: it never comes to rest");
            }
            LockSupport.parkNanos(200_000);
        }
    }

    /** Gives whether there were any. */
    private boolean completeTasks(Sluice sluice, Node node) {
        List<FetchedTask> tasks = topics.isEmpty()
                ? List.of()
                : sluice.tasks()
                        .fetch(Fetch.of("past", topics.toArray(String[]::new)).max(100));
        node.threads.forEach(tasks, task -> sluice.tasks().complete(task.id(), task.token(), Map.of()));
        return !tasks.isEmpty();
    }
}
