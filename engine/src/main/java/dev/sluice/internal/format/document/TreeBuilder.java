package dev.sluice.internal.format.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Numbers;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a tree from a parser's events, noting lines and repeated fields, and bounding depth and size. */
final class TreeBuilder {
    /** A value takes far more memory than its text, so the file's size is no bound. */
    private static final int MOST_VALUES = 250_000;

    private static final long VALUES_PER_STEP = 125;

    private final IdentityHashMap<JsonNode, Map<String, Integer>> lines;
    private final Problems problems;
    private final Limits limits;
    private final Deque<Level> open = new ArrayDeque<>();
    private JsonNode root = MissingNode.getInstance();
    private long copied;
    private long digits;
    private int values;

    /** The text cannot be read any further. */
    static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final int line;

        Malformed(String reason, int line) {
            super(reason, null, false, false);
            this.line = Math.max(line, 1);
        }

        String reason() {
            return String.valueOf(getMessage());
        }

        int line() {
            return line;
        }
    }

    private static final class Level {
        private final JsonNode container;
        /** Of the child that is being read. */
        private @Nullable String name;

        private boolean merging;

        Level(JsonNode container) {
            this.container = container;
        }
    }

    TreeBuilder(IdentityHashMap<JsonNode, Map<String, Integer>> lines, Problems problems, Limits limits) {
        this.lines = lines;
        this.problems = problems;
        this.limits = limits;
    }

    JsonNode root() {
        return root;
    }

    String path() {
        return open.reversed().stream()
                .map(level -> level.name == null ? "" : "/" + Place.escape(level.name))
                .collect(Collectors.joining());
    }

    boolean expectsName() {
        return !open.isEmpty() && open.getFirst().container.isObject() && open.getFirst().name == null;
    }

    void name(String name, int line) {
        Level level = open.getFirst();
        level.name = name;
        Integer earlier = noteLine(level, name, line);
        if (earlier != null && !problems.isFull()) {
            problems.add(new Problem(
                    path(), "The field " + Wording.quote(name) + " is repeated; it is also on line " + earlier, line));
        }
    }

    /** YAML's {@code <<}: the next value is a map, or a list of maps, whose fields are defaults for this one. */
    void merge() {
        open.getFirst().name = "<<";
        open.getFirst().merging = true;
    }

    void begin(JsonNode container, int line) {
        countValue();
        checkLevel(open.size() + 1, line);
        beginItem(line);
        open.push(new Level(container));
    }

    JsonNode end(int line) {
        JsonNode container = open.pop().container;
        attach(container, line);
        return container;
    }

    void value(JsonNode value, int line) {
        countValue();
        if (value.isBigInteger() || value.isBigDecimal()) {
            countDigits(value, line);
        }
        beginItem(line);
        attach(value, line);
    }

    /** An exponent makes a number far longer than it is in the file. */
    private void countDigits(JsonNode number, int line) {
        digits += Numbers.digits(number.decimalValue());
        int limit = limits.get(Limits.Name.FLOW_FILE_BYTES);
        if (digits > limit) {
            throw new Malformed(
                    "Written out, the flow's numbers have more than " + limit + " digits (the limit FLOW_FILE_BYTES)",
                    line);
        }
    }

    /** Adds what an alias stands for. */
    void copy(JsonNode value, int line) {
        charge(value, open.size(), line);
        value(value.deepCopy(), line);
    }

    /** Gives the node that reading the same digits as JSON would. */
    static JsonNode number(String digits, int line) {
        try {
            if (digits.length() <= Numbers.MAX_DIGITS + 2) {
                return Json.read(Numbers.decimal(new BigDecimal(digits)).toPlainString(), JsonNode.class);
            }
        } catch (IllegalArgumentException e) {
            throw tooManyDigits(line);
        }
        throw tooManyDigits(line);
    }

    static Malformed tooManyDigits(int line) {
        return new Malformed(
                "A number may have at most " + Numbers.MAX_DIGITS
                        + " digits when written out; put it in quotes if it is text",
                line);
    }

    private long mostValues() {
        return Math.max(MOST_VALUES, VALUES_PER_STEP * limits.get(Limits.Name.FLOW_STEPS));
    }

    private void countValue() {
        if (++values > mostValues()) {
            throw new SluiceException(
                    SluiceException.Code.TOO_LARGE, "A flow may have at most " + mostValues() + " values");
        }
    }

    private void charge(JsonNode value, int level, int line) {
        if (++values >= mostValues()) {
            throw new Malformed("Aliases expand the flow to more than " + mostValues() + " values", line);
        }
        copied += 2
                + value.asText().length()
                + value.propertyStream()
                        .mapToLong(field -> field.getKey().length())
                        .sum();
        int limit = limits.get(Limits.Name.FLOW_FILE_BYTES);
        if (copied > limit) {
            throw new Malformed(
                    "Aliases expand the flow to more than " + limit + " bytes (the limit FLOW_FILE_BYTES)", line);
        }
        if (value.isContainerNode()) {
            checkLevel(level + 1, line);
            value.forEach(child -> charge(child, level + 1, line));
        }
    }

    private void checkLevel(int level, int line) {
        if (level > ParsedFile.maxLevels(limits)) {
            throw new Malformed("This is nested too deeply (the limit NESTING_LEVELS)", line);
        }
    }

    private void beginItem(int line) {
        Level level = open.peek();
        if (level != null && level.container.isArray()) {
            level.name = Integer.toString(level.container.size());
            noteLine(level, level.name, line);
        }
    }

    private @Nullable Integer noteLine(Level level, String name, int line) {
        return lines.computeIfAbsent(level.container, container -> new HashMap<>())
                .put(name, line);
    }

    private void attach(JsonNode value, int line) {
        Level level = open.peek();
        if (level == null) {
            root = value;
            return;
        }
        if (level.container instanceof ArrayNode list) {
            list.add(value);
        } else if (level.merging) {
            for (JsonNode defaults : value.isArray() ? value : List.of(value)) {
                if (!defaults.isObject()) {
                    throw new Malformed("<< takes a map or a list of maps", line);
                }
                defaults.forEachEntry(((ObjectNode) level.container)::putIfAbsent);
            }
        } else {
            ((ObjectNode) level.container).set(level.name, value);
        }
        level.name = null;
        level.merging = false;
    }
}
