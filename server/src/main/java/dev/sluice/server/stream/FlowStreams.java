package dev.sluice.server.stream;

import dev.sluice.DraftEdit;
import dev.sluice.Flow;
import dev.sluice.Flows;
import dev.sluice.SluiceException;
import dev.sluice.server.http.Node;
import dev.sluice.server.http.Shutdown;
import dev.sluice.server.wire.Answers;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the streams. Each has a virtual thread, so a client that reads slowly holds up nobody else. */
@Singleton
public final class FlowStreams {
    private static final Logger LOG = LoggerFactory.getLogger(FlowStreams.class);

    private record Shared(FlowWatch watch, int streams) {
        @Nullable
        Shared plus(int more) {
            return streams + more == 0 ? null : new Shared(watch, streams + more);
        }
    }

    private final Flows flows;
    private final Shutdown shutdown;
    private final Map<String, Shared> watches = new ConcurrentHashMap<>();

    FlowStreams(Node node, Shutdown shutdown) {
        this.flows = node.sluice().flows();
        this.shutdown = shutdown;
    }

    /** Returns when the client has gone, the server stops or the store is away. A client then connects again. */
    public void follow(String key, long afterRevision, OutputStream out, BooleanSupplier closed) {
        FlowWatch watch = watches.merge(
                        key, new Shared(new FlowWatch(flows, key), 1), (shared, unused) -> shared.plus(1))
                .watch();
        try {
            EventStream events = new EventStream(out);
            long sent = afterRevision;
            events.begin(sent);
            while (!closed.getAsBoolean() && !shutdown.hasBegun()) {
                FlowWatch.Look look = watch.look(sent);
                sent = sendEdits(events, key, sent, look.draftRevision());
                sendChanges(events, look);
                events.flush();
                LockSupport.parkNanos(FlowWatch.BETWEEN_LOOKS.toNanos());
            }
        } catch (IOException | SluiceException e) {
            LOG.debug("A stream of flow {} has ended", key, e);
        } finally {
            watches.computeIfPresent(key, (same, shared) -> shared.plus(-1));
        }
    }

    private long sendEdits(EventStream events, String key, long after, long newest) throws IOException {
        long sent = after;
        while (sent < newest) {
            for (DraftEdit edit : flows.drafts().history(key, sent, FlowWatch.EDITS_PER_READ)) {
                events.send("draft", edit.revision(), edit);
                sent = edit.revision();
            }
        }
        return sent;
    }

    private static void sendChanges(EventStream events, FlowWatch.Look look) throws IOException {
        Flow flow = look.flow();
        events.sendIfChanged("editors", new Answers.Editors(look.editors()));
        events.sendIfChanged("state", flow);
        events.sendIfChanged("rollout", flow == null ? null : flow.rollout());
        events.sendIfChanged("counts", look.counts());
    }
}
