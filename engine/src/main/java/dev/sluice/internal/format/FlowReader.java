package dev.sluice.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.format.document.ParsedFile;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.FormReader;
import dev.sluice.internal.format.field.Outline;
import dev.sluice.internal.format.field.ThrottleReader;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.json.Numbers;
import dev.sluice.internal.language.StepTypes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Turns flow files into definitions, or into a list of all that is wrong with them. Safe for many threads. */
public final class FlowReader {
    private static final Limits NO_LIMITS = Arrays.stream(Limits.Name.values())
            .reduce(Limits.defaults(), (limits, name) -> limits.with(name, Integer.MAX_VALUE), (a, b) -> b);

    private static final String EMPTY = "The file is empty; a flow needs \"key\", \"start\" and \"steps\"";

    /** Each is one more row to write when an instance starts. */
    private static final int MOST_INDEXED = 8;

    private final Limits limits;

    public FlowReader(Limits limits) {
        this.limits = limits;
    }

    /**
     * Reads YAML or JSON.
     *
     * @param source what messages call the file
     * @throws InvalidFlowException with every problem
     * @throws SluiceException {@code TOO_LARGE} past the limit on a file's size
     */
    public FlowDefinition read(byte[] file, String source) {
        return read(ParsedFile.parse(file, source, limits), source);
    }

    public FlowDefinition read(String text, String source) {
        return read(ParsedFile.parse(text, source, limits), source);
    }

    public FlowDefinition read(JsonNode flow, String source) {
        ParsedFile document = ParsedFile.of(flow);
        if (isWritable(document.root(), 1)) {
            ParsedFile.checkSize(size(flow), source, limits);
        }
        document.problems().throwIfAny(source);
        return read(document, source);
    }

    /** Reads a file as far as a draft must be right: it may lack fields, and its steps need not fit together. */
    public JsonNode readUnfinished(byte[] file, String source) {
        ParsedFile document = ParsedFile.parse(file, source, limits);
        if (document.root().exists()) {
            SchemaCheck.checkDraft(document.root());
        } else {
            document.root().refuse(EMPTY);
        }
        document.problems().throwIfAny(source);
        return document.root().node();
    }

    /**
     * Reads the content of a version that was published earlier, whatever the limits and rules are now.
     *
     * @throws NotUnderstood if it has a field, a choice or a form of a later release
     */
    public FlowDefinition readStored(String content) {
        ParsedFile document = ParsedFile.of(Json.read(content, JsonNode.class));
        SchemaCheck.checkFinished(document.root());
        FlowDefinition definition = define(document.root(), new Outline(document.root()), NO_LIMITS);
        Optional<String> unreadable = document.problems().unreadable();
        if (unreadable.isPresent()) {
            throw new NotUnderstood("flow " + definition.key() + " at " + unreadable.get());
        }
        return definition;
    }

    /** The release that added each of a flow's or a draft's fields, by JSON Pointer, leaving out those of the first. */
    public static Map<String, String> laterFields(JsonNode flow) {
        return SchemaCheck.laterFields(ParsedFile.of(flow).root());
    }

    /** All that keeps this JSON from being published. */
    public List<Problem> problems(JsonNode flow) {
        try {
            read(flow, "flow");
            return List.of();
        } catch (InvalidFlowException e) {
            return e.problems();
        } catch (SluiceException tooLarge) {
            return List.of(new Problem("", String.valueOf(tooLarge.getMessage()), 0));
        }
    }

    /** What not even a draft may have: unknown fields, wrong types, and what could not be stored. */
    public List<Problem> schemaViolations(JsonNode flow) {
        ParsedFile document = ParsedFile.of(flow);
        if (isWritable(document.root(), 1)) {
            SchemaCheck.checkDraft(document.root());
        }
        return document.problems().list();
    }

    private FlowDefinition read(ParsedFile document, String source) {
        Place flow = document.root();
        int maxSteps = limits.get(Limits.Name.FLOW_STEPS);
        if (!flow.exists()) {
            flow.refuse(EMPTY);
        } else if (Outline.countSteps(flow.node()) > maxSteps) {
            flow.at("steps").refuse("A flow may have at most " + maxSteps + " steps (the limit FLOW_STEPS)");
        } else {
            SchemaCheck.checkFinished(flow);
            if (flow.node().isObject()) {
                Outline outline = new Outline(flow);
                FlowDefinition definition = define(flow, outline, limits);
                GraphRules.check(definition, outline);
                document.problems().throwIfAny(source);
                return definition;
            }
        }
        throw new InvalidFlowException(source, document.problems().list());
    }

