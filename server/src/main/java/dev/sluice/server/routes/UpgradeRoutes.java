package dev.sluice.server.routes;

import dev.sluice.UpgradeState;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/v1")
@Tag(name = "upgrade")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class UpgradeRoutes {
    private final Caller caller;

    UpgradeRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Path("/upgrade")
    @Allows(Role.VIEWER)
    @Operation(summary = "Say whether nodes of an earlier release can still use the store")
    public UpgradeState getUpgrade() {
        return caller.sluice().upgrade().state();
    }

    @POST
    @Path("/upgrade/finish")
    @Allows(Role.ADMIN)
    @Operation(summary = "Shut out nodes of earlier releases for good, and allow all that is new")
    public UpgradeState finishUpgrade() {
        return caller.sluice().upgrade().finish();
    }
}
