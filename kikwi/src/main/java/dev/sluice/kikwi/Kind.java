package dev.sluice.kikwi;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The types of node, named as a file spells them. */
enum Kind {
    DEFAULT_START_EVENT,
    DEFAULT_END_EVENT,
    EXECUTABLE_TASK,
    EXTERNAL_TASK,
    EXCLUSIVE_GATEWAY,
    PARALLEL_GATEWAY,
    JOIN_GATEWAY,
    TIMER_TASK,
    EVENT_CATCHER,
    EVENT_THROWER,
    CALL_ACTIVITY_COORDINATOR,
    BOUNDARY_INTERRUPTIVE_TIMER,
    BOUNDARY_NON_INTERRUPTIVE_TIMER,
    BOUNDARY_INTERRUPTIVE_CATCH_EVENT,
    BOUNDARY_ERROR_HANDLER;

    static List<String> names() {
        return Arrays.stream(values()).map(Kind::name).toList();
    }

    boolean isBoundary() {
        return name().startsWith("BOUNDARY_");
    }

    /** The boundary events that a node of this kind can have. */
    Set<Kind> boundaries() {
        return switch (this) {
            case EXECUTABLE_TASK -> EnumSet.of(BOUNDARY_NON_INTERRUPTIVE_TIMER, BOUNDARY_ERROR_HANDLER);
            case TIMER_TASK ->
                EnumSet.of(
                        BOUNDARY_INTERRUPTIVE_TIMER,
                        BOUNDARY_NON_INTERRUPTIVE_TIMER,
                        BOUNDARY_INTERRUPTIVE_CATCH_EVENT);
            case EVENT_CATCHER, CALL_ACTIVITY_COORDINATOR ->
                EnumSet.of(BOUNDARY_INTERRUPTIVE_TIMER, BOUNDARY_NON_INTERRUPTIVE_TIMER);
            case EXTERNAL_TASK ->
                EnumSet.of(
                        BOUNDARY_INTERRUPTIVE_TIMER,
                        BOUNDARY_NON_INTERRUPTIVE_TIMER,
                        BOUNDARY_INTERRUPTIVE_CATCH_EVENT,
                        BOUNDARY_ERROR_HANDLER);
            default -> EnumSet.noneOf(Kind.class);
        };
    }

    /** Whether Kikwiflow refuses a boundary event that this kind cannot have, rather than ignoring it. */
    boolean checksBoundaries() {
        return this != EXTERNAL_TASK && !boundaries().isEmpty();
    }
}
