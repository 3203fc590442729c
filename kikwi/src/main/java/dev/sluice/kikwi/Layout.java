package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.format.document.Place;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Where steps are drawn. One that would hide another goes above it. */
final class Layout {
    private static final int ROW_HEIGHT = 120;

    private final ObjectNode positions = JsonNodeFactory.instance.objectNode();
    private final Set<Point> taken = new HashSet<>();
    private final Set<Point> given = new HashSet<>();

    private record Point(long x, long y) {
        Point down(long rows) {
            return new Point(x, y + rows * ROW_HEIGHT);
        }
    }

    void place(String id, Place layout, int rowsDown) {
        JsonNode x = layout.at("x").node();
        JsonNode y = layout.at("y").node();
        if (x.isNumber() && y.isNumber()) {
            Point point = new Point(Math.round(x.asDouble()), Math.round(y.asDouble()));
            given.add(point);
            point = point.down(rowsDown);
            while (!taken.add(point)) {
                point = point.down(-1);
            }
            positions.putObject(id).put("x", point.x()).put("y", point.y());
        }
    }

    /** None for a file that was never laid out, and has every node at the origin. */
    Optional<ObjectNode> positions() {
        return Set.of(new Point(0, 0)).containsAll(given) ? Optional.empty() : Optional.of(positions);
    }
}
