package dev.sluice.acceptance.simulation;

import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Within;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The number by which history and idempotency keys name a visit. The engine's {@link Route} serves only to spell it. Where
 * the published flow leaves the spelling open there are several, until one is met.
 */
final class Trail {
    /** A visit numbers its subscriptions and its side paths together. */
    private static final int MOST_NEW_SUBSCRIPTIONS = 12;

    private long[] spellings;

    private Trail(LongStream spellings) {
        this.spellings = spellings.toArray();
    }

    static Trail start() {
        return new Trail(LongStream.of(Route.START.trail()));
    }

    static Trail anyOf(Stream<Trail> trails) {
        return new Trail(trails.flatMapToLong(trail -> LongStream.of(trail.spellings)));
    }

    /** That of the next path which a catch of the token starts. */
    static Trail besides(Token token) {
        return anyOf(IntStream.rangeClosed(token.serial, token.serial + token.sidePaths++ + MOST_NEW_SUBSCRIPTIONS)
                .mapToObj(token.trail::sidePath));
    }

    Trail onTo(String step) {
        return turn(route -> route.onTo(step));
    }

    Trail branch(int number) {
        return turn(route -> route.intoBranch("", number));
    }

    Trail sidePath(int number) {
        return turn(route -> route.intoSidePath(number));
    }

    Trail into(int number) {
        return turn(route -> route.into(Within.holder("", "", null), number));
    }

    long number() {
        return spellings[0];
    }

    String key(String instance) {
        return Route.of(number()).idempotencyKey(instance);
    }

    /** If it can be, it is so from now on. */
    boolean is(long path) {
        return settle(spelling -> spelling == path);
    }

    boolean hasKey(String instance, String key) {
        return settle(spelling -> Route.of(spelling).idempotencyKey(instance).equals(key));
    }

    private boolean settle(LongPredicate fits) {
        for (long spelling : spellings) {
            if (fits.test(spelling)) {
                spellings = spellings.length == 1 ? spellings : new long[] {spelling};
                return true;
            }
        }
        return false;
    }

    private Trail turn(UnaryOperator<Route> turn) {
        return new Trail(LongStream.of(spellings)
                .map(spelling -> turn.apply(Route.of(spelling)).trail()));
    }
}
