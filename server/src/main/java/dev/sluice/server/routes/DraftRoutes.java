package dev.sluice.server.routes;

import dev.sluice.Draft;
import dev.sluice.DraftEdit;
import dev.sluice.Drafts;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Page;
import dev.sluice.Preview;
import dev.sluice.Publication;
import dev.sluice.SluiceException;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.stream.FlowStreams;
import dev.sluice.server.wire.Answers;
import dev.sluice.server.wire.Answers.Done;
import dev.sluice.server.wire.Answers.DraftPreviewed;
import dev.sluice.server.wire.Answers.DraftPublishAnswer;
import dev.sluice.server.wire.Answers.Editors;
import dev.sluice.server.wire.Requests;
import dev.sluice.server.wire.Wire;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "drafts")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class DraftRoutes {
    private final Caller caller;
    private final FlowStreams streams;

    DraftRoutes(Caller caller, FlowStreams streams) {
        this.caller = caller;
        this.streams = streams;
    }

    @GET
    @Path("/drafts")
    @Allows(Role.VIEWER)
    @Operation(summary = "List the drafts that have edits which nobody has published, by key")
    public Page<Draft> listDrafts(@RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return drafts().unpublished(Paging.limit(limit), cursor);
    }

    @GET
    @Path("/flows/{key}/draft")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get a flow's draft, with its problems")
    public Draft getDraft(@RestPath String key) {
        return drafts().get(key);
    }

    @PATCH
    @Path("/flows/{key}/draft")
    @Allows(Role.EDITOR)
    @Operation(summary = "Set and unset fields of a draft; revision 0 begins a new flow")
    public Draft editDraft(
            @RestPath String key, @RestHeader("Sluice-Edit-Id") @Nullable String id, Requests.EditDraft request) {
        Map<String, @Nullable Object> set = Requests.orEmpty(request.set());
        List<String> unset = Requests.orEmpty(request.unset());
        return id == null
                ? drafts().edit(key, request.baseRevision(), set, unset)
                : drafts().edit(key, request.baseRevision(), set, unset, id);
    }

    @DELETE
    @Path("/flows/{key}/draft")
    @Allows(Role.EDITOR)
    @Operation(summary = "Discard a draft's edits, unless it has moved on from the given revision")
    public Done discardDraft(@RestPath String key, @RestQuery @Nullable Long revision) {
        drafts().discard(key, orNewest(key, revision));
        return new Done(key);
    }

    @GET
    @Path("/flows/{key}/draft/history")
    @Allows(Role.VIEWER)
    @Operation(summary = "List a draft's revisions, oldest first; the cursor is the revision to go on after")
    public Page<DraftEdit> getDraftHistory(
            @RestPath String key, @RestQuery @Nullable Integer limit, @RestQuery @DefaultValue("0") long cursor) {
        List<DraftEdit> edits = drafts().history(key, cursor, Paging.limit(limit));
        boolean more = !edits.isEmpty()
                && !drafts().history(key, edits.getLast().revision(), 1).isEmpty();
        return new Page<>(edits, more ? String.valueOf(edits.getLast().revision()) : null);
    }

    @POST
    @Path("/flows/{key}/draft/publish")
    @Allows(Role.EDITOR)
    @Operation(summary = "Publish exactly the revision that was reviewed, or preview what that would do")
    @APIResponse(responseCode = "200", description = "The content is the current version's, or this was a dry run")
    @APIResponse(responseCode = "201", description = "A version was added")
    public RestResponse<DraftPublishAnswer> publishDraft(
            @RestPath String key,
            @RestQuery @DefaultValue("keep") InFlight inFlight,
            @RestQuery @DefaultValue("false") boolean dryRun,
            @RestHeader("Prefer") @Nullable String prefer,
            Requests.PublishDraft request) {
        if (dryRun) {
            InFlight atOnce = FlowRoutes.toPreviewAtOnce(inFlight, prefer);
            Drafts.Review review = drafts().preview(key, orNewest(key, request.revision()), atOnce);
            Preview preview = atOnce == inFlight
                    ? review.preview()
                    : caller.sluice()
                            .flows()
                            .beginPreview(FlowFile.of(Wire.write(review.draft().flow())), inFlight);
            return RestResponse.ok(DraftPreviewed.of(new Drafts.Review(review.draft(), preview)));
        } else if (request.revision() == null) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "The field 'revision' is required: the one that was reviewed");
        }
        Publication publication = drafts().publish(key, request.revision(), inFlight);
        return RestResponse.status(FlowRoutes.statusOf(publication), Answers.Published.of(publication));
    }

    @PUT
    @Path("/flows/{key}/draft/editors/me")
    @Allows(Role.EDITOR)
    @Operation(summary = "List the author as editing, for 30 seconds")
    public Editors joinDraft(@RestPath String key) {
        drafts().join(key);
        return new Editors(drafts().editors(key));
    }

    @DELETE
    @Path("/flows/{key}/draft/editors/me")
    @Allows(Role.EDITOR)
    @Operation(summary = "No longer list the author as editing")
    public Editors leaveDraft(@RestPath String key) {
        drafts().leave(key);
        return new Editors(drafts().editors(key));
    }

    @GET
    @Path("/flows/{key}/stream")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    @Allows(Role.VIEWER)
    @Operation(
            summary = "Follow a flow as server-sent events",
            description =
                    "The events and their data: draft (DraftEdit), editors (Editors), state (Flow), rollout (Rollout)"
                            + " and counts (FlowMetrics).")
    public StreamingOutput streamFlow(
            @RestPath String key, @RestQuery @Nullable Long after, @Context HttpServerRequest request) {
        long newest = drafts().get(key).revision();
        String lastEvent = Objects.requireNonNullElse(request.getHeader("Last-Event-ID"), "");
        long seen =
                lastEvent.matches("\\d{1,18}") ? Long.parseLong(lastEvent) : Objects.requireNonNullElse(after, newest);
        // The second tells nginx not to hold events back.
        request.response().putHeader("Cache-Control", "no-store").putHeader("X-Accel-Buffering", "no");
        BooleanSupplier hasLeft = caller.hasLeft();
        return out -> streams.follow(key, Math.min(seen, newest), out, hasLeft);
    }

    private long orNewest(String key, @Nullable Long revision) {
        return revision != null ? revision : drafts().get(key).revision();
    }

    private Drafts drafts() {
        return caller.sluice().flows().drafts();
    }
}
