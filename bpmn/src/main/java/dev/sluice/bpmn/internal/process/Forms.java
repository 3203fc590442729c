package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Form fields as a JSON Schema. */
record Forms(Context context) {
    private static final Map<String, String> TYPES = Map.of(
            "string", "string", "long", "integer", "double", "number", "boolean", "boolean", "date", "string", "enum",
            "string");
    private static final Map<String, String> BOUNDS =
            Map.of("minlength", "minLength", "maxlength", "maxLength", "min", "minimum", "max", "maximum");

    void add(Element task, Step step) {
        for (Element field : fieldsOf(task)) {
            if (isReadOnly(field)) {
                // What a person is only to see is the task's input.
                step.fields().withObjectProperty("input").put(nameOf(field), "= " + FeelText.variable(nameOf(field)));
                field.readAll();
            } else {
                addField(field, step.fields());
            }
        }
        keepKey(task, step.fields());
    }

    private void addField(Element field, ObjectNode owner) {
        ObjectNode form = owner.withObjectProperty("form").put("type", "object");
        form.withObjectProperty("properties").set(nameOf(field), schemaOf(field));
        if (field.flag("required", false)
                || constraints(field).anyMatch(each -> each.get("name").equals("required"))) {
            form.withArrayProperty("required").add(nameOf(field));
        }
    }

    private void keepKey(Element node, ObjectNode owner) {
        String key = keyOf(node);
        if (!key.isEmpty()) {
            owner.withObjectProperty("metadata").put("formKey", key);
            context.findings.note(
                    node,
                    "The form " + key
                            + " is not in the model. Its key is in the metadata; write a \"form\" in its place");
        }
    }

    /** A start's form is the flow's. Its defaults also hold for an instance that a program starts. */
    void addToStart(Element start, Chain chain) {
        ObjectNode defaults = JsonNodeFactory.instance.objectNode();
        for (Element field : fieldsOf(start)) {
            addField(field, context.draft.fields());
            defaultOf(field)
                    .ifPresent(value -> defaults.put(
                            nameOf(field),
                            "= get or else(%s, %s)"
                                    .formatted(
                                            FeelText.variable(nameOf(field)),
                                            value.isTextual() ? FeelText.text(value.asText()) : value)));
        }
        if (!defaults.isEmpty()) {
            chain.add("defaults", "set").put("name", "Defaults").fields().set("set", defaults);
        }
        keepKey(start, context.draft.fields());
    }

    private ObjectNode schemaOf(Element field) {
        String type = typeOf(field);
        ObjectNode schema = JsonNodeFactory.instance.objectNode().put("type", TYPES.getOrDefault(type, "string"));
        if (!TYPES.containsKey(type)) {
            context.findings.note(
                    field, "The field " + nameOf(field) + " has the type " + type + ", and has become text");
        }
        if (!field.get("label", "name").isEmpty()) {
            schema.put("title", field.get("label", "name"));
        }
        if (type.equals("date")) {
            schema.put("format", "date");
        }
        field.all("engine:value")
                .forEach(option -> schema.withArrayProperty("oneOf")
                        .addObject()
                        .put("const", option.id())
                        .put("title", option.get("name", "id")));
        defaultOf(field).ifPresent(value -> schema.set("default", value));
        constraints(field).filter(each -> !each.get("name").equals("required")).forEach(constraint -> {
            String bound = BOUNDS.get(constraint.get("name"));
            if (bound != null && constraint.get("config").matches("-?\\d{1,18}")) {
                schema.put(bound, Long.parseLong(constraint.get("config")));
            } else {
                context.findings.note(
                        constraint,
                        "The check " + constraint.get("name") + " " + constraint.get("config") + " of the field "
                                + nameOf(field) + " is left out");
            }
        });
        return schema;
    }

    private Optional<JsonNode> defaultOf(Element field) {
        String text = field.get("defaultValue", "default");
        String type = typeOf(field);
        JsonNodeFactory json = JsonNodeFactory.instance;
        if (text.isEmpty()) {
            return Optional.empty();
        }
        if (Juel.isIn(text) || type.equals("date")) {
            context.findings.note(field, "The default " + text + " of the field " + nameOf(field) + " is left out");
            return Optional.empty();
        }
        boolean isNumber = Set.of("long", "double").contains(type) && text.matches("-?\\d{1,30}(\\.\\d{1,30})?");
        return Optional.of(
                type.equals("boolean")
                        ? json.booleanNode(Boolean.parseBoolean(text))
                        : isNumber ? json.numberNode(new BigDecimal(text)) : json.textNode(text));
    }

    private static List<Element> fieldsOf(Element node) {
        return Stream.concat(
                        node.within("engine:formData", "engine:formField").stream(),
                        node.all("engine:formProperty").stream())
                .toList();
    }

    private static String keyOf(Element node) {
        return node.first("zeebe:formDefinition")
                .map(form -> form.get("formId", "formKey", "externalReference"))
                .orElse(node.get("engine:formKey", "engine:formRef"));
    }

    private static String nameOf(Element field) {
        return field.get("variable", "id");
    }

    private static String typeOf(Element field) {
        return field.has("type") ? field.get("type") : "string";
    }

    private static Stream<Element> constraints(Element field) {
        return field.within("engine:validation", "engine:constraint").stream();
    }

    private static boolean isReadOnly(Element field) {
        return !field.flag("writable", true)
                || constraints(field).anyMatch(each -> each.get("name").equals("readonly"));
    }
}
