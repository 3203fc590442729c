package dev.sluice.bench.harness;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** All that handlers do: count their calls, and let the clients start another instance. Static, as BPMN names a class. */
public final class Probe {
    private static volatile Probe current = new Probe(0);

    final LongAdder calls = new LongAdder();
    final LongAdder undos = new LongAdder();
    final Set<String> ended = ConcurrentHashMap.newKeySet();
    final Semaphore room;

    private Probe(int inFlight) {
        room = new Semaphore(inFlight);
    }

    static Probe reset(int inFlight) {
        Probe probe = new Probe(inFlight);
        current = probe;
        return probe;
    }

    public static void step() {
        current.calls.increment();
    }

    public static void lastStep(String instanceId) {
        Probe probe = current;
        probe.calls.increment();
        if (probe.ended.add(instanceId)) {
            probe.room.release();
        }
    }

    /** The end of an instance of events, which must have got the event that was meant for it. */
    public static void closed(@Nullable String key, @Nullable Object data) {
        if (key == null || !key.equals(data)) {
            throw new IllegalStateException("The instance " + key + " got the event for " + data);
        }
        lastStep(key);
    }

    static void undo(String instanceId) {
        current.undos.increment();
        lastStep(instanceId);
    }
}
