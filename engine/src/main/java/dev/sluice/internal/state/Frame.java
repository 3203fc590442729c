package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** What a visit has if paths run in it: a scope, one of its items, the undoing of a deed, or the flow with its catches. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class Frame {
    /** Where its paths are. Null for the flow's, which counts none. */
    public @Nullable Within inside;

    /** Those that have yet to end. A fork's join stands for all its branches. */
    public int paths;

    /** Its place in its scope's {@code forEach}. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable Integer item;

    /** A catch that is handled inside has interrupted it, so its other such catches no longer wait. */
    public boolean isHandling;

    public @Nullable Deed undoes;
}
