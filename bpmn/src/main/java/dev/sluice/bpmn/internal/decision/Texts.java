package dev.sluice.bpmn.internal.decision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.expression.Words;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import dev.sluice.internal.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The expressions of one DMN file, as a flow's FEEL. */
final class Texts {
    private static final Pattern ONLY_IN_JUEL = Pattern.compile("==|&&|\\|\\||[$#]\\{");
    private static final Pattern CONSTANT =
            Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?|true|false|\"[^\"\\\\=\\p{Cntrl}][^\"\\\\\\p{Cntrl}]*\"");

    private final Findings findings;
    /** DMN lets a name have spaces and signs in it, and knows it by its declaration. */
    private final Map<String, String> quotedNames = new HashMap<>();

    Texts(Element definitions, Findings findings) {
        this.findings = findings;
        definitions
                .tree()
                .filter(each -> each.is(
                        "inputData",
                        "decision",
                        "variable",
                        "businessKnowledgeModel",
                        "formalParameter",
                        "itemComponent"))
                .map(Element::label)
                .filter(name -> !name.isEmpty() && !name.matches("\\w+"))
                .forEach(name -> quotedNames.put(name, FeelText.variable(name)));
    }

    /** Empty if it is in a language that cannot come along. */
    Optional<String> feel(Element expression) {
        String text = expression.textOf("text");
        String language = expression.get("expressionLanguage");
        language =
                (language.isEmpty() ? expression.root().get("expressionLanguage") : language).toLowerCase(Locale.ROOT);
        // Before 7.13, Camunda read inputs and outputs as JUEL unless told otherwise.
        if (language.equals("juel")
                || (language.isEmpty()
                        && ONLY_IN_JUEL.matcher(Words.withoutQuoted(text)).find())) {
            return Juel.feel(Juel.isIn(text) ? text : "${" + text + "}");
        }
        return language.isEmpty()
                        || language.contains("feel")
                        || CONSTANT.matcher(text).matches()
                ? Optional.of(Words.replace(text, quotedNames))
                : Optional.empty();
    }

    /** Reports what cannot come along, and leaves it as it is. */
    String required(Element expression) {
        return feel(expression).orElseGet(() -> {
            findings.problem(
                    expression,
                    "Only code can do this, and none runs inside a table: "
                            + Findings.quote(expression.textOf("text")));
            return expression.textOf("text");
        });
    }

    /** As a value of a flow. */
    static JsonNode value(String feel) {
        return CONSTANT.matcher(feel).matches() && !feel.matches("-?0\\d.*")
                ? Json.read(feel, JsonNode.class)
                : JsonNodeFactory.instance.textNode("= " + feel);
    }

    /** The items of a list such as {@code "a", "b, c"}. */
    static List<String> items(String list) {
        return Pattern.compile("(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|[^,\"]++)++")
                .matcher(list)
                .results()
                .map(item -> item.group().strip())
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
