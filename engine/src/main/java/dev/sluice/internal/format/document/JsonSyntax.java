package dev.sluice.internal.format.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** Feeds JSON text to a tree. */
final class JsonSyntax {
    /** Jackson's advice to programmers, which the author of a file cannot follow. */
    private static final Pattern ADVICE = Pattern.compile(
            "\\s*\\((?:start marker|for \\w+ starting|not recognized as one).*|: enable `.*|, from `[^`]*`",
            Pattern.DOTALL);

    private JsonSyntax() {}

    static void read(String text, TreeBuilder tree) {
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            try {
                do {
                    accept(parser.nextToken(), parser, tree);
                } while (!parser.getParsingContext().inRoot());
                if (parser.nextToken() != null) {
                    throw new TreeBuilder.Malformed(
                            "A file holds one flow, but more follows its closing brace",
                            parser.currentTokenLocation().getLineNr());
                }
            } catch (JsonProcessingException e) {
                throw new TreeBuilder.Malformed(
                        "This is not valid JSON: "
                                + ADVICE.matcher(e.getOriginalMessage()).replaceAll(""),
                        parser.currentLocation().getLineNr());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void accept(JsonToken token, JsonParser parser, TreeBuilder tree) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        switch (token) {
            case START_OBJECT -> tree.begin(JsonNodeFactory.instance.objectNode(), line);
            case START_ARRAY -> tree.begin(JsonNodeFactory.instance.arrayNode(), line);
            case END_OBJECT, END_ARRAY -> tree.end(line);
            case FIELD_NAME -> tree.name(parser.currentName(), line);
            case VALUE_STRING -> tree.value(TextNode.valueOf(parser.getText()), line);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> tree.value(TreeBuilder.number(parser.getText(), line), line);
            case VALUE_TRUE, VALUE_FALSE -> tree.value(BooleanNode.valueOf(parser.getBooleanValue()), line);
            default -> tree.value(NullNode.getInstance(), line);
        }
    }
}
