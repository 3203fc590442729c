package dev.sluice;

import org.jspecify.annotations.Nullable;

/**
 * One operation on all the instances that a query of {@link Instances#query} finds, which must name a flow. A batch is
 * durable, and gives way to other work. It changes each instance once, if that matches at that moment and began before
 * the batch did.
 */
public interface Batches {
    /** Returns once the batch is stored and its instances are counted. */
    BatchRun start(InstanceQuery instances, BatchOperation operation);

    /** Tells what {@link #start} would do, and changes no instance. Past a few thousand it is still running when this returns. */
    BatchRun preview(InstanceQuery instances, BatchOperation operation);

    /** A batch is kept for 30 days after it has ended, and a dry run for a day. */
    BatchRun get(String id);

    /** Once this returns, the batch changes no further instance. It does nothing to one that is done. */
    BatchRun stop(String id);

    /** Those of one flow or, with null, of all, newest first and without dry runs. */
    Page<BatchRun> page(@Nullable String flow, int limit, @Nullable String cursor);
}
