package dev.sluice.server.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.decision.Bounds;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The company's identity provider, and what its claims mean here.
 *
 * @param client for people, who sign in with a browser
 * @param audience for programs, whose access tokens must name it
 * @param publicUrl where browsers find this server, without a last slash
 */
public record OidcSettings(
        String issuer,
        @Nullable Client client,
        @Nullable String audience,
        @Nullable String publicUrl,
        List<String> scopes,
        String nameClaim,
        String groupsClaim,
        List<Rule> rules) {
    private static final int MOST_GROUPS = 1_000;

    /** This server, as it is registered at the provider. */
    public record Client(String id, String secret) {
        @Override
        public String toString() {
            return id;
        }
    }

    /** Gives a permit to whoever has one of the values in the claim or, with {@code *}, to all. */
    public record Rule(String claim, List<String> values, Access.Permit permit) {
        boolean holdsFor(JsonNode claims) {
            return values.contains("*") || textsOf(claims, claim).anyMatch(values::contains);
        }
    }

    public boolean signsPeopleIn() {
        return client != null;
    }

    /** Empty if the claims name nobody. */
    public Optional<Access> accessOf(JsonNode claims) {
        return Stream.of(nameClaim, "sub")
                .flatMap(claim -> textsOf(claims, claim))
                .findFirst()
                .map(name -> new Access(
                        name,
                        textsOf(claims, groupsClaim)
                                .distinct()
                                .limit(MOST_GROUPS)
                                .toList(),
                        rules.stream()
                                .filter(rule -> rule.holdsFor(claims))
                                .map(Rule::permit)
                                .toList()));
    }

    /** A name with dots is a claim's own, such as a URL, or else a path. The claim {@code scope} lists words. */
    private static Stream<String> textsOf(JsonNode claims, String name) {
        JsonNode claim = claims.has(name) ? claims.path(name) : claims.at("/" + name.replace('.', '/'));
        Stream<String> texts = (claim.isArray() ? claim.valueStream() : Stream.of(claim))
                .filter(value -> value.isValueNode() && !value.isNull())
                .map(JsonNode::asText);
        return (name.matches("scope|scp") ? texts.flatMap(words -> Stream.of(words.split(" "))) : texts)
                .filter(text -> !text.isEmpty() && Bounds.isStorable(text));
    }
}
