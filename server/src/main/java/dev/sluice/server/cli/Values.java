package dev.sluice.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.FlowFile;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.server.wire.RequestJson;
import dev.sluice.server.wire.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Variables on the command line. */
final class Values {
    @Option(
            names = "--var",
            paramLabel = "NAME=VALUE",
            description = "A variable; may be repeated. The value is JSON if it reads as JSON, and otherwise text.")
    Map<String, String> singly = new LinkedHashMap<>();

    @Option(
            names = "--variables",
            paramLabel = "JSON",
            description = "Variables as a JSON object, or @FILE, or @- for standard input.")
    @Nullable
    String together;

    ObjectNode toJson() {
        JsonNode given = together == null ? Wire.MAPPER.createObjectNode() : json("--variables", together);
        if (!(given instanceof ObjectNode variables)) {
            throw new SluiceException(
                    Code.BAD_REQUEST, "--variables: expected a JSON object, such as {\"name\": \"value\"}");
        }
        singly.forEach((name, value) -> variables.set(name, jsonOrText(value)));
        return variables;
    }

    /** Reads an option's JSON: the argument itself, or what it names after an {@code @}. */
    static JsonNode json(String option, String argument) {
        try {
            byte[] text = argument.startsWith("@") ? file(argument.substring(1)).content() : argument.getBytes(UTF_8);
            return RequestJson.parse(text);
        } catch (SluiceException e) {
            throw new SluiceException(Code.BAD_REQUEST, option + ": " + e.getMessage(), e);
        }
    }

    /** Reads a file or, for {@code -}, standard input. */
    static FlowFile file(String name) {
        try {
            return name.equals("-")
                    ? FlowFile.of("standard input", System.in.readAllBytes())
                    : FlowFile.of(Path.of(name));
        } catch (IOException e) {
            throw new SluiceException(Code.BAD_REQUEST, "Standard input cannot be read: " + e.getMessage(), e);
        }
    }

    static JsonNode jsonOrText(String value) {
        try {
            return value.isBlank() ? JsonNodeFactory.instance.textNode(value) : Wire.MAPPER.readTree(value);
        } catch (JsonProcessingException | NumberFormatException notJson) {
            return JsonNodeFactory.instance.textNode(value);
        }
    }
}
