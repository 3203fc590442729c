package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sluice.Event;
import dev.sluice.testkit.Stub;
import dev.sluice.testkit.TestEngine;
import dev.sluice.testkit.TestedInstance;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InvoiceTest {

    @RegisterExtension
    final TestEngine engine = TestEngine.of(Path.of("flows"));

    @Test
    void anUnpaidInvoiceGetsThreeRemindersAndFails() {
        Stub reminders = engine.stub("send-reminder");
        TestedInstance invoice = engine.start("invoice", Map.of());
        engine.advance("5d");
        invoice.assertFailed("unpaid");
        assertEquals(3, reminders.calls().size());
    }

    @Test
    void aPromptPaymentNeedsNoReminder() {
        TestedInstance invoice = engine.start("invoice", Map.of());
        engine.advance("1d");
        invoice.send(Event.of("invoice.paid")).assertCompleted().assertNotPassed("remind");
    }
}
