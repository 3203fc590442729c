package dev.sluice.internal.step.scope;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import java.util.TreeMap;

/** How far a scope's {@code forEach} has come. Its size does not grow with the list. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
final class LoopProgress {
    public int total;
    public int started;
    public int done;

    /** The stored chunk that has the next item, and that item's place in it. */
    public int chunk;

    public int offset;

    /** Its {@code until} has been true. */
    public boolean isOver;

    public long resultBytes;

    /** The outputs that are not stored apart yet, as JSON text by index. */
    public Map<Integer, String> outputs = new TreeMap<>();
}
