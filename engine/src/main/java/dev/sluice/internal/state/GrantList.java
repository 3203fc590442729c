package dev.sluice.internal.state;

import dev.sluice.Grant;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** All grants, as one document holds them. */
public record GrantList(List<Grant> grants) {
    public static final DocumentKey KEY = Shelf.TOKENS.key("grants");
    public static final GrantList EMPTY = new GrantList(List.of());

    /** What the {@code http} steps of one version may use. */
    public record Allowance(GrantList grants, String flow, boolean isConfined) {
        public static final Allowance NONE = new Allowance(new GrantList(List.of()), "", true);

        /** A confined editor could send a secret anywhere, so none is theirs by default. */
        public boolean hasSecret(String name) {
            return grants.holders(Grant.Kind.SECRET, name)
                    .orElse(isConfined ? Reach.NONE : Reach.ALL)
                    .covers(flow);
        }

        public boolean hasHost(String host, String withPort) {
            return grants.allows(flow, Grant.Kind.HOST, host, withPort);
        }
    }

    public static GrantList of(Optional<Document> stored) {
        return stored.map(document -> Json.read(document.body(), GrantList.class))
                .orElse(EMPTY);
    }

    /** The flows that it has been given to under any of its names, if it has been given to any. */
    public Optional<Reach> holders(Grant.Kind kind, String... names) {
        return grants.stream()
                .filter(grant ->
                        grant.kind() == kind && Stream.of(names).anyMatch(name -> Reach.matches(grant.name(), name)))
                .map(grant -> new Reach(grant.flows()))
                .reduce(Reach::and);
    }

    /** What has no grant is for all. */
    public boolean allows(String flow, Grant.Kind kind, String... names) {
        return holders(kind, names).orElse(Reach.ALL).covers(flow);
    }

    public Allowance allowanceOf(FlowDefinition flow) {
        return new Allowance(this, flow.key(), flow.reach().isConfined());
    }

    public boolean letsHear(String flow, Sender sender) {
        return holders(sender.kind(), sender.name()).orElse(Reach.NONE).covers(flow);
    }

    public boolean letsHearAny(String flow) {
        return grants.stream()
                .filter(grant -> Set.of(Grant.Kind.SENDER, Grant.Kind.SOURCE, Grant.Kind.FLOW)
                        .contains(grant.kind()))
                .anyMatch(grant -> new Reach(grant.flows()).covers(flow));
    }
}
