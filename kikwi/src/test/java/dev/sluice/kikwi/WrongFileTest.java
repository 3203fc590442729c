package dev.sluice.kikwi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.FlowFile;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.internal.format.FlowReader;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WrongFileTest {
    private static final String BPMN = """
            <?xml version="1.0"?>
            <definitions name="Bestellung prüfen" xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"/>
            """;

    static Stream<Arguments> otherFormats() {
        return Stream.of(
                arguments("a BPMN model", BPMN.getBytes(UTF_8)),
                arguments("a BPMN model", ("\uFEFF" + BPMN).getBytes(UTF_8)),
                arguments("a BPMN model", BPMN.getBytes(UTF_16)),
                arguments("a BPMN model", BPMN.getBytes(ISO_8859_1)),
                arguments("a DMN decision model", BPMN.replace("BPMN", "DMN").getBytes(UTF_8)),
                arguments("a web page", "\n<!DOCTYPE html><html>".getBytes(UTF_8)),
                arguments("XML", "<project/>".getBytes(UTF_8)),
                arguments("a ZIP archive", new byte[] {'P', 'K', 3, 4, -1, 0}),
                arguments("a picture", new byte[] {-119, 'P', 'N', 'G', '\r', '\n'}));
    }

    @ParameterizedTest
    @MethodSource("otherFormats")
    void importingAndPublishingSayWhatTheFileIs(String kind, byte[] content) {
        assertRefused(content, "The file is " + kind);
        assertThatThrownBy(() -> new FlowReader(Limits.defaults()).read(content, "order"))
                .hasMessageContaining("The file is " + kind);
    }

    @ParameterizedTest
    @CsvSource({"'', empty", "[], a list", "some notes, plain text", "'steps: {}', a Sluice flow already"})
    void soDoesImportingOtherYamlOrJson(String content, String kind) {
        assertRefused(content.getBytes(UTF_8), "The file is " + kind);
    }

    private static void assertRefused(byte[] content, String message) {
        assertThatThrownBy(() -> KikwiImporter.convert(FlowFile.of("order", content)))
                .isInstanceOf(InvalidFlowException.class)
                .hasMessageContaining(message);
    }
}
