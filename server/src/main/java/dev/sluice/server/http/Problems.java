package dev.sluice.server.http;

import dev.sluice.DraftConflictException;
import dev.sluice.InvalidAnswerException;
import dev.sluice.InvalidFlowException;
import dev.sluice.SluiceException;
import dev.sluice.server.wire.ProblemDocument;
import dev.sluice.server.wire.Wire;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Locale;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns every failure into a problem document. */
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
    private static final String RETRY_AFTER_SECONDS = "1";
    private static final String SEE_THE_LOG = "The server failed. Its log has the cause";

    @ServerExceptionMapper
    public Response refused(SluiceException refusal) {
        return answer(of(refusal)).build();
    }

    @ServerExceptionMapper
    public Response unrouted(WebApplicationException failure, HttpServerRequest request) {
        int status = failure.getResponse().getStatus();
        String detail = switch (status) {
            case 404 -> "There is no route " + request.path() + ". The routes are listed at /q/openapi";
            case 405 -> "The route " + request.path() + " does not take " + request.method();
            default -> String.valueOf(failure.getMessage());
        };
        return answer(of(status, detail))
                .header(
                        HttpHeaders.WWW_AUTHENTICATE,
                        failure.getResponse().getHeaderString(HttpHeaders.WWW_AUTHENTICATE))
                .header(HttpHeaders.ALLOW, failure.getResponse().getHeaderString(HttpHeaders.ALLOW))
                .build();
    }

    @ServerExceptionMapper
    public Response unexpected(Throwable failure, HttpServerRequest request) {
        return answer(logged(failure, request)).build();
    }

    static ProblemDocument logged(@Nullable Throwable failure, HttpServerRequest request) {
        LOG.error("{} {} failed", request.method(), request.path(), failure);
        return of(500, SEE_THE_LOG);
    }

    /** For a part of a request that has failed while the rest goes on. */
    public static ProblemDocument ofPart(RuntimeException failure) {
        if (failure instanceof SluiceException refusal) {
            return of(refusal);
        }
        LOG.error("A part of a request failed", failure);
        return of(500, SEE_THE_LOG);
    }

    static ProblemDocument of(SluiceException refusal) {
        int status = switch (refusal.code()) {
            case BAD_REQUEST -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case UPGRADE_UNFINISHED,
                    FLOW_STOPPED,
                    DRAFT_CONFLICT,
                    LEASE_LOST,
                    ALREADY_CLAIMED,
                    DUPLICATE_BUSINESS_KEY,
                    ID_IN_USE,
                    STALE -> 409;
            case TOO_LARGE -> 413;
            case INVALID_FLOW, INVALID_ANSWER -> 422;
            case UNAVAILABLE -> 503;
        };
        return new ProblemDocument(
                title(status),
                status,
                code(refusal.code().name()),
                String.valueOf(refusal.getMessage()),
                refusal instanceof InvalidFlowException invalid
                        ? invalid.problems()
                        : refusal instanceof InvalidAnswerException misfit ? misfit.problems() : null,
                refusal instanceof DraftConflictException clash ? clash.conflicts() : null);
    }

    static ProblemDocument of(int status, String detail) {
        String code = switch (status) {
            case 401 -> "unauthorized";
            case 403 -> "forbidden";
            case 404 -> "not-found";
            case 405 -> "method-not-allowed";
            case 406 -> "not-acceptable";
            case 413 -> "too-large";
            case 415 -> "unsupported-media-type";
            case 503 -> "unavailable";
            default -> status < 500 ? "bad-request" : "internal";
        };
        return new ProblemDocument(title(status), status, code, detail, null, null);
    }

    /** Answers a request that has not reached a route. */
    static void send(ProblemDocument problem, HttpServerResponse response) {
        if (problem.status() == 503) {
            response.putHeader(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
        }
        response.setStatusCode(problem.status())
                .putHeader(HttpHeaders.CONTENT_TYPE, ProblemDocument.MEDIA_TYPE)
                .end(Wire.write(problem) + "\n");
    }

    private static Response.ResponseBuilder answer(ProblemDocument problem) {
        return Response.status(problem.status())
                .type(ProblemDocument.MEDIA_TYPE)
                .header(HttpHeaders.RETRY_AFTER, problem.status() == 503 ? RETRY_AFTER_SECONDS : null)
                .entity(problem);
    }

    private static String title(int status) {
        return HttpResponseStatus.valueOf(status).reasonPhrase();
    }

    private static String code(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
