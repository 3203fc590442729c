package dev.sluice.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.compatibility.SchemaBreaks.Way;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.StoreFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the last release took as a flow is the same flow now, and what it would not take waits for the upgrade. */
class FlowFilesTest {
    private static final String SCHEMA = "engine/src/main/resources/dev/sluice/flow.schema.json";
    private static final FlowReader READER = new FlowReader(Limits.defaults());
    private static final Map<String, String> CHECKSUMS = new LinkedHashMap<>();
    private static final List<String> ONLY_VALID_NOW = new ArrayList<>();

    @BeforeAll
    static void askTheLastRelease() throws IOException, ReflectiveOperationException {
        try (ReleasedReader released = new ReleasedReader()) {
            Stream.of(Checkout.RELEASED, Checkout.CURRENT)
                    .flatMap(checkout -> FlowSamples.of(checkout).stream())
                    .distinct()
                    .forEach(flow -> released.checksumOf(flow)
                            .ifPresentOrElse(
                                    checksum -> CHECKSUMS.put(flow, checksum),
                                    () -> read(flow)
                                            .filter(now -> released.checksumOf(now.content())
                                                    .isEmpty())
                                            .ifPresent(now -> ONLY_VALID_NOW.add(flow))));
        }
    }

    /** Under another checksum, loading an unchanged file would publish a version. */
    @Test
    void aFlowThatWasValidIsValidAndHasItsChecksum() {
        assertThat(CHECKSUMS).hasSizeGreaterThan(300);
        assertThat(brokenFor(READER)).isEmpty();
    }

    @Test
    void aStricterReaderIsFound() {
        assertThat(brokenFor(new FlowReader(Limits.defaults().with(Limits.Name.FLOW_STEPS, 4))))
                .isNotEmpty();
    }

    @Test
    void beforeTheUpgradeIsFinishedExactlyThoseCanBePublished() {
        try (Sluice sluice =
                Sluice.builder().store(MemoryStore.at(StoreFormat.V0_1)).build()) {
            assertThat(CHECKSUMS.keySet())
                    .filteredOn(flow -> !isPublished(sluice, flow))
                    .isEmpty();
            assertThat(ONLY_VALID_NOW)
                    .filteredOn(flow -> isPublished(sluice, flow))
                    .isEmpty();

            sluice.upgrade().finish();

            assertThat(ONLY_VALID_NOW).allMatch(flow -> isPublished(sluice, flow));
        }
    }

    @Test
    void theSchemaIsNoNarrowerAndDatesItsNewFields() {
        assertThat(schemaBreaks(Checkout.CURRENT.json(SCHEMA))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /$defs/taskStep/properties/inline        |                  | inline is gone
            /$defs/taskStep/required                 | ['input']        | input is now required
            /$defs/retry/properties/attempts/maximum | 10               | another maximum
            /$defs/retry/properties/attempts/default | 5                | another default
            /$defs/trigger/properties/missed/enum    | ['skip', 'last'] | fewer choices
            /$defs/taskStep/properties/undo          | {}               | undo needs an x-since
            """)
    void aBreakInTheSchemaIsFound(String pointer, String json, String expected) {
        assertThat(schemaBreaks(Edits.with(Checkout.RELEASED.json(SCHEMA), pointer, json)))
                .anyMatch(found -> found.contains(expected));
    }

    private static List<String> schemaBreaks(JsonNode current) {
        JsonNode released = Checkout.RELEASED.json(SCHEMA);
        SchemaBreaks schemas = new SchemaBreaks(released, current);
        List<String> found = new ArrayList<>();
        Stream.concat(Stream.of(""), released.path("$defs").propertyStream().map(part -> "/$defs/" + part.getKey()))
                .forEach(part -> {
                    found.addAll(schemas.between(part, released.at(part), current.at(part), Way.SENT));
                    current.at(part + "/properties").forEachEntry((name, field) -> {
                        if (!released.at(part + "/properties").has(name) && !field.has("x-since")) {
                            found.add(part + "/" + name + " needs an x-since");
                        }
                    });
                });
        return found;
    }

    private static List<String> brokenFor(FlowReader reader) {
        List<String> broken = new ArrayList<>();
        CHECKSUMS.forEach((flow, checksum) -> {
            try {
                if (!reader.readStored(reader.read(flow, "flow").content())
                        .checksum()
                        .equals(checksum)) {
                    broken.add(flow + " has another checksum");
                }
            } catch (SluiceException e) {
                broken.add(flow + " " + e.getMessage());
            }
        });
        return broken;
    }

    private static Optional<FlowDefinition> read(String flow) {
        try {
            return Optional.of(READER.read(flow, "flow"));
        } catch (InvalidFlowException e) {
            return Optional.empty();
        }
    }

    private static boolean isPublished(Sluice sluice, String flow) {
        try {
            sluice.flows().publish(FlowFile.of(flow), InFlight.KEEP);
            return true;
        } catch (SluiceException e) {
            assertThat(e.code()).as("%s: %s", flow, e.getMessage()).isEqualTo(SluiceException.Code.UPGRADE_UNFINISHED);
            return false;
        }
    }
}
