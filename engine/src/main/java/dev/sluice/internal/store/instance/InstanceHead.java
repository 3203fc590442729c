package dev.sluice.internal.store.instance;

/**
 * The small, changing part of an instance.
 *
 * @param rollout how many of its flow's rollouts it has been through, or was started after
 * @param epoch raised by pause, resume, cancel, re-timing and migration
 * @param revision 1 when created, and raised by every commit
 * @param visits the steps that it stands at, open joins included; it completes at zero
 * @param keptEvents events sent to it that no wait has taken
 */
public record InstanceHead(
        InstanceStatus status, int version, int rollout, long epoch, long revision, int visits, int keptEvents) {}
