package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The drawing's positions, spread out for the builder's larger cards. */
final class Positions {
    private static final double SCALE_X = 1.8;
    private static final double SCALE_Y = 1.4;

    private static final double FARTHEST = 1e6;

    private record Centre(double x, double y, double halfHeight, Element plane) {}

    private final Map<String, Centre> centres = new HashMap<>();

    Positions(Element definitions) {
        definitions
                .tree()
                .filter(each -> each.is("BPMNShape"))
                .forEach(shape -> shape.first("Bounds")
                        .ifPresent(bounds -> centres.putIfAbsent(
                                shape.reference("bpmnElement"),
                                new Centre(
                                        number(bounds, "x") + number(bounds, "width") / 2,
                                        number(bounds, "y") + number(bounds, "height") / 2,
                                        number(bounds, "height") / 2,
                                        shape.parent()))));
    }

    void addTo(FlowDraft draft) {
        Cards cards = new Cards();
        draft.source().all("startEvent").stream()
                .findFirst()
                .flatMap(this::centreOf)
                .ifPresent(centre -> cards.add(
                        "$start",
                        centre.x() * SCALE_X,
                        centre.y() * SCALE_Y,
                        1
                                + draft.fields().path("catch").size()
                                + draft.fields()
                                        .path("triggers")
                                        .findValues("start")
                                        .size()));
        // A scope is drawn around its steps.
        draft.steps().stream()
                .filter(step -> !step.is("scope"))
                .collect(Collectors.groupingBy(Step::origin, LinkedHashMap::new, Collectors.toList()))
                .forEach((element, steps) -> centreOf(element).ifPresent(centre -> {
                    // The steps that serve an element go above and below its own, as paths run downwards through a
                    // card.
                    boolean isFrame = element.is(Graph.SUB_PROCESSES);
                    int own = isFrame || element.is("startEvent", "boundaryEvent")
                            ? -1
                            : Math.max(0, steps.indexOf(draft.mains().get(element)));
                    double y = (centre.y() + (isFrame ? centre.halfHeight() : 0)) * SCALE_Y;
                    for (int i = 0; i < steps.size(); i++) {
                        cards.add(
                                steps.get(i).id(),
                                centre.x() * SCALE_X,
                                y + (i - own) * Cards.ROW,
                                steps.get(i).ways());
                    }
                }));
        ObjectNode layout = cards.spread();
        if (!layout.isEmpty()) {
            draft.fields().set("layout", layout);
        }
    }

    /** What a collapsed sub-process holds is drawn on a plane of its own, and goes where the sub-process is. */
    private Optional<Centre> centreOf(Element element) {
        Centre own = centres.get(element.id());
        Element container = element.parent();
        Centre around = container.is(Graph.SUB_PROCESSES) ? centres.get(container.id()) : null;
        if (own == null || around == null) {
            return Optional.ofNullable(own);
        }
        Centre origin = own.plane() == around.plane()
                ? around
                : container
                        .parts()
                        .map(part -> centres.get(part.id()))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(own);
        return centreOf(container)
                .map(moved -> new Centre(
                        own.x() - origin.x() + moved.x(),
                        own.y() - origin.y() + moved.y(),
                        own.halfHeight(),
                        moved.plane()));
    }

    private static double number(Element bounds, String attribute) {
        try {
            double number = Double.parseDouble(bounds.get(attribute));
            return Double.isNaN(number) ? 0 : Math.clamp(number, -FARTHEST, FARTHEST);
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
