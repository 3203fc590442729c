package dev.sluice.server.observe;

import dev.sluice.cloudevents.internal.TraceHeaders;
import io.vertx.core.http.HttpServerRequest;
import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.util.concurrent.Callable;

/** Does what {@link ContinuesTrace} says. */
@ContinuesTrace
@Interceptor
@Priority(Interceptor.Priority.APPLICATION)
class CallerTrace {
    private final HttpServerRequest request;

    CallerTrace(HttpServerRequest request) {
        this.request = request;
    }

    @AroundInvoke
    Object within(InvocationContext route) throws Exception {
        Callable<Object> call = route::proceed;
        return TraceHeaders.contextOf(name -> String.join(",", request.headers().getAll(name)))
                .wrap(call)
                .call();
    }
}
