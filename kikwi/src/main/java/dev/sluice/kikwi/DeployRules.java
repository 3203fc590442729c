package dev.sluice.kikwi;

import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What Kikwiflow refuses when a process is deployed, but for beans that are not registered. */
final class DeployRules {
    private static final Map<String, String> ANSWER_FIELDS =
            Map.of("VARIABLE", "providerVariable", "BEAN", "providerBean");
    private static final Map<String, String> KEY_FIELDS = Map.of(
            "STATIC",
            "staticKey",
            "VARIABLE",
            "providerVariable",
            "BEAN",
            "providerBean",
            "TEMPLATE",
            "correlationTemplates");
    private static final Map<String, String> TIME_FIELDS =
            Map.of("STATIC", "staticValue", "VARIABLE", "providerVariable", "BEAN", "providerBean");

    private DeployRules() {}

    static void check(KikwiProcess process) {
        for (Node node : process.nodes()) {
            if (node.kind().checksBoundaries()) {
                node.at("boundaryEventIds").items().forEach(reference -> checkBoundary(process, node, reference));
            }
            switch (node.kind()) {
                case EXCLUSIVE_GATEWAY -> checkGateway(node);
                case EVENT_CATCHER -> checkCatcher(node);
                case EVENT_THROWER -> hasKeyProvider(node);
                case BOUNDARY_INTERRUPTIVE_CATCH_EVENT -> checkCatchEvent(process, node);
                case CALL_ACTIVITY_COORDINATOR -> checkCall(node);
                default -> {}
            }
        }
    }

    /** Refuses the node if it does not say where its keys come from. */
    static boolean hasKeyProvider(Node node) {
        return hasProvider(node, KEY_FIELDS);
    }

    /** Refuses the node if it does not say where its due time comes from. Kikwiflow finds that out on entering it. */
    static boolean hasTimeProvider(Node node) {
        return hasProvider(node, TIME_FIELDS);
    }

    private static void checkBoundary(KikwiProcess process, Node host, Place reference) {
        process.follow(reference)
                .filter(boundary -> !host.kind().boundaries().contains(boundary.kind()))
                .ifPresent(boundary -> reference.refuse(
                        "The %s %s cannot be attached to the %s %s, whose boundary events may only be %s"
                                .formatted(
                                        boundary.kind(),
                                        Wording.quote(boundary.id()),
                                        host.kind(),
                                        Wording.quote(host.id()),
                                        host.kind().boundaries().stream()
                                                .map(Kind::name)
                                                .collect(Collectors.joining(", ")))));
    }

    private static void checkGateway(Node node) {
        hasProvider(node, ANSWER_FIELDS);
        node.outgoing().stream()
                .map(flow -> flow.at("isDefault"))
                .filter(Read::flag)
                .skip(1)
                .forEach(flag ->
                        flag.refuse("The gateway " + Wording.quote(node.id()) + " has more than one default flow"));
    }

    private static void checkCatcher(Node node) {
        hasKeyProvider(node);
        if (node.text("catchType").equals("GROUP") && node.text("providerType").equals("STATIC")) {
            node.at("providerType")
                    .refuse("The catchType GROUP waits for several keys, but the providerType STATIC gives only one");
        }
    }

    private static void checkCatchEvent(KikwiProcess process, Node node) {
        hasKeyProvider(node);
        Place reference = node.at("attachedToRef");
        process.follow(reference)
                .filter(host -> !host.kind().boundaries().contains(node.kind()))
                .ifPresent(host -> reference.refuse(
                        "A boundary catch event must be attached to an EXTERNAL_TASK or a TIMER_TASK, but "
                                + Wording.quote(host.id()) + " is of type " + host.kind()));
    }

    private static void checkCall(Node node) {
        if (node.text("calledElement").isBlank()) {
            node.at("calledElement")
                    .refuse("The call activity " + Wording.quote(node.id()) + " has no \"calledElement\"");
        }
        if (!node.text("elementVariable").isBlank()
                && node.text("collectionVariable").isBlank()) {
            node.at("elementVariable").refuse("\"elementVariable\" needs a \"collectionVariable\"");
        }
    }

    private static boolean hasProvider(Node node, Map<String, String> fieldsByType) {
        String type = node.text("providerType");
        String field = fieldsByType.get(type);
        if (field == null) {
            node.at("providerType")
                    .refuse("The " + node.kind() + " " + Wording.quote(node.id()) + " needs a \"providerType\", one of "
                            + String.join(", ", new TreeSet<>(fieldsByType.keySet())));
            return false;
        }
        boolean present = !node.text(field).isBlank() || !node.at(field).items().isEmpty();
        if (!present) {
            node.at(field)
                    .refuse("The providerType " + type + " of " + Wording.quote(node.id()) + " needs \"" + field
                            + "\"");
        }
        return present;
    }
}
