package dev.sluice.internal.format.document;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Writes a flow as YAML, the way a person would: in blocks, with what is small on one line. */
public final class FlowWriter {
    private static final DumpSettings SETTINGS = DumpSettings.builder()
            .setSplitLines(false)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .build();
    private static final int MAX_ONE_LINE_LENGTH = 80;
    private static final Pattern NEEDS_ESCAPES = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}&&[^\\n]]");

    private final List<Event> events = new ArrayList<>();

    private FlowWriter() {}

    public static String yaml(JsonNode flow) {
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(flow.toString())) {
            // The library garbles half of a surrogate pair. JSON, which is YAML too, escapes it.
            return Json.write(flow) + "\n";
        }
        FlowWriter writer = new FlowWriter();
        writer.events.add(new StreamStartEvent());
        writer.events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        writer.write(flow, 0);
        writer.events.add(new DocumentEndEvent(false));
        writer.events.add(new StreamEndEvent());
        return new Present(SETTINGS).emitToString(writer.events.iterator());
    }

    private void write(JsonNode node, int level) {
        if (node.isObject()) {
            events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, style(node, level)));
            node.forEachEntry((name, field) -> {
                text(name);
                write(field, level + 1);
            });
            events.add(new MappingEndEvent());
        } else if (node.isArray()) {
            events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, style(node, level)));
            node.forEach(item -> write(item, level + 1));
            events.add(new SequenceEndEvent());
        } else if (node.isTextual()) {
            text(node.textValue());
        } else {
            scalar(Json.write(node), ScalarStyle.PLAIN);
        }
    }

    private static FlowStyle style(JsonNode container, int level) {
        boolean small = level > 1
                && container
                        .valueStream()
                        .allMatch(
                                child -> child.isValueNode() && !child.asText().contains("\n"))
                && Json.write(container).length() <= MAX_ONE_LINE_LENGTH;
        return small ? FlowStyle.FLOW : FlowStyle.BLOCK;
    }

    private void text(String text) {
        if (NEEDS_ESCAPES.matcher(text).find() || !YamlSyntax.isPlainText(text) || text.equals("<<")) {
            scalar(text, ScalarStyle.DOUBLE_QUOTED);
        } else if (text.contains("\n")) {
            scalar(text, Character.isWhitespace(text.charAt(0)) ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.LITERAL);
        } else {
            // The library adds quotes where the syntax needs them.
            scalar(text, ScalarStyle.PLAIN);
        }
    }

    private void scalar(String text, ScalarStyle style) {
        events.add(new ScalarEvent(Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, style));
    }
}
