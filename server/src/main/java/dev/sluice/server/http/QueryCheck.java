package dev.sluice.server.http;

import dev.sluice.SluiceException;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Refuses parameters that a route does not have: a misspelt {@code dryRun} must not publish. */
public final class QueryCheck {
    private static final Set<String> WITH_DEFAULTS = Set.of("inFlight", "dryRun");

    private final Map<Method, List<String>> namesByRoute = new ConcurrentHashMap<>();

    @ServerRequestFilter
    public void check(ContainerRequestContext request, ResourceInfo route) {
        request.getUriInfo().getQueryParameters().forEach((name, values) -> {
            List<String> known = namesByRoute.computeIfAbsent(route.getResourceMethod(), QueryCheck::names);
            if (!known.contains(name)) {
                throw refusal("Unknown parameter '" + name + "'. "
                        + (known.isEmpty()
                                ? "This route has none"
                                : "The parameters are: " + String.join(", ", known)));
            }
            if (values.size() > 1) {
                throw refusal("The parameter '" + name + "' is given more than once");
            }
            // JAX-RS takes an empty one for none, which would widen a change or drop its precondition.
            if (values.contains("")
                    && !WITH_DEFAULTS.contains(name)
                    && !request.getMethod().equals(HttpMethod.GET)) {
                throw refusal("The parameter '" + name + "' is empty. Give it a value, or leave it out");
            }
        });
    }

    private static List<String> names(Method route) {
        return Arrays.stream(route.getParameters())
                .filter(parameter -> parameter.isAnnotationPresent(RestQuery.class))
                .map(Parameter::getName)
                .toList();
    }

    private static SluiceException refusal(String message) {
        return new SluiceException(SluiceException.Code.BAD_REQUEST, message);
    }
}
