package dev.sluice.bench.harness;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;

/** All that handlers do: count their calls, and let the clients start another instance. Static, as BPMN names a class. */
public final class Probe {
    private static volatile Probe current = new Probe(0);

    final LongAdder calls = new LongAdder();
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
}
