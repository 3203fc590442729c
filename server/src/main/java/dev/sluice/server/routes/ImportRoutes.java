package dev.sluice.server.routes;

import dev.sluice.FlowFile;
import dev.sluice.bpmn.BpmnImporter;
import dev.sluice.bpmn.ImportedFlow;
import dev.sluice.bpmn.internal.remark.Remarks;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.kikwi.KikwiImporter;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Node;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "drafts")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class ImportRoutes {

    /** {@code flow} is the first of {@code flows}, and {@code notes} are about them all. */
    public record Imported(
            Map<String, @Nullable Object> flow, List<Map<String, @Nullable Object>> flows, List<String> notes) {
        static Imported of(List<Map<String, @Nullable Object>> flows, List<String> notes) {
            return new Imported(flows.getFirst(), flows, notes);
        }
    }

    private final FlowReader reader;

    ImportRoutes(Node node) {
        this.reader = new FlowReader(node.limits());
    }

    @POST
    @Path("/import")
    @Allows(Role.EDITOR)
    @Operation(
            summary = "Read a flow file, which may be unfinished, a BPMN or DMN model, or a Kikwiflow process; nothing"
                    + " is stored")
    public Imported importFile(@RestQuery @DefaultValue("false") boolean lanesAsCandidates, FlowFile file) {
        if (BpmnImporter.recognises(file)) {
            BpmnImporter importer = lanesAsCandidates ? new BpmnImporter().withLanesAsCandidates() : new BpmnImporter();
            List<ImportedFlow> flows = importer.convert(file);
            return Imported.of(
                    flows.stream().map(flow -> read(flow.file().content())).toList(), Remarks.on(flows));
        }
        if (!KikwiImporter.recognises(file)) {
            return Imported.of(List.of(read(file.content())), List.of());
        }
        KikwiImporter.Result converted = KikwiImporter.convert(file);
        return Imported.of(List.of(read(converted.yaml().getBytes(StandardCharsets.UTF_8))), converted.notes());
    }

    private Map<String, @Nullable Object> read(byte[] file) {
        return Json.parseObject(Json.write(reader.readUnfinished(file, "file")));
    }
}