    private static FlowDefinition define(Place flow, Outline outline, Limits limits) {
        ZoneId zone = zone(flow.at("timeZone"));
        Timekeeping timekeeping = new Timekeeping(zone, CalendarReader.read(flow.at("calendar"), zone));
        Fields fields = new Fields(timekeeping, limits, outline);
        Map<String, Step> steps = new LinkedHashMap<>();
        outline.places().forEach((id, step) -> steps.put(id, StepReader.read(step, fields)));
        Step outermost = StepTypes.outermost(new CatchReader(fields).readOfFlow(flow));
        ObjectNode content = withoutLayout(flow.node());
        return new FlowDefinition(
                fields.flowKey(flow.at("key")),
                flow.at("name").text(),
                timekeeping,
                flow.at("uniqueBusinessKey").node().booleanValue(),
                index(flow.at("index"), limits),
                ThrottleReader.priority(flow, fields),
                new TriggerReader(fields, timekeeping).read(flow.at("triggers")),
                fields.reference(flow.at("start")),
                Collections.unmodifiableMap(steps),
                FlowDefinition.Implied.of(steps.values(), outermost, StepTypes.CANCELLATION),
                Json.write(content),
                flow.has("layout") ? Json.write(flow.at("layout").node()) : null,
                checksum(content),
                FormReader.read(flow.at("form")),
                Reach.ALL);
    }

    private static List<String> index(Place place, Limits limits) {
        List<Place> paths = place.items();
        if (paths.size() > MOST_INDEXED) {
            place.refuse("A flow may index at most " + MOST_INDEXED + " variables");
        }
        for (Place path : paths) {
            String text = path.textOr("-");
            if (text.isEmpty() || text.startsWith("=") || text.length() > limits.get(Limits.Name.NAME_BYTES)) {
                path.refuse("This must be the name of a variable, or a path into one such as customer.id");
            }
        }
        return paths.stream().map(path -> path.textOr("")).distinct().toList();
    }

    private static ZoneId zone(Place place) {
        String name = place.textOr("UTC");
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            place.cannotRead(
                    Wording.quote(name) + " is not a time zone such as Europe/Lisbon or UTC",
                    name,
                    new TreeSet<>(ZoneId.getAvailableZoneIds()));
            return ZoneOffset.UTC;
        }
    }

    static ObjectNode withoutLayout(JsonNode flow) {
        ObjectNode content = JsonNodeFactory.instance.objectNode();
        flow.forEachEntry(content::set);
        return content.without("layout");
    }

    private static String checksum(JsonNode content) {
        try {
            byte[] sorted = Json.MAPPER
                    .writer()
                    .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                    .writeValueAsBytes(content);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(sorted));
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Exact up to the limit. */
    private int size(JsonNode flow) {
        int limit = limits.get(Limits.Name.FLOW_FILE_BYTES);
        return Json.writeWithin(flow, limit)
                .map(text -> text.getBytes(StandardCharsets.UTF_8).length)
                .orElse(Integer.MAX_VALUE);
    }

    /** Holds a tree that no parser of ours has seen to the same bounds on depth and numbers. */
    private boolean isWritable(Place place, int level) {
        JsonNode node = place.node();
        if (node.isContainerNode() && level > ParsedFile.maxLevels(limits)) {
            place.refuse("This is nested too deeply (the limit NESTING_LEVELS)");
            return false;
        }
        if (node.isNumber()) {
            try {
                Numbers.decimal(node.numberValue());
            } catch (IllegalArgumentException e) {
                place.refuse(
                        "A number must be finite, with at most " + Numbers.MAX_DIGITS + " digits when written out");
                return false;
            }
        }
        for (Place child : node.isArray() ? place.items() : place.fields()) {
            if (!isWritable(child, level + 1)) {
                return false;
            }
        }
        return true;
    }
}
