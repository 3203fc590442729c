package dev.sluice.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlotsTest {

    private final Slots slots = new Slots(8, () -> {});
    private final Slots.Turn first = slots.takeAhead("flow", null);

    @Test
    void aSlotThatIsHandedOnCountsOnceAndIsBusyUntilBothHaveEnded() {
        Slots.Turn second = slots.takeAhead("flow", first);
        assertThat(slots.free()).isEqualTo(7);
        second.end();
        assertThat(slots.isIdle()).isFalse();
        first.end();
        assertThat(slots.free()).isEqualTo(8);
        assertThat(slots.isIdle()).isTrue();
    }

    @Test
    void aSlotGoesBackToItsHolderIfTheCommitFails() {
        slots.takeAhead("flow", first).cancel(first);
        assertThat(slots.free()).isEqualTo(7);
        slots.takeAhead("flow", first).cancel(first);
        first.end();
        assertThat(slots.free()).isEqualTo(8);
        assertThat(slots.isIdle()).isTrue();
    }
}
