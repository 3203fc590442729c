package dev.sluice.server.http;

import dev.sluice.Sluice;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.flow.Reach;
import dev.sluice.server.access.Access;
import dev.sluice.server.access.Role;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.RequestScoped;
import jakarta.ws.rs.NotAuthorizedException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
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

    /** It has the rights that the caller has in the route's roles. */
    public Sluice sluice() {
        return sluiceAs(Authorisation.rolesOf(exchange));
    }

    /** For a request whose body decides which role it needs. */
    public Sluice sluiceAs(Role... roles) {
        Access access = Authorisation.require(exchange, roles);
        Rights rights = access.name() == null ? Rights.trusted(author()) : access.rightsAs(roles);
        return AnswerRoom.within(exchange, Internals.of(node.sluice()).actingWith(rights));
    }

    /** For what the engine does not keep. */
    public Reach reach() {
        Role[] roles = Authorisation.rolesOf(exchange);
        return Authorisation.require(exchange, roles).reachAs(roles);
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

    /** As it is now, which after a long wait may be no more. */
    public Access access() {
        return Authentication.recheckOf(exchange)
                .get()
                .orElseThrow(() -> new NotAuthorizedException(Authentication.NEEDS_TOKEN, "Bearer"));
    }

    /** For a stream or a long poll: whether the caller has hung up, or its token has been revoked since. */
    public BooleanSupplier hasLeft() {
        Supplier<Optional<Access>> recheck = Authentication.recheckOf(exchange);
        BooleanSupplier isClosed = exchange.response()::closed;
        AtomicLong checkedAt = new AtomicLong(System.nanoTime());
        return () -> {
            if (System.nanoTime() - checkedAt.get() > RECHECK_NANOS) {
                if (recheck.get().isEmpty()) {
                    return true;
                }
                checkedAt.set(System.nanoTime());
            }
            return isClosed.getAsBoolean();
        };
    }
}
