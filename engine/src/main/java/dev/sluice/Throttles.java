package dev.sluice;

import java.util.List;

/** The limits that steps name as their {@code throttle}. A change holds on all nodes at once, with no publish. */
public interface Throttles {
    /** Replaces both of its limits. Attempts that are under way go on, and count. */
    Throttle set(String name, ThrottleLimit limit);

    /** Throws {@code NOT_FOUND} unless it is set, or has tasks that wait or run. */
    Throttle get(String name);

    /** By name: those that are set, and those that have tasks that wait or run. */
    List<Throttle> list();

    /** Lifts its limits, so that the steps that name it run freely. Throws {@code NOT_FOUND} unless it is set. */
    void delete(String name);
}
