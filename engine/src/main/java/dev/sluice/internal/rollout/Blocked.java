package dev.sluice.internal.rollout;

/** Why an instance cannot migrate. It is no failure, so it has no stack trace. */
final class Blocked extends Exception {
    private static final long serialVersionUID = 1;

    Blocked(String reason) {
        super(reason, null, false, false);
    }
}
