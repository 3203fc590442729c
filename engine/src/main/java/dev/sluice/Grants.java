package dev.sluice;

import java.util.List;

/** What keeps teams apart beyond their own flows. A change holds on all nodes at once. A confined caller cannot make one. */
public interface Grants {
    /** By kind and name. A confined caller gets those that name only its own flows. */
    List<Grant> list();

    /** Replaces the one with its kind and name. */
    Grant set(Grant grant);

    /** Throws {@code NOT_FOUND} unless there is one with exactly that name. */
    void delete(Grant.Kind kind, String name);
}
