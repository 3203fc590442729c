package dev.sluice.server.routes;

import dev.sluice.FlowFile;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.kikwi.KikwiImporter;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Node;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "drafts")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class ImportRoutes {

    public record Imported(Map<String, @Nullable Object> flow, List<String> notes) {}

    private final FlowReader reader;

    ImportRoutes(Node node) {
        this.reader = new FlowReader(node.limits());
    }

    @POST
    @Path("/import")
    @Allows(Role.EDITOR)
    @Operation(summary = "Read a flow file, which may be unfinished, or a Kikwiflow process; nothing is stored")
    public Imported importFile(FlowFile file) {
        if (!KikwiImporter.recognises(file)) {
            return new Imported(read(file.content()), List.of());
        }
        KikwiImporter.Result converted = KikwiImporter.convert(file);
        return new Imported(read(converted.yaml().getBytes(StandardCharsets.UTF_8)), converted.notes());
    }

    private Map<String, @Nullable Object> read(byte[] file) {
        return Json.parseObject(Json.write(reader.readUnfinished(file, "file")));
    }
}
