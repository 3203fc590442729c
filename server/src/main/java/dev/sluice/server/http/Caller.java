package dev.sluice.server.http;

import dev.sluice.Sluice;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.context.RequestScoped;

/** The engine as the sender of the current request uses it. */
@RequestScoped
public class Caller {
    public static final String AUTHOR_HEADER = "Sluice-Author";

    private final Node node;
    private final HttpServerRequest request;

    Caller(Node node, HttpServerRequest request) {
        this.node = node;
        this.request = request;
    }

    public Sluice sluice() {
        String author = HeaderText.decode(AUTHOR_HEADER, request.getHeader(AUTHOR_HEADER));
        return author == null || author.isBlank()
                ? node.sluice()
                : node.sluice().actingAs(author);
    }
}
