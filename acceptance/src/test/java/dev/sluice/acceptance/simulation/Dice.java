package dev.sluice.acceptance.simulation;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** The only source of chance in a simulation. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    long nextSeed() {
        return random.nextLong();
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    /** Both ends included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    <T> Optional<T> pickIfAny(List<T> items) {
        return items.isEmpty() ? Optional.empty() : Optional.of(pick(items));
    }

    @SafeVarargs
    final <T> T oneOf(T... items) {
        return items[random.nextInt(items.length)];
    }
}
