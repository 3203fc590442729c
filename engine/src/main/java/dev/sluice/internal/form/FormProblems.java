package dev.sluice.internal.form;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import dev.sluice.Problem;
import dev.sluice.internal.expression.Wording;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words a validator's findings for the person who has filled in the form, one for each field. */
final class FormProblems {
    private static final Set<String> ABOUT_A_FIELD =
            Set.of("required", "additionalProperties", "unevaluatedProperties");

    private FormProblems() {}

    static List<Problem> of(List<Error> findings) {
        Map<String, Problem> byPath = new LinkedHashMap<>();
        // A field with a wrong value also counts as one that no rule has taken.
        findings.stream()
                .sorted(Comparator.comparing(finding -> "unevaluatedProperties".equals(finding.getKeyword())))
                .forEach(finding -> {
                    String path = pathOf(finding);
                    if (byPath.keySet().stream().noneMatch(known -> known.startsWith(path + "/"))) {
                        byPath.putIfAbsent(path, new Problem(path, messageOf(finding), 0));
                    }
                });
        return List.copyOf(byPath.values());
    }

    private static String pathOf(Error finding) {
        NodePath place = finding.getInstanceLocation();
        Stream<Object> parts = IntStream.range(0, place.getNameCount()).mapToObj(place::getElement);
        Stream<Object> field = ABOUT_A_FIELD.contains(finding.getKeyword())
                ? Stream.ofNullable(finding.getProperty())
                : Stream.empty();
        return Stream.concat(parts, field)
                .map(part -> "/"
                        + Wording.shorten(part.toString(), 200)
                                .replace("~", "~0")
                                .replace("/", "~1"))
                .collect(Collectors.joining());
    }

    private static String messageOf(Error finding) {
        JsonNode rule = finding.getSchemaNode();
        return switch (finding.getKeyword()) {
            case "required" -> "This needs an answer";
            case "additionalProperties", "unevaluatedProperties" -> "The form has no such field";
            case "type" ->
                "This must be "
                        + switch (rule.isArray() ? rule.path(0).asText() : rule.asText()) {
                            case "boolean" -> "true or false";
                            case "integer" -> "a whole number";
                            case "number" -> "a number";
                            case "string" -> "text";
                            case "array" -> "a list";
                            case "object" -> "a map";
                            default -> "null";
                        };
            case "enum", "oneOf" -> "This must be one of the choices";
            case "minimum" -> "This must be at least " + rule.asText();
            case "maximum" -> "This must be at most " + rule.asText();
            case "minLength" -> "This must have at least " + rule.asText() + " characters";
            case "maxLength" -> "This may have at most " + rule.asText() + " characters";
            case "format" -> "This is not a valid " + rule.asText();
            default -> Wording.shorten("This " + finding.getMessage(), 300);
        };
    }
}
