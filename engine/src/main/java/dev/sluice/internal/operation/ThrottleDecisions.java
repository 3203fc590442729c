package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.state.throttle.Rate;
import dev.sluice.internal.state.throttle.StartLog;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What changes a throttle, apart from a claim. Each gives whether it changed anything. */
public final class ThrottleDecisions {
    /**
     * An attempt that was expected to begin by a time, and began later or, if {@code began} is null, never.
     *
     * @param claimedUnder the throttle's setting at its claim
     */
    public record Correction(long expectedBy, @Nullable Long began, ThrottleState.@Nullable Setting claimedUnder) {}

    private ThrottleDecisions() {}

    public static Decision<Boolean> set(Facts facts, String name, ThrottleState.Limit limit) {
        ThrottleState state = read(facts, name);
        return set(facts, state, limit, state.configured());
    }

    /** Sets it only if the settings have changed, so that what an operator has set meanwhile outlasts a restart. */
    public static Decision<Boolean> configure(Facts facts, String name, ThrottleState.Limit limit) {
        ThrottleState state = read(facts, name);
        return limit.equals(state.configured()) ? new Decision.Answer<>(false) : set(facts, state, limit, limit);
    }

    public static Decision<Boolean> unset(Facts facts, String name) {
        ThrottleState state = read(facts, name);
        return state.setting() == null
                ? new Decision.Answer<>(false)
                : store(facts, state.withSetting(null, state.configured()));
    }

    public static Decision<Boolean> correct(Facts facts, String name, List<Correction> corrections) {
        ThrottleState state = read(facts, name);
        Rate rate = state.rate();
        if (rate == null) {
            return new Decision.Answer<>(false);
        }
        StartLog starts = state.starts();
        for (Correction correction : corrections) {
            // To take back an entry that has left the log, or that another setting never kept, would take another's.
            if (Objects.equals(correction.claimedUnder, state.setting())
                    && correction.expectedBy + rate.periodMillis() > facts.now()) {
                starts = starts.minusOne(correction.expectedBy);
            }
            starts = correction.began == null ? starts : starts.plus(correction.began, 1);
        }
        return store(facts, state.withStarts(starts, facts.now()));
    }

    public static Decision<Boolean> giveBack(Facts facts, List<DocumentKey> permits) {
        UnitOfWork.Builder unit = UnitOfWork.builder(ThrottleState.NO_FLOW, facts.now());
        permits.forEach(unit::delete);
        return new Decision.Commit<>(unit.build(), true);
    }

    private static Decision<Boolean> set(
            Facts facts, ThrottleState state, ThrottleState.Limit limit, ThrottleState.@Nullable Limit configured) {
        facts.requireFormat(StoreFormat.V0_2, "Setting a throttle");
        return store(
                facts, state.withSetting(new ThrottleState.Setting(limit, facts.now(), facts.author()), configured));
    }

    private static ThrottleState read(Facts facts, String name) {
        return ThrottleState.of(name, facts.get(new Read.One(ThrottleState.keyOf(name))));
    }

    private static Decision<Boolean> store(Facts facts, ThrottleState state) {
        return new Decision.Commit<>(
                state.putInto(UnitOfWork.builder(ThrottleState.NO_FLOW, facts.now()))
                        .build(),
                true);
    }
}
