package dev.sluice.bpmn;

import dev.sluice.FlowFile;
import dev.sluice.InvalidFlowException;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import dev.sluice.bpmn.internal.decision.DecisionFlow;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.process.ProcessFlow;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.bpmn.internal.xml.Vocabulary;
import dev.sluice.bpmn.internal.xml.XmlReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Turns BPMN processes and DMN decisions into flows. It knows the extensions of Camunda 7 and 8, Operaton and Flowable. */
public final class BpmnImporter {
    private static final int MAX_FLOWS_IN_FILE = 200;
    private static final int MAX_MEBIBYTES_OF_FLOWS = 8;

    private final boolean lanesAsCandidates;

    public BpmnImporter() {
        this(false);
    }

    private BpmnImporter(boolean lanesAsCandidates) {
        this.lanesAsCandidates = lanesAsCandidates;
    }

    /** One that makes a user task's lane its candidates, unless the task says whose it is. */
    public BpmnImporter withLanesAsCandidates() {
        return new BpmnImporter(true);
    }

    /** Whether it is XML, which no flow file is. */
    public static boolean recognises(FlowFile file) {
        return XmlReader.looksLikeXml(file.content());
    }

    /**
     * Gives a flow for each process or decision of one file.
     *
     * @throws InvalidFlowException if it is no model, has nothing to run, or is past a limit
     */
    public List<ImportedFlow> convert(FlowFile file) {
        Model model = read(file);
        return flowsOf(model, new Models(List.of(model)));
    }

    /** Imports the files together, so that calls and decisions are linked. One that is refused does not stop the others. */
    public Imported convert(List<FlowFile> files) {
        List<Model> models = new ArrayList<>();
        List<ImportedFlow> flows = new ArrayList<>();
        Map<String, Note> refused = new TreeMap<>();
        files.forEach(file -> attempt(file.name(), refused, () -> models.add(read(file))));
        Models all = new Models(models);
        models.forEach(model -> attempt(model.name(), refused, () -> flows.addAll(flowsOf(model, all))));
        return new Imported(List.copyOf(flows), Collections.unmodifiableMap(refused));
    }

    private static void attempt(String file, Map<String, Note> refused, Runnable work) {
        try {
            work.run();
        } catch (InvalidFlowException e) {
            Problem problem = e.problems().getFirst();
            refused.put(file, new Note("", problem.line(), problem.message()));
        }
    }

    /**
     * The same for all models in a folder and below it, which are named by their paths from there.
     *
     * @throws SluiceException if the folder cannot be read
     */
    public Imported convertFolder(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            return convert(paths.filter(Files::isRegularFile)
                    .map(folder::relativize)
                    .filter(BpmnImporter::isModel)
                    .sorted()
                    .map(path -> FlowFile.of(path.toString(), XmlReader.startOf(folder.resolve(path))))
                    .toList());
        } catch (IOException | UncheckedIOException e) {
            throw new SluiceException(SluiceException.Code.BAD_REQUEST, folder + ": it cannot be read (" + e + ")", e);
        }
    }

    /** Hidden folders and a build's output hold only copies. */
    private static boolean isModel(Path path) {
        return path.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.(bpmn2?|dmn|(bpmn20|dmn11)\\.xml)")
                && StreamSupport.stream(path.spliterator(), false)
                        .map(Path::toString)
                        .noneMatch(
                                name -> name.startsWith(".") || name.equals("target") || name.equals("node_modules"));
    }

    private static Model read(FlowFile file) {
        Element root = XmlReader.read(file);
        if (!root.is("definitions") || !Set.of(Vocabulary.BPMN, Vocabulary.DMN).contains(root.vocabulary())) {
            throw XmlReader.refusal(
                    file.name(), root.line(), "The file is XML, but no model in BPMN 2.0, or in DMN 1.1 or later");
        }
        List<Element> sources =
                root.vocabulary() == Vocabulary.DMN ? root.all("decision") : ProcessFlow.processesIn(root);
        if (sources.isEmpty() || sources.size() > MAX_FLOWS_IN_FILE) {
            throw XmlReader.refusal(
                    file.name(),
                    root.line(),
                    sources.isEmpty()
                            ? "The model has no decision, and no process with anything in it"
                            : "The model has more than " + MAX_FLOWS_IN_FILE + " processes or decisions");
        }
        sources.stream().filter(ProcessFlow::isTooLarge).findFirst().ifPresent(process -> {
            throw XmlReader.refusal(
                    file.name(),
                    process.line(),
                    "The process has more than " + ProcessFlow.MOST_NODES + " nodes, or " + ProcessFlow.MOST_LINKS
                            + " flows and event definitions");
        });
        return new Model(file.name(), sources);
    }

    private List<ImportedFlow> flowsOf(Model model, Models all) {
        List<ImportedFlow> flows = new ArrayList<>();
        long length = 0;
        for (Element source : model.sources()) {
            FlowDraft draft = source.is("decision")
                    ? DecisionFlow.of(source)
                    : ProcessFlow.of(source, all.around(model), lanesAsCandidates);
            all.namesakeOf(source)
                    .ifPresent(other -> draft.findings()
                            .note(
                                    source,
                                    other
                                            + " gives a flow of the same key. Published, one becomes a version"
                                            + " of the other"));
            flows.add(Finishing.of(draft, model.name()));
            // Each decision's flow repeats those that it depends on.
            length += flows.getLast().yaml().length();
            if (length > MAX_MEBIBYTES_OF_FLOWS << 20) {
                throw XmlReader.refusal(
                        model.name(),
                        source.line(),
                        "Its flows would have more than " + MAX_MEBIBYTES_OF_FLOWS + " MiB");
            }
        }
        return List.copyOf(flows);
    }
}
