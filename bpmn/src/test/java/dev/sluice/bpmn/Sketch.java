package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.Limits;
import dev.sluice.internal.format.FlowReader;
import java.nio.charset.StandardCharsets;

/** Small models, written out in the tests. */
final class Sketch {
    private Sketch() {}

    /** A process {@code p} with these elements, which begin on line 2, and sequence flows written as {@code a>b>c}. */
    static FlowFile process(String elements, String... paths) {
        StringBuilder flows = new StringBuilder();
        for (String path : paths) {
            String[] ids = path.split(">", -1);
            for (int i = 1; i < ids.length; i++) {
                flows.append("<sequenceFlow id='%1$s_%2$s' sourceRef='%1$s' targetRef='%2$s'/>"
                        .formatted(ids[i - 1], ids[i]));
            }
        }
        return FlowFile.of(
                "p.bpmn",
                ("<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'"
                                + " xmlns:c='http://camunda.org/schema/1.0/bpmn' xmlns:z='http://camunda.org/schema/zeebe/1.0'"
                                + " xmlns:f='http://flowable.org/bpmn'><process id='p' isExecutable='true'>\n"
                                + elements + flows + "</process></definitions>")
                        .getBytes(StandardCharsets.UTF_8));
    }

    /** One that runs through the element {@code t}. */
    static FlowFile around(String element) {
        return process(element + "<startEvent id='s'/><endEvent id='e'/>", "s>t>e");
    }

    static ImportedFlow imported(FlowFile model) {
        return new BpmnImporter().convert(model).getFirst();
    }

    static JsonNode flowOf(ImportedFlow flow) {
        return new FlowReader(Limits.defaults()).readUnfinished(flow.file().content(), flow.key());
    }

    /** A part of the flow, which must be ready, as JSON with single quotes. */
    static String at(String pointer, FlowFile model) {
        ImportedFlow flow = imported(model);
        assertThat(flow.problems()).isEmpty();
        return flowOf(flow).at(pointer).toString().replace('"', '\'');
    }
}
