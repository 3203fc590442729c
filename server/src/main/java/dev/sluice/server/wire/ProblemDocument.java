package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.DraftConflictException;
import dev.sluice.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failure, as in RFC 9457. Clients tell failures apart by {@code code}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ProblemDocument(
        String title,
        int status,
        String code,
        String detail,
        @Nullable List<Problem> problems,
        @Nullable List<DraftConflictException.Conflict> conflicts) {
    public static final String MEDIA_TYPE = "application/problem+json";
}
