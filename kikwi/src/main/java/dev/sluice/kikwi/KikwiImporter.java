package dev.sluice.kikwi;

import dev.sluice.FlowFile;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.format.document.FlowWriter;
import dev.sluice.internal.format.document.ParsedFile;
import dev.sluice.internal.format.document.Place;
import java.util.List;

/** Turns a Kikwiflow process into a Sluice flow. */
public final class KikwiImporter {
    /** An editor's file, with its indentation and bend points, is several times the size of its flow. */
    private static final Limits FILE_LIMITS = Limits.defaults().with(Limits.Name.FLOW_FILE_BYTES, 8 << 20);

    private KikwiImporter() {}

    /**
     * An imported flow.
     *
     * @param yaml a flow file that is ready to publish
     * @param notes a sentence or two on each thing that works differently, was left out, or is left for you to do
     */
    public record Result(String yaml, List<String> notes) {}

    /**
     * Tells a Kikwiflow process from a Sluice flow, either of which may be a {@code .json} file.
     *
     * @throws InvalidFlowException if it is neither JSON nor YAML
     */
    public static boolean recognises(FlowFile file) {
        return ParsedFile.parse(file.content(), file.name(), FILE_LIMITS).root().has("flowNodes");
    }

    /**
     * Imports a {@code .kikwi} or {@code .json} process.
     *
     * @throws InvalidFlowException if Kikwiflow would refuse it or could not run it, with each problem's place in the file
     * @throws SluiceException {@code TOO_LARGE} if the file has more than 8 MiB
     */
    public static Result convert(FlowFile file) {
        ParsedFile document = ParsedFile.parse(file.content(), file.name(), FILE_LIMITS);
        Place root = document.root();
        Shape.check(root);
        document.problems().throwIfAny(file.name());

        Notes notes = new Notes();
        KikwiProcess process = new KikwiProcess(root, notes);
        DeployRules.check(process);
        document.problems().throwIfAny(file.name());

        Draft draft = new Translation(process, notes).run();
        document.problems().throwIfAny(file.name());

        String yaml = FlowWriter.yaml(draft.flow());
        try {
            new FlowReader(Limits.defaults()).read(yaml, "the imported flow");
        } catch (InvalidFlowException e) {
            e.problems()
                    .forEach(problem ->
                            draft.originOf(problem.path()).refuse("Sluice cannot run this: " + problem.message()));
        } catch (SluiceException e) {
            root.refuse("Sluice cannot run " + e.getMessage());
        }
        document.problems().throwIfAny(file.name());
        return new Result(yaml, notes.list());
    }
}
