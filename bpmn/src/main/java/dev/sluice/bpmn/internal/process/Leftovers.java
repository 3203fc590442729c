package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.bpmn.internal.xml.Vocabulary;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Notes every part of a process that nothing has asked for, unless it is known to have no effect. */
record Leftovers(Findings findings) {
    /** They describe a process, and engines do not act on them. */
    private static final Set<String> DESCRIBING = Set.of(
            ("documentation incoming outgoing laneSet lane childLaneSet flowNodeRef textAnnotation text association"
                            + " group dataObject dataObjectReference dataStoreReference dataState dataInputAssociation"
                            + " dataOutputAssociation sourceRef targetRef ioSpecification dataInput dataOutput inputSet outputSet"
                            + " dataInputRefs dataOutputRefs inputSetRefs outputSetRefs optionalInputRefs optionalOutputRefs"
                            + " property performer resourceRef categoryValueRef auditing monitoring supportedInterfaceRef"
                            + " rendering source target zeebe:versionTag zeebe:userTaskForm")
                    .split(" ", -1));

    /** Every step is a commit of its own, and history is kept by the store's settings. */
    private static final Pattern NO_EFFECT = Pattern.compile(
            "(engine|zeebe):(async|asyncBefore|asyncAfter|exclusive|historyTimeToLive|versionTag|isStartableInTasklist|modelerTemplate.*|formRefBinding|formFieldValidation|autoStoreVariables)");

    private static final Map<String, String> DEFAULTS = Map.of(
            "startQuantity",
            "1",
            "completionQuantity",
            "1",
            "instantiate",
            "false",
            "parallelMultiple",
            "false",
            "waitForCompletion",
            "true",
            "eventGatewayType",
            "Exclusive",
            "behavior",
            "All");

    void note(Element element) {
        element.unreadAttributes().forEach((name, value) -> {
            boolean isExtension = name.contains(":") || element.vocabulary() != Vocabulary.BPMN;
            boolean isUsual = name.equals("id")
                    || NO_EFFECT.matcher(name).matches()
                    || (name.matches(".*[bB]inding(Type)?") && value.equals("latest"));
            if (isExtension ? !isUsual : !DEFAULTS.getOrDefault(name, value).equals(value)) {
                findings.note(element, "The setting " + plain(name) + "=\"" + Findings.quote(value) + "\" is left out");
            }
        });
        element.parts().filter(part -> part.vocabulary() != Vocabulary.OTHER).forEach(part -> {
            if (!part.isRead() && !DESCRIBING.contains(part.name())) {
                String contents = part.tree()
                        .flatMap(Element::contents)
                        .filter(text -> !text.isBlank())
                        .collect(Collectors.joining(" "));
                findings.note(
                        part,
                        "The element " + plain(part.name()) + " is left out"
                                + (contents.isEmpty() ? "" : ": " + Findings.quote(contents)));
            } else if (!part.name().startsWith("zeebe:") || part.isRead()) {
                note(part);
            }
        });
    }

    private static String plain(String name) {
        return name.substring(name.indexOf(':') + 1);
    }
}
