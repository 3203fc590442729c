package dev.sluice.bpmn.internal.draft;

import dev.sluice.bpmn.internal.xml.Element;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the importer has to say about one flow. */
public final class Findings {
    private static final int MAX_QUOTED = 4_000;

    /** {@code subject} is the name of a handler that is to be written, or else empty. */
    public record Finding(Kind kind, String element, int line, String message, String subject) {}

    public enum Kind {
        NOTE,
        PROBLEM,
        HANDLER
    }

    private final Set<Finding> all = new LinkedHashSet<>();

    private final Set<String> explained = new HashSet<>();

    /** Whether a problem already says what is wrong with the element's step. */
    public boolean explains(Element element) {
        return explained.contains(element.owner());
    }

    /** It works differently, or was left out. */
    public void note(Element at, String message) {
        all.add(new Finding(Kind.NOTE, at.owner(), at.line(), message, ""));
    }

    /** The flow cannot run until somebody has seen to it. */
    public void problem(Element at, String message) {
        // The step that is left unfinished may be that of the flow's gateway, the event's activity or the cell's
        // decision.
        Stream.iterate(at, each -> each != each.parent(), Element::parent)
                .filter(each -> each.id().equals(at.owner()) || each.is("decision"))
                .forEach(owner -> explained.addAll(
                        List.of(owner.id(), owner.reference("sourceRef"), owner.reference("attachedToRef"))));
        all.add(new Finding(Kind.PROBLEM, at.owner(), at.line(), message, ""));
    }

    public void handler(Element at, String name, String replaces) {
        all.add(new Finding(Kind.HANDLER, at.owner(), at.line(), replaces, name));
    }

    public List<Finding> of(Kind kind) {
        return all.stream()
                .filter(each -> each.kind() == kind)
                .sorted(Comparator.comparingInt(Finding::line))
                .toList();
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public static String quote(String text) {
        return text.codePointCount(0, text.length()) > MAX_QUOTED
                ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "…"
                : text;
    }
}
