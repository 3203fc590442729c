package dev.sluice.bpmn;

import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.process.Neighbours;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The models of one import. Of several with one id, a model means the one whose file is nearest to its own. */
final class Models {
    private record Found(Model model, Element source) {}

    private final Map<String, List<Found>> byKey = new HashMap<>();

    Models(List<Model> models) {
        models.forEach(model -> model.sources()
                .forEach(source -> byKey.computeIfAbsent(FlowDraft.keyOf(source.id()), first -> new ArrayList<>())
                        .add(new Found(model, source))));
    }

    Neighbours around(Model model) {
        return new Neighbours() {
            @Override
            public Optional<Element> process(String id) {
                return nearest(model, "process", id);
            }

            @Override
            public Optional<Element> decision(String id) {
                return nearest(model, "decision", id);
            }
        };
    }

    /** The file of another that has the same key. */
    Optional<String> namesakeOf(Element source) {
        return withKeyOf(source.id())
                .filter(found -> found.source() != source)
                .map(found -> found.model().name())
                .findFirst();
    }

    private Optional<Element> nearest(Model to, String kind, String id) {
        return withKeyOf(id)
                .filter(found -> found.source().is(kind))
                .max(Comparator.comparingInt(found -> Arrays.mismatch(
                        (to.name() + "<").toCharArray(), (found.model().name() + ">").toCharArray())))
                .map(Found::source);
    }

    private Stream<Found> withKeyOf(String id) {
        return byKey.getOrDefault(FlowDraft.keyOf(id), List.of()).stream();
    }
}
