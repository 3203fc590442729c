package dev.sluice.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnparsedTest {
    private static final String TEXT = "{\"b\":[1.50,12345678901234567890,null,{}],\"a\":\"é\"}";

    @Test
    void itIsWrittenWithEveryDigitAndEqualsWhatParsingGives() {
        assertThat(Json.write(Unparsed.value(TEXT))).isEqualTo(TEXT);
        assertThat(Json.write(Unparsed.values(Map.of("y", TEXT, "x", "7")))).isEqualTo("{\"x\":7,\"y\":" + TEXT + "}");
        assertThat(Unparsed.value(TEXT)).isEqualTo(Json.parse(TEXT)).hasSameHashCodeAs(Json.parse(TEXT));
        assertThat(new ObjectMapper().convertValue(Unparsed.value("[1,{}]"), List.class))
                .isEqualTo(List.of(1, Map.of()));
    }

    @Test
    void aChangeToItIsWritten() {
        Map<String, Object> fields = Unparsed.object(TEXT);
        fields.remove("b");
        fields.put("c", true);

        assertThat(Json.write(fields)).isEqualTo("{\"a\":\"é\",\"c\":true}");
    }
}
