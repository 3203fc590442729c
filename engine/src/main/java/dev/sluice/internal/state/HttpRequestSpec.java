package dev.sluice.internal.state;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of an {@code http} step's visit. Of secrets it has only the names. */
public record HttpRequestSpec(
        String method,
        String url,
        Map<String, String> headers,
        Map<String, String> secretHeaders,
        @Nullable Object body,
        @Nullable List<String> answerHeaders,
        @Nullable ClientCredentials oauth) {

    /**
     * How to get an access token.
     *
     * @param clientSecret the name of a secret
     * @param parameters more fields of the form, encoded
     * @param inBody the id and secret go in the form, and not in a header
     */
    public record ClientCredentials(
            String tokenUrl,
            String clientId,
            String clientSecret,
            @Nullable String scope,
            String parameters,
            boolean inBody) {}
}
