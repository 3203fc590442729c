package dev.sluice.internal.form;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.PathType;
import dev.sluice.InvalidAnswerException;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import dev.sluice.internal.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A form, ready to check answers. */
public final class Form {
    /** It bounds the work of a check. */
    private static final int MOST_ANSWER_CHARS = 256 << 10;
    /** Past this, only the first problem is looked for, since each takes far more memory than the value that has it. */
    private static final int MOST_CHARS_CHECKED_WHOLE = 16 << 10;

    private static final int MOST_PROBLEMS = 50;

    /** Nothing in a form names another document, so it loads none. */
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                    .formatAssertionsEnabled(true)
                    .pathType(PathType.JSON_POINTER)
                    .locale(Locale.ENGLISH)
                    .regularExpressionFactory(source -> FormPatterns.compile(source))
                    .build()));

    private final String text;
    private final Set<String> fields;
    private final Schema schema;

    /** {@code rules} is the form as answers are held to it, and {@code fields} are those at its top. */
    public Form(JsonNode written, JsonNode rules, Set<String> fields) {
        this.text = Json.write(written);
        this.fields = fields;
        this.schema = SCHEMAS.getSchema(rules);
    }

    /** As its author wrote it, in JSON. */
    public String text() {
        return text;
    }

    public Set<String> fields() {
        return fields;
    }

    /** Throws unless the JSON object fits. */
    public void check(String answer) {
        if (answer.length() > MOST_ANSWER_CHARS) {
            throw new SluiceException(
                    SluiceException.Code.TOO_LARGE,
                    "The answer to a form may have at most " + MOST_ANSWER_CHARS + " characters as JSON");
        }
        boolean firstOnly = answer.length() > MOST_CHARS_CHECKED_WHOLE;
        List<Problem> problems = FormProblems.of(schema.validate(
                Json.read(answer, JsonNode.class),
                (ExecutionContext run) -> run.executionConfig(settings -> settings.failFast(firstOnly))));
        if (!problems.isEmpty()) {
            throw new InvalidAnswerException(
                    problems.stream().limit(MOST_PROBLEMS).toList());
        }
    }
}
