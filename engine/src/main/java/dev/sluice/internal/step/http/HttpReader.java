package dev.sluice.internal.step.http;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.expression.UrlParts;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the request of an {@code http} step. */
final class HttpReader {
    private static final List<String> METHODS = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]++");
    private static final Set<String> CLIENT_HEADERS =
            Set.of("connection", "content-length", "expect", "host", "transfer-encoding", "upgrade");

    private final Fields fields;
    private final Place step;

    HttpReader(Fields fields, Place step) {
        this.fields = fields;
        this.step = step;
    }

    Value method() {
        Place place = step.at("method");
        if (Values.isExpression(place.node())) {
            return fields.required(place);
        }
        String method = place.textOr(step.has("body") ? "POST" : "GET").toUpperCase(Locale.ROOT);
        if (!METHODS.contains(method)) {
            place.refuse(
                    "Expected one of " + String.join(", ", METHODS) + ", but found " + Wording.describe(place.text()),
                    method,
                    METHODS);
        }
        return Values.of(TextNode.valueOf(method));
    }

    Value url(Place place) {
        String url = place.text();
        if (url != null && !Values.isExpression(place.node())) {
            try {
                URI uri = new URI(url);
                if (uri.getHost() == null
                        || !("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))) {
                    place.refuse(Wording.quote(url) + " is not a URL that begins with http:// or https:// and a host");
                }
            } catch (URISyntaxException e) {
                place.refuse(Wording.quote(url) + " is not a URL: " + e.getReason()
                        + "; put values in \"path\" or \"query\", or write an expression");
            }
        }
        return fields.required(place);
    }

    @Nullable
    Value path() {
        Place place = step.at("path");
        return place.node().isArray()
                ? fields.checked(place, true, UrlParts::path)
                : fields.notText(place, "a list of segments");
    }

    @Nullable
    Value parameters(Place place) {
        return place.node().isObject()
                ? fields.checked(place, true, UrlParts::query)
                : fields.notText(place, "a map of parameters");
    }

    @Nullable
    List<String> answerHeaders() {
        List<Place> names = step.at("answerHeaders").items();
        names.stream()
                .filter(name -> name.text() != null
                        && !HEADER_NAME.matcher(name.textOr("")).matches())
                .forEach(name -> name.refuse(Wording.quote(name.textOr("")) + " cannot be the name of a header"));
        return step.has("answerHeaders")
                ? names.stream()
                        .map(name -> name.textOr("").toLowerCase(Locale.ROOT))
                        .distinct()
                        .toList()
                : null;
    }

    HttpStep.@Nullable OAuth oauth() {
        Place oauth = step.at("oauth");
        if (!oauth.exists()) {
            return null;
        }
        step.at("headers").fields().stream()
                .filter(header -> header.name().equalsIgnoreCase("Authorization"))
                .forEach(header -> header.refuse("The header " + header.name() + " is set by \"oauth\""));
        return new HttpStep.OAuth(
                url(oauth.at("tokenUrl")),
                fields.required(oauth.at("clientId")),
                fields.requiredName(oauth.at("clientSecret").at("secret")),
                fields.value(oauth.at("scope")),
                parameters(oauth.at("parameters")),
                oauth.at("credentialsIn").textOr("").equals("body"));
    }

    Map<String, Value> headers() {
        Map<String, Value> headers = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (Place header : step.at("headers").fields()) {
            String name = header.name().toLowerCase(Locale.ROOT);
            if (!HEADER_NAME.matcher(header.name()).matches()) {
                header.refuse(Wording.quote(header.name()) + " cannot be the name of a header");
            } else if (CLIENT_HEADERS.contains(name)) {
                header.refuse("The header " + header.name() + " is set by the engine");
            } else if (!seen.add(name)) {
                header.refuse("The header " + Wording.quote(header.name()) + " is repeated in another letter case");
            }
            if (!Values.isExpression(header.node())
                    && header.textOr("").chars().anyMatch(c -> c != '\t' && Character.isISOControl(c))) {
                header.refuse("A header cannot contain a line break or another control character");
            }
            if (!header.node().isObject()) {
                headers.put(header.name(), fields.required(header));
            }
        }
        return Collections.unmodifiableMap(headers);
    }

    Map<String, String> secretHeaders() {
        Map<String, String> secrets = new LinkedHashMap<>();
        step.at("headers").fields().stream()
                .filter(header -> header.node().isObject())
                .forEach(header -> secrets.put(header.name(), fields.requiredName(header.at("secret"))));
        return Collections.unmodifiableMap(secrets);
    }
}
