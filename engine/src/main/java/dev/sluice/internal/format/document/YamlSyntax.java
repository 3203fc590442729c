package dev.sluice.internal.format.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.TreeBuilder.Malformed;
import dev.sluice.internal.json.Numbers;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Feeds YAML text to a tree, with scalars typed by the core schema of YAML 1.2. */
final class YamlSyntax {
    private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL");
    private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(?:\\.\\d++|\\d++(?:\\.\\d*+)?)(?:[eE][-+]?\\d++)?");
    private static final Pattern RADIX = Pattern.compile("0x\\p{XDigit}++|0o[0-7]++");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)");
    private static final String CORE_TAG = "tag:yaml.org,2002:";
    private static final Set<String> CORE_TYPES = Set.of("str", "int", "float", "bool", "null", "map", "seq");

    private final TreeBuilder tree;
    private final Map<Anchor, JsonNode> anchors = new HashMap<>();
    private final Deque<CollectionStartEvent> open = new ArrayDeque<>();
    private int line = 1;

    private YamlSyntax(TreeBuilder tree) {
        this.tree = tree;
    }

    static void read(String text, TreeBuilder tree) {
        YamlSyntax syntax = new YamlSyntax(tree);
        // One buffer for all of it: the library copies its window at each refill, which is slow for a long scalar.
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(text.length() + 1)
                .build();
        try {
            new Parse(settings).parseString(text).forEach(syntax::accept);
        } catch (MarkedYamlEngineException e) {
            throw malformed(e, text);
        } catch (ReaderException e) {
            int line = 1
                    + (int) text.chars()
                            .takeWhile(c -> c != e.getCodePoint())
                            .filter(c -> c == '\n')
                            .count();
            throw new Malformed("YAML does not allow the character U+%04X".formatted(e.getCodePoint()), line);
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new Malformed("This is not valid YAML: " + e.getMessage(), syntax.line);
        }
    }

    private static Malformed malformed(MarkedYamlEngineException e, String text) {
        int line = e.getProblemMark().map(Mark::getLine).orElse(0);
        String context = e.getContextMark()
                .filter(mark -> mark.getLine() != line)
                .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
                .orElse("");
        String written = text.lines().skip(line).findFirst().orElse("");
        String hint = "";
        if (text.contains(":\u00a0") || text.contains("\n\u00a0")) {
            hint = "; the file has no-break spaces (U+00A0) where YAML needs plain ones";
        } else if (written.startsWith("```")) {
            hint = "; remove the Markdown fence";
        } else if (written.contains("= ")) {
            hint = "; put an expression in single quotes if it has a colon, or stands within { } or [ ]";
        } else if (written.contains(": *")) {
            hint = "; put a value that begins with * in quotes";
        }
        return new Malformed("This is not valid YAML: " + e.getProblem().strip() + context + hint, line + 1);
    }

    /** Whether the text, written without quotes, is read as text. */
    static boolean isPlainText(String text) {
        return Stream.of(NULL, BOOLEAN, DECIMAL, RADIX, NOT_FINITE)
                .noneMatch(type -> type.matcher(text).matches());
    }

    private void accept(Event event) {
        line = event.getStartMark().map(mark -> mark.getLine() + 1).orElse(line);
        switch (event) {
            case ScalarEvent scalar -> scalar(scalar);
            case AliasEvent alias -> alias(alias.getAlias());
            case CollectionStartEvent start -> {
                checkValueFits();
                start.getTag().ifPresent(this::checkTag);
                open.push(start);
                tree.begin(
                        start instanceof MappingStartEvent
                                ? JsonNodeFactory.instance.objectNode()
                                : JsonNodeFactory.instance.arrayNode(),
                        line);
            }
            case CollectionEndEvent end -> {
                JsonNode container = tree.end(line);
                open.pop().getAnchor().ifPresent(anchor -> anchors.put(anchor, container));
            }
            default -> {}
        }
    }

    private void scalar(ScalarEvent scalar) {
        String text = scalar.getValue();
        scalar.getTag().ifPresent(this::checkTag);
        if (tree.expectsName()) {
            if (scalar.isPlain() && text.equals("<<")) {
                tree.merge();
            } else {
                tree.name(text, line);
            }
            scalar.getAnchor().ifPresent(anchor -> anchors.put(anchor, TextNode.valueOf(text)));
            return;
        }
        boolean emptyDocument = open.isEmpty() && scalar.isPlain() && text.isEmpty();
        if (!emptyDocument) {
            checkValueFits();
            boolean typed =
                    scalar.getTag().map(tag -> !tag.equals(CORE_TAG + "str")).orElse(scalar.isPlain());
            JsonNode value = typed ? typed(text) : TextNode.valueOf(text);
            scalar.getAnchor().ifPresent(anchor -> anchors.put(anchor, value));
            tree.value(value, line);
        }
    }

    private JsonNode typed(String text) {
        if (NULL.matcher(text).matches()) {
            return NullNode.getInstance();
        }
        if (BOOLEAN.matcher(text).matches()) {
            return BooleanNode.valueOf(Boolean.parseBoolean(text));
        }
        if (DECIMAL.matcher(text).matches()) {
            return TreeBuilder.number(text, line);
        }
        if (RADIX.matcher(text).matches()) {
            if (text.length() > Numbers.MAX_DIGITS) {
                throw TreeBuilder.tooManyDigits(line);
            }
            return TreeBuilder.number(
                    new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 8).toString(), line);
        }
        if (NOT_FINITE.matcher(text).matches()) {
            throw new Malformed("JSON has no number " + text + "; put it in quotes if it is text", line);
        }
        return TextNode.valueOf(text);
    }

    private void alias(Anchor anchor) {
        JsonNode value = anchors.get(anchor);
        if (value == null) {
            throw new Malformed(
                    "The alias " + Wording.quote("*" + anchor.getValue())
                            + " has no finished anchor before it; put it in quotes if it is text",
                    line);
        }
        checkValueFits();
        tree.copy(value, line);
    }

    private void checkValueFits() {
        if (tree.expectsName()) {
            throw new Malformed(
                    "A field's name must be plain text; put a value that begins with { or [ in quotes if it is text",
                    line);
        }
        if (open.isEmpty() && !tree.root().isMissingNode()) {
            throw new Malformed("A file holds one flow, but a second document begins here", line);
        }
    }

    private void checkTag(String tag) {
        if (!tag.startsWith(CORE_TAG) || !CORE_TYPES.contains(tag.substring(CORE_TAG.length()))) {
            throw new Malformed(
                    "The tag " + Wording.quote(tag) + " is not supported; put a value that begins with ! in quotes",
                    line);
        }
    }
}
