package dev.sluice.server.access;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tokens of all nodes, in one document of the store. It is read for each request, so a revocation holds at once. */
public final class Tokens {

    private static final DocumentKey KEY = Shelf.TOKENS.key("all");
    public static final String PREFIX = "sluice_";
    private static final int RANDOM_BYTES = 32;
    private static final int MOST_TOKENS = 1_000;
    private static final int MOST_ROUNDS = 100;

    /** A stored format. A secret is random, so a plain hash of it is as good as a slow one. */
    record Stored(Map<String, Token> bySha256) {}

    /** Who gets in without a token. */
    public enum Without {
        NOBODY,
        /** Until the first is made. */
        ANYONE,
        /** Those whom an identity provider vouches for, so no token need be an admin's. */
        SIGNED_IN
    }

    private record Known(long revision, Stored stored) {}

    private final EngineRepository store;
    private final Without without;
    private final SecureRandom random = new SecureRandom();
    private volatile Known known = new Known(Document.ABSENT, new Stored(Map.of()));

    public Tokens(EngineRepository store, Without without) {
        this.store = store;
        this.without = without;
        // So that an outage before the first request does not pass for a store without tokens.
        read();
    }

    /** Empty if the caller is to be turned away. */
    public Optional<Access> accessOf(@Nullable String secret) {
        return accessIn(read(), secret);
    }

    /** As of the last reading, for what must be answered while the store is away. */
    public Optional<Access> lastAccessOf(@Nullable String secret) {
        return accessIn(known, secret);
    }

    /** Whether, as of the last reading, callers need no token. */
    public boolean wasOpen() {
        return lastAccessOf(null).isPresent();
    }

    /** Those that are no wider than the caller. */
    public List<Token> list(Reach callers) {
        return read().stored().bySha256().values().stream()
                .filter(token -> callers.includes(new Reach(token.flows())))
                .sorted(Comparator.comparing(Token::name))
                .toList();
    }

    /** Gives its secret, which is kept nowhere. */
    public String create(CreateToken wanted, @Nullable String by, Reach callers) {
        Token token = wanted.checked(Instant.ofEpochMilli(store.currentTimeMillis()), by);
        String name = token.name();
        if (!callers.includes(new Reach(token.flows()))) {
            throw Rejections.forbidden(
                    "This caller is confined to " + callers + ", and can make no token that is wider");
        }
        if (token.groups() != null || token.flows() != null || token.roles().contains(Role.ASSIGNEE)) {
            store.findSchemaVersion()
                    .format()
                    .require(StoreFormat.V0_2, "A token with groups, flows or the role assignee");
        }
        byte[] bytes = new byte[RANDOM_BYTES];
        random.nextBytes(bytes);
        String secret = PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
        change("The first token must have the role admin in all flows, or nobody could make another", tokens -> {
            if (tokens.values().stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
                throw refusal("There is already a token named " + Json.quote(name));
            } else if (tokens.size() >= MOST_TOKENS) {
                throw new SluiceException(Code.TOO_LARGE, "There can be " + MOST_TOKENS + " tokens at most");
            }
            tokens.put(sha256(secret), token);
        });
        return secret;
    }

    public void revoke(String name, Reach callers) {
        change("That is the last token with the role admin: make another first", tokens -> {
            if (!tokens.values()
                    .removeIf(token -> token.name().equals(name) && callers.includes(new Reach(token.flows())))) {
                throw new SluiceException(Code.NOT_FOUND, "There is no token named " + Json.quote(name));
            }
        });
    }

    private void change(String ifNoAdminIsLeft, Consumer<Map<String, Token>> change) {
        for (int round = 0; round < MOST_ROUNDS; round++) {
            Known before = read();
            Map<String, Token> tokens = new HashMap<>(before.stored().bySha256());
            change.accept(tokens);
            if (without != Without.SIGNED_IN
                    && tokens.values().stream()
                            .noneMatch(token -> token.roles().contains(Role.ADMIN) && token.flows() == null)) {
                throw refusal(ifNoAdminIsLeft);
            }
            CommitResult result = store.commitWork(UnitOfWork.builder("", store.currentTimeMillis())
                    .putNext(KEY, before.revision(), null, Json.write(new Stored(tokens)))
                    .build());
            if (result instanceof CommitResult.Failed failed) {
                throw failed.cause();
            } else if (result instanceof CommitResult.Committed) {
                read();
                return;
            }
        }
        throw new SluiceException(Code.UNAVAILABLE, "Others keep changing the tokens");
    }

    private Known read() {
        Known last = known;
        Known found = store.findDocument(KEY)
                .map(document -> document.revision() == last.revision()
                        ? last
                        : new Known(document.revision(), Json.read(document.body(), Stored.class)))
                .orElse(last);
        if (found.revision() > known.revision()) {
            known = found;
        }
        return found;
    }

    private Optional<Access> accessIn(Known tokens, @Nullable String secret) {
        if (tokens.revision() == Document.ABSENT) {
            return without == Without.ANYONE ? Optional.of(Access.OPEN) : Optional.empty();
        }
        return Optional.ofNullable(secret)
                .map(given -> tokens.stored().bySha256().get(sha256(given)))
                .map(Token::access);
    }

    private static String sha256(String secret) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    private static SluiceException refusal(String message) {
        return new SluiceException(Code.BAD_REQUEST, message);
    }
}
