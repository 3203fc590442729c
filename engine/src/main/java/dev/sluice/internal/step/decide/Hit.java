package dev.sluice.internal.step.decide;

import java.util.Locale;

/** What a table makes of the rules that match. These are DMN's hit policies. */
enum Hit {
    FIRST,
    UNIQUE,
    ANY,
    PRIORITY,
    COLLECT,
    RULE_ORDER,
    OUTPUT_ORDER,
    SUM,
    MIN,
    MAX,
    COUNT;

    /** Whether the result is the outputs of one rule. */
    boolean isSingle() {
        return this == FIRST || this == UNIQUE || this == ANY || this == PRIORITY;
    }

    boolean ranks() {
        return this == PRIORITY || this == OUTPUT_ORDER;
    }

    /** Whether the result is one value that is made of one column. */
    boolean aggregates() {
        return this == SUM || this == MIN || this == MAX || this == COUNT;
    }

    /** As a flow has it. */
    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
