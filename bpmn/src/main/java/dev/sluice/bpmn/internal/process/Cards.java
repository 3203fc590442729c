package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** The builder's cards on a canvas. Where two would overlap, the canvas is stretched between them, so rows and columns stay. */
final class Cards {
    static final int ROW = 120;

    private static final int WIDTH = 224;
    private static final int WIDTH_OF_WAY = 104;
    private static final int HEIGHT = 54;
    private static final int HEIGHT_WITH_LABELS = 82;
    private static final int[] GAP = {48, 48};
    private static final int X = 0;
    private static final int Y = 1;
    /** No flow may have more steps, and each card is compared with every other. */
    private static final int MOST_SPREAD = 2_000;

    private static final class Card {
        final String id;
        final long[] centre;
        final int[] size;

        Card(String id, long[] centre, int[] size) {
            this.id = id;
            this.centre = centre;
            this.size = size;
        }

        /** How much further apart the two must be along the axis to be clear of each other. */
        long lack(Card other, int axis) {
            // Cards in a row have their heads in line, so the upper one's height is what counts.
            int reach =
                    axis == X ? (size[X] + other.size[X]) / 2 : (centre[Y] < other.centre[Y] ? this : other).size[Y];
            return reach + GAP[axis] - Math.abs(centre[axis] - other.centre[axis]);
        }
    }

    private final List<Card> cards = new ArrayList<>();

    void add(String id, double x, double y, int ways) {
        cards.add(new Card(id, new long[] {Math.round(x), Math.round(y)}, new int[] {
            Math.max(WIDTH, ways * WIDTH_OF_WAY), ways > 1 ? HEIGHT_WITH_LABELS : HEIGHT
        }));
    }

    /** As a flow's {@code layout}. */
    ObjectNode spread() {
        for (int i = 0; i < cards.size() && cards.size() <= MOST_SPREAD; i++) {
            for (Card earlier : cards.subList(0, i)) {
                part(earlier, cards.get(i));
            }
        }
        ObjectNode layout = JsonNodeFactory.instance.objectNode();
        cards.forEach(card -> layout.putObject(card.id)
                .put("x", card.centre[X] - card.size[X] / 2)
                .put("y", card.centre[Y] - HEIGHT / 2));
        return layout;
    }

    /** Stretching never brings two cards nearer, so one pass is enough. */
    private void part(Card a, Card b) {
        if (a.lack(b, X) <= 0 || a.lack(b, Y) <= 0) {
            return;
        }
        int axis = Math.abs(a.centre[X] - b.centre[X]) > Math.abs(a.centre[Y] - b.centre[Y]) ? X : Y;
        long by = a.lack(b, axis);
        double between = (a.centre[axis] + b.centre[axis]) / 2.0;
        boolean areAtOneSpot = a.centre[axis] == b.centre[axis];
        cards.stream()
                .filter(card -> card.centre[axis] > between || (areAtOneSpot && card == b))
                .forEach(card -> card.centre[axis] += by);
    }
}
