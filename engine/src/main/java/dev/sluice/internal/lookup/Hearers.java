package dev.sluice.internal.lookup;

import dev.sluice.Grant;
import dev.sluice.internal.state.EventRoute;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Sender;
import dev.sluice.internal.store.query.QueryRepository;
import java.util.List;
import java.util.function.Predicate;

/** Finds the flows that an event is offered to. */
public final class Hearers {
    private Hearers() {}

    /** A confined sender that reaches a flow has been given it by an admin, so only the others need a grant. */
    public static List<String> of(QueryRepository store, String eventType, Sender sender) {
        List<EventRoute> routes = Scans.all(store, Names.routes(eventType))
                .map(EventRoute::of)
                .filter(route -> sender.reach().covers(route.flow()))
                .toList();
        Predicate<EventRoute> needsGrant = route -> route.isConfined()
                && !sender.reach().isConfined()
                && !(sender.kind() == Grant.Kind.FLOW && sender.name().equals(route.flow()));
        GrantList grants = routes.stream().anyMatch(needsGrant)
                ? GrantList.of(store.findDocument(GrantList.KEY))
                : GrantList.EMPTY;
        return routes.stream()
                .filter(route -> !needsGrant.test(route) || grants.letsHear(route.flow(), sender))
                .map(EventRoute::flow)
                .toList();
    }
}
