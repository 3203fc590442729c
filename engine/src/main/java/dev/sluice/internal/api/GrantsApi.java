package dev.sluice.internal.api;

import dev.sluice.Grant;
import dev.sluice.Grants;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@link Grants} on a node. */
final class GrantsApi implements Grants {
    /** They are read for each request of an {@code http} step. */
    private static final int MOST_CHARS = 256 << 10;

    private final Caller caller;

    GrantsApi(Caller caller) {
        this.caller = caller;
    }

    @Override
    public List<Grant> list() {
        return GrantList.of(caller.store().findDocument(GrantList.KEY)).grants().stream()
                .filter(grant -> caller.rights().reach().includes(new Reach(grant.flows())))
                .toList();
    }

    @Override
    public Grant set(Grant wanted) {
        Grant grant = new Grant(
                wanted.kind(),
                nameOf(wanted.kind(), wanted.name()),
                Objects.requireNonNull(Reach.checked(wanted.flows()).patterns()));
        replace(grant.kind(), grant.name(), grant);
        return grant;
    }

    @Override
    public void delete(Grant.Kind kind, String name) {
        replace(kind, nameOf(kind, name), null);
    }

    private String nameOf(Grant.Kind kind, String name) {
        caller.rights().requireUnconfined("A grant");
        return caller.bounds().name("grant's name", kind == Grant.Kind.HOST ? name.toLowerCase(Locale.ROOT) : name);
    }

    private void replace(Grant.Kind kind, String name, @Nullable Grant replacement) {
        caller.decide(facts -> {
            facts.requireFormat(StoreFormat.V0_2, "A grant");
            Optional<Document> stored = facts.get(new Read.One(GrantList.KEY));
            List<Grant> grants = new ArrayList<>(GrantList.of(stored).grants());
            if (!grants.removeIf(grant -> grant.kind() == kind && grant.name().equals(name)) && replacement == null) {
                throw Rejections.notFound("There is no grant of the "
                        + kind.name().toLowerCase(Locale.ROOT) + " " + Rejections.quote(name));
            }
            Optional.ofNullable(replacement).ifPresent(grants::add);
            grants.sort(Comparator.comparing(Grant::kind).thenComparing(Grant::name));
            String body = Json.write(new GrantList(grants));
            if (body.length() > MOST_CHARS) {
                throw new SluiceException(
                        SluiceException.Code.TOO_LARGE,
                        "All grants together may have " + MOST_CHARS + " characters; use patterns");
            }
            UnitOfWork.Builder unit = UnitOfWork.builder("", facts.now());
            return new Decision.Commit<>(
                    unit.putNext(GrantList.KEY, stored.map(Document::revision).orElse(Document.ABSENT), null, body)
                            .build(),
                    true);
        });
    }
}
