package dev.sluice.server.http;

import dev.sluice.Sluice;
import dev.sluice.server.access.Access;
import dev.sluice.server.access.Role;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.RequestScoped;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.NotAuthorizedException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The engine as the sender of the current request uses it. */
@RequestScoped
public class Caller {

    public static final String AUTHOR_HEADER = "Sluice-Author";

    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Node node;
    private final RoutingContext exchange;

    Caller(Node node, RoutingContext exchange) {
        this.node = node;
        this.exchange = exchange;
    }

    public Sluice sluice() {
        String author = author();
        return AnswerRoom.within(
                exchange, author == null ? node.sluice() : node.sluice().actingAs(author));
    }

    /** The token's name. Only where no token is needed can a caller say who it is. */
    public @Nullable String author() {
        Access access = Authentication.accessOf(exchange);
        if (access != null && access.name() != null) {
            return access.name();
        }
        String given = HeaderText.decode(AUTHOR_HEADER, exchange.request().getHeader(AUTHOR_HEADER));
        return given == null || given.isBlank() ? null : given;
    }

    /** For the routes that are open to all, and so have not had it checked. */
    public Access access() {
        return node.tokens()
                .accessOf(Credentials.tokenOf(exchange.request()))
                .orElseThrow(() -> new NotAuthorizedException(Authentication.NEEDS_TOKEN, "Bearer"));
    }

    /** For a request that needs more than its route does. {@code what} begins a sentence. */
    public void require(Role role, String what) {
        if (!access().hasAnyOf(role)) {
            throw new ForbiddenException(
                    what + " needs a token with the role " + role.name().toLowerCase(Locale.ROOT));
        }
    }

    /** For a stream or a long poll: whether the caller has hung up, or its token has been revoked since. */
    public BooleanSupplier hasLeft() {
        String token = Credentials.tokenOf(exchange.request());
        BooleanSupplier isClosed = exchange.response()::closed;
        AtomicLong checkedAt = new AtomicLong(System.nanoTime());
        return () -> {
            if (System.nanoTime() - checkedAt.get() > RECHECK_NANOS) {
                if (node.tokens().accessOf(token).isEmpty()) {
                    return true;
                }
                checkedAt.set(System.nanoTime());
            }
            return isClosed.getAsBoolean();
        };
    }
}
