package dev.sluice.internal.format.document;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A YAML or JSON file as a tree that knows its lines. */
public final class ParsedFile {
    private static final Pattern JSON_START = Pattern.compile("\\s*+(?:\\{\\s*+[\"/]|/[/*])");
    /** A value lies a few levels down in a flow. */
    private static final int OWN_LEVELS = 8;
    /** Whatever the setting, the tree must be safe to walk by recursion. */
    private static final int MAX_LEVELS = 500;

    private final IdentityHashMap<JsonNode, Map<String, Integer>> lines = new IdentityHashMap<>();
    private final Problems problems = new Problems(this::line);
    private JsonNode root = MissingNode.getInstance();
    private int firstLine;

    private ParsedFile() {}

    /** A tree that came from no file. */
    public static ParsedFile of(JsonNode root) {
        ParsedFile document = new ParsedFile();
        document.root = root;
        return document;
    }

    /**
     * Reads UTF-8, or what a byte order mark names.
     *
     * @throws InvalidFlowException if it is malformed; a repeated field is only noted among {@link #problems}
     */
    public static ParsedFile parse(byte[] file, String source, Limits limits) {
        checkSize(file.length, source, limits);
        StringWriter text = new StringWriter();
        try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(file))) {
            reader.transferTo(text);
        } catch (IOException e) {
            throw refusal(
                    source,
                    OtherFormats.refusalOf(new String(file, StandardCharsets.ISO_8859_1))
                            .orElse("The file is not UTF-8 text; save it as UTF-8"));
        }
        return parse(text.toString(), source, limits);
    }

    public static ParsedFile parse(String file, String source, Limits limits) {
        checkSize(file.getBytes(StandardCharsets.UTF_8).length, source, limits);
        String text = file.startsWith("\uFEFF") ? file.substring(1) : file;
        OtherFormats.refusalOf(text).ifPresent(reason -> {
            throw refusal(source, reason);
        });
        ParsedFile document = new ParsedFile();
        document.firstLine = 1;
        TreeBuilder tree = new TreeBuilder(document.lines, document.problems, limits);
        try {
            // YAML takes nearly all JSON, but not the tabs that often indent it.
            if (JSON_START.matcher(text).lookingAt()) {
                JsonSyntax.read(text, tree);
            } else {
                YamlSyntax.read(text, tree);
            }
        } catch (TreeBuilder.Malformed e) {
            throw new InvalidFlowException(source, List.of(new Problem(tree.path(), e.reason(), e.line())));
        }
        document.root = tree.root();
        return document;
    }

    private static InvalidFlowException refusal(String source, String reason) {
        return new InvalidFlowException(source, List.of(new Problem("", reason, 1)));
    }

    public static void checkSize(long bytes, String source, Limits limits) {
        int limit = limits.get(Limits.Name.FLOW_FILE_BYTES);
        if (bytes > limit) {
            throw new SluiceException(
                    SluiceException.Code.TOO_LARGE,
                    source + ": a flow may have at most " + limit + " bytes (the limit FLOW_FILE_BYTES)");
        }
    }

    public static int maxLevels(Limits limits) {
        return Math.min(limits.get(Limits.Name.NESTING_LEVELS), MAX_LEVELS) + OWN_LEVELS;
    }

    public Place root() {
        return new Place(null, "", root, problems);
    }

    public Problems problems() {
        return problems;
    }

    /** The line of the place or, if it is missing, of the nearest thing around it. */
    public int line(String path) {
        int line = firstLine;
        JsonNode node = root;
        for (var rest = JsonPointer.compile(path); !rest.matches(); rest = rest.tail()) {
            line = lines.getOrDefault(node, Map.of()).getOrDefault(rest.getMatchingProperty(), line);
            node = node.isArray() ? node.path(rest.getMatchingIndex()) : node.path(rest.getMatchingProperty());
        }
        return line;
    }
}
