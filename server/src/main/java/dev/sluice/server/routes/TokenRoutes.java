package dev.sluice.server.routes;

import dev.sluice.Page;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.CreateToken;
import dev.sluice.server.access.Role;
import dev.sluice.server.access.Token;
import dev.sluice.server.access.Tokens;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Node;
import dev.sluice.server.http.Paging;
import dev.sluice.server.wire.Answers.Done;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "access")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class TokenRoutes {

    public record CreatedToken(String name, String token) {}

    private final Caller caller;
    private final Tokens tokens;

    TokenRoutes(Caller caller, Node node) {
        this.caller = caller;
        this.tokens = node.tokens();
    }

    @POST
    @Path("/tokens")
    @Allows(Role.ADMIN)
    @Operation(summary = "Make a token; from the first on, every caller needs one")
    @APIResponse(responseCode = "201", description = "This is the only time that the token is shown")
    public RestResponse<CreatedToken> createToken(CreateToken request) {
        String token = tokens.create(request, caller.author(), caller.reach());
        return RestResponse.status(RestResponse.Status.CREATED, new CreatedToken(request.name(), token));
    }

    @GET
    @Path("/tokens")
    @Allows(Role.ADMIN)
    @Operation(summary = "List the tokens, by name")
    public Page<Token> listTokens(@RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return Paging.of(tokens.list(caller.reach()), Token::name, limit, cursor);
    }

    @DELETE
    @Path("/tokens/{name}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Revoke a token, on every node")
    public Done revokeToken(@RestPath String name) {
        tokens.revoke(name, caller.reach());
        return new Done(name);
    }
}
