package dev.sluice.bpmn.internal.xml;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An XML element. It remembers which of its parts have been asked for, so that the importer can name all that it has
 * not understood.
 *
 * <p>A name with {@code engine:} or {@code zeebe:} before it is one of that {@link Vocabulary}. One without is the
 * standard's.
 */
public final class Element {
    private final Vocabulary vocabulary;
    private final String name;
    private final int line;
    private final @Nullable Element parent;
    private final Map<String, String> attributes;
    private final List<Element> children = new ArrayList<>();
    private final StringBuilder text = new StringBuilder(0);
    private final Set<String> attributesRead = new HashSet<>();
    private boolean isRead;

    Element(
            Vocabulary vocabulary,
            String localName,
            int line,
            @Nullable Element parent,
            Map<String, String> attributes) {
        this.vocabulary = vocabulary;
        this.name = qualified(vocabulary, localName);
        this.line = line;
        this.parent = parent;
        this.attributes = attributes;
        if (parent != null) {
            parent.children.add(this);
        }
    }

    static String qualified(Vocabulary vocabulary, String localName) {
        return switch (vocabulary) {
            case BPMN, DMN, DRAWING -> localName;
            case ENGINE -> "engine:" + localName;
            case ZEEBE -> "zeebe:" + localName;
            case OTHER -> "other:" + localName;
        };
    }

    void append(String more) {
        text.append(more);
    }

    public Vocabulary vocabulary() {
        return vocabulary;
    }

    public String name() {
        return name;
    }

    public int line() {
        return line;
    }

    public boolean is(String... names) {
        return List.of(names).contains(name);
    }

    /** The root is its own. */
    public Element parent() {
        return parent == null ? this : parent;
    }

    public Element root() {
        return parent == null ? this : parent.root();
    }

    public String id() {
        return get("id");
    }

    /** What a message calls it: its id or, without one, that of what it is part of. Parts have ids that nobody sees. */
    public String owner() {
        boolean isPart = id().isEmpty() || name.endsWith("EventDefinition") || name.contains(":");
        return isPart && parent != null ? parent.owner() : id();
    }

    /** Its {@code name} on one line. */
    public String label() {
        return get("name").replaceAll("\\s+", " ");
    }

    /** The first of these attributes that is not blank, stripped; or else empty. */
    public String get(String... names) {
        attributesRead.addAll(List.of(names));
        return Stream.of(names)
                .map(each -> attributes.getOrDefault(each, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    public boolean has(String attribute) {
        return !get(attribute).isEmpty();
    }

    public boolean flag(String attribute, boolean otherwise) {
        return has(attribute) ? Set.of("true", "1").contains(get(attribute)) : otherwise;
    }

    /** An id that an attribute refers to, which may have a namespace's prefix or a file before it. */
    public String reference(String attribute) {
        String value = get(attribute);
        return value.substring(Math.max(value.lastIndexOf(':'), value.lastIndexOf('#')) + 1);
    }

    public String text() {
        return text.toString().strip();
    }

    /** Of the first such child, or else empty. */
    public String textOf(String child) {
        return first(child).map(Element::text).orElse("");
    }

    /** Its children of these names, those within {@code extensionElements} too. */
    public List<Element> all(String... names) {
        List<Element> found = parts().filter(child -> child.is(names)).toList();
        found.forEach(child -> child.isRead = true);
        return found;
    }

    public Optional<Element> first(String... names) {
        return all(names).stream().findFirst();
    }

    /** The children {@code names} of its children {@code holder}. */
    public List<Element> within(String holder, String... names) {
        return all(holder).stream().flatMap(each -> each.all(names).stream()).toList();
    }

    /** Its children, with those of {@code extensionElements} in place of that. This does not count as reading them. */
    public Stream<Element> parts() {
        return children.stream()
                .flatMap(child -> child.is("extensionElements") ? child.children.stream() : Stream.of(child));
    }

    /** Itself and all below it, in the file's order. */
    public Stream<Element> tree() {
        List<Element> all = new ArrayList<>();
        collect(all);
        return all.stream();
    }

    private void collect(List<Element> all) {
        all.add(this);
        children.forEach(child -> child.collect(all));
    }

    /** Its text and its attributes' values. */
    public Stream<String> contents() {
        return Stream.concat(Stream.of(text()), attributes.values().stream());
    }

    public void markRead() {
        isRead = true;
    }

    public boolean isRead() {
        return isRead;
    }

    /** It is taken as a whole, with all that it holds. */
    public void readAll() {
        tree().forEach(each -> {
            each.isRead = true;
            each.attributesRead.addAll(each.attributes.keySet());
        });
    }

    public Map<String, String> unreadAttributes() {
        Map<String, String> unread = new TreeMap<>(attributes);
        unread.keySet().removeAll(attributesRead);
        unread.values().removeIf(String::isBlank);
        return unread;
    }
}
