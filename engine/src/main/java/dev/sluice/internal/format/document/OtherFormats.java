package dev.sluice.internal.format.document;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Names the kinds of file that people take for a flow, since a syntax error would not tell them what is wrong. */
final class OtherFormats {
    private record Kind(Pattern start, String name) {
        Kind(String start, String name) {
            this(Pattern.compile(start, Pattern.DOTALL), name);
        }
    }

    private static final int LOOKED_AT = 8_192;
    private static final String XML = "\\s*+<[?!\\p{Alpha}]";
    private static final List<Kind> KINDS = List.of(
            new Kind(XML + ".*omg\\.org/spec/BPMN/", "a BPMN model"),
            new Kind(XML + ".*omg\\.org/spec/DMN/", "a DMN decision model"),
            new Kind(XML + ".*omg\\.org/spec/CMMN/", "a CMMN case model"),
            new Kind("(?i)\\s*+<(!doctype )?html", "a web page"),
            new Kind(XML, "XML"),
            new Kind("PK\\x03\\x04", "a ZIP archive or an office document"),
            new Kind("%PDF-", "a PDF document"),
            new Kind(".PNG\\r\\n", "a picture"));

    private OtherFormats() {}

    static Optional<String> refusalOf(String text) {
        String start = text.substring(0, Math.min(text.length(), LOOKED_AT));
        return KINDS.stream()
                .filter(kind -> kind.start().matcher(start).lookingAt())
                .findFirst()
                .map(kind -> "The file is " + kind.name()
                        + ". Sluice reads flows in YAML or JSON, and imports BPMN, DMN and Kikwiflow's processes");
    }
}
