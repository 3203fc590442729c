package dev.sluice.server.openapi;

import dev.sluice.FlowFile;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.openapi.Schemas.Use;
import dev.sluice.server.routes.ConnectorRoutes;
import dev.sluice.server.routes.DraftRoutes;
import dev.sluice.server.routes.EventRoutes;
import dev.sluice.server.routes.ExchangeRoutes;
import dev.sluice.server.routes.FailedRequestRoutes;
import dev.sluice.server.routes.FlowRoutes;
import dev.sluice.server.routes.GrantRoutes;
import dev.sluice.server.routes.ImportRoutes;
import dev.sluice.server.routes.IncidentCauseRoutes;
import dev.sluice.server.routes.IncidentRoutes;
import dev.sluice.server.routes.InstanceRoutes;
import dev.sluice.server.routes.RehearsalRoutes;
import dev.sluice.server.routes.RepairRoutes;
import dev.sluice.server.routes.SessionRoutes;
import dev.sluice.server.routes.TaskRoutes;
import dev.sluice.server.routes.ThrottleRoutes;
import dev.sluice.server.routes.TokenRoutes;
import dev.sluice.server.routes.UpgradeRoutes;
import dev.sluice.server.wire.ProblemDocument;
import dev.sluice.server.wire.RequestJson;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Content;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.parameters.Parameter.In;
import org.eclipse.microprofile.openapi.models.parameters.RequestBody;
import org.eclipse.microprofile.openapi.models.responses.APIResponses;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;

/** Gives each operation that the scanner found the parameters, body and answers of its method. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public final class ExactTypes implements OASFilter {
    private static final Map<String, Method> ROUTES = Stream.of(
                    FlowRoutes.class,
                    DraftRoutes.class,
                    InstanceRoutes.class,
                    RepairRoutes.class,
                    EventRoutes.class,
                    TaskRoutes.class,
                    ThrottleRoutes.class,
                    RehearsalRoutes.class,
                    ExchangeRoutes.class,
                    IncidentRoutes.class,
                    IncidentCauseRoutes.class,
                    ImportRoutes.class,
                    SessionRoutes.class,
                    FailedRequestRoutes.class,
                    TokenRoutes.class,
                    GrantRoutes.class,
                    UpgradeRoutes.class,
                    ConnectorRoutes.class)
            .flatMap(
                    routes -> Arrays.stream(routes.getMethods()).filter(method -> method.getDeclaringClass() == routes))
            .collect(Collectors.toMap(Method::getName, method -> method));

    private final Schemas schemas = new Schemas();

    @Override
    public Operation filterOperation(Operation operation) {
        Method route = Objects.requireNonNull(ROUTES.get(operation.getOperationId()), operation.getOperationId());
        operation.parameters(null).requestBody(null);
        for (Parameter parameter : route.getParameters()) {
            if (parameter.isAnnotationPresent(RestPath.class) || parameter.isAnnotationPresent(RestQuery.class)) {
                addParameter(operation, parameter);
            } else if (!parameter.isAnnotationPresent(Context.class)) {
                operation.setRequestBody(body(parameter.getType()));
            }
        }
        Allows allows = route.getAnnotation(Allows.class);
        for (var role : allows == null ? List.<Role>of() : List.of(allows.value())) {
            operation.addSecurityRequirement(OASFactory.createSecurityRequirement()
                    .addScheme("token", role.name().toLowerCase(Locale.ROOT)));
        }
        return operation.responses(answers(route));
    }

    @Override
    public void filterOpenAPI(OpenAPI document) {
        document.setComponents(OASFactory.createComponents()
                .schemas(schemas.named())
                .addSecurityScheme(
                        "token",
                        OASFactory.createSecurityScheme()
                                .type(SecurityScheme.Type.HTTP)
                                .scheme("bearer")));
    }

    private void addParameter(Operation operation, Parameter parameter) {
        boolean inPath = parameter.isAnnotationPresent(RestPath.class);
        DefaultValue byDefault = parameter.getAnnotation(DefaultValue.class);
        operation.addParameter(OASFactory.createParameter()
                .name(parameter.getName())
                .in(inPath ? In.PATH : In.QUERY)
                .required(inPath)
                .description(byDefault == null ? null : "By default " + byDefault.value())
                .schema(schemas.of(parameter.getType(), Use.REQUEST)));
    }

    private RequestBody body(Class<?> type) {
        RequestBody body = OASFactory.createRequestBody();
        if (type == FlowFile.class) {
            return body.required(true)
                    .content(content(
                                    MediaType.APPLICATION_JSON,
                                    Schemas.typed(Schema.SchemaType.OBJECT)
                                            .additionalPropertiesSchema(schemas.of(Object.class, Use.REQUEST)))
                            .addMediaType(
                                    "application/yaml",
                                    OASFactory.createMediaType().schema(Schemas.typed(Schema.SchemaType.STRING))));
        }
        boolean required = !type.isRecord()
                || Arrays.stream(type.getRecordComponents())
                        .anyMatch(field -> !RequestJson.isNullable(field.getAnnotatedType()));
        return body.required(required).content(content(MediaType.APPLICATION_JSON, schemas.of(type, Use.REQUEST)));
    }

    private APIResponses answers(Method route) {
        APIResponse[] declared = route.getAnnotationsByType(APIResponse.class);
        Map<String, String> descriptions = new TreeMap<>(declared.length == 0 ? Map.of("200", "OK") : Map.of());
        Arrays.stream(declared).forEach(answer -> descriptions.put(answer.responseCode(), answer.description()));

        Content success = route.getReturnType() == StreamingOutput.class
                ? content(MediaType.SERVER_SENT_EVENTS, Schemas.typed(Schema.SchemaType.STRING))
                : content(MediaType.APPLICATION_JSON, schemas.of(route.getAnnotatedReturnType(), Use.ANSWER));
        APIResponses answers = OASFactory.createAPIResponses();
        descriptions.forEach((status, description) -> answers.addAPIResponse(
                status, OASFactory.createAPIResponse().description(description).content(success)));
        return answers.addAPIResponse(
                APIResponses.DEFAULT,
                OASFactory.createAPIResponse()
                        .description("A failure, told apart by its code")
                        .content(content(ProblemDocument.MEDIA_TYPE, schemas.of(ProblemDocument.class, Use.ANSWER))));
    }

    private static Content content(String mediaType, Schema schema) {
        return OASFactory.createContent()
                .addMediaType(mediaType, OASFactory.createMediaType().schema(schema));
    }
}
