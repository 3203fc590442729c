package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskRow;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that this node has handed to workers, with their instances as they then were. An answer that comes back here
 * is decided without a read, as a handler's outcome is, and the guards catch whatever has changed since.
 */
final class TasksOut {
    /** Tasks that are answered on other nodes stay until newer ones push them out. */
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 128;

    record Out(TaskRow task, InstanceRow instance) {
        long bytes() {
            return task.bytes() + instance.bytes();
        }
    }

    private final SequencedMap<Lease, Out> oldestFirst = new LinkedHashMap<>();
    private long bytes;

    synchronized void remember(TaskRow task, InstanceRow instance) {
        Out out = new Out(task, instance);
        if (out.bytes() > Room.FREE_BYTES) {
            return;
        }
        take(task.lease());
        oldestFirst.put(task.lease(), out);
        bytes += out.bytes();
        while (bytes > MOST_BYTES) {
            take(oldestFirst.firstEntry().getKey());
        }
    }

    synchronized @Nullable Out take(Lease lease) {
        Out out = oldestFirst.remove(lease);
        bytes -= out == null ? 0 : out.bytes();
        return out;
    }
}
