package dev.sluice.bpmn.internal.expression;

/** An expression has no counterpart in FEEL. It never leaves this package. */
final class NeedsCode extends Exception {
    private static final long serialVersionUID = 1;

    NeedsCode() {
        super(null, null, false, false);
    }
}
