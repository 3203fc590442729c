package dev.sluice.bpmn;

import dev.sluice.FlowFile;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The flow for one process or decision.
 *
 * @param source the name of the file that it came from
 * @param problems why it cannot be published yet; with any, it is a draft to finish in the builder
 * @param notes what works differently, or was left out
 * @param handlers by the name of each handler to write, the code that it replaces
 */
public record ImportedFlow(
        String key,
        String source,
        String yaml,
        List<Note> problems,
        List<Note> notes,
        Map<String, List<Note>> handlers) {
    public boolean isReady() {
        return problems.isEmpty();
    }

    /** To publish. */
    public FlowFile file() {
        return FlowFile.of(key + ".yaml", yaml.getBytes(StandardCharsets.UTF_8));
    }

    /** Its problems, handlers and notes, as sentences. */
    public List<String> remarks() {
        return Stream.of(
                        problems.stream().map(problem -> "Unfinished: " + problem),
                        handlers.entrySet().stream()
                                .flatMap(handler -> handler.getValue().stream()
                                        .map(use -> "Write the handler " + handler.getKey() + ": " + use)),
                        notes.stream().map(Note::toString))
                .flatMap(sentences -> sentences)
                .toList();
    }
}
