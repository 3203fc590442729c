package org.example;

import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import java.nio.file.Path;

/** Each run begins one more invoice, and lists all that earlier runs have left waiting. */
public final class Reminders {

    private Reminders() {}

    public static void main(String[] arguments) {
        try (Sluice sluice = Sluice.builder()
                .store("sqlite:data/sluice.db")
                .flows(Path.of("flows"))
                .handler("send-reminder", task -> {
                    System.out.println("Please pay " + task.businessKey());
                    return null;
                })
                .start()) {
            long number = sluice.instances().query().count() + 1;
            sluice.instances().start(NewInstance.of("invoice").businessKey("invoice-" + number));
            for (Instance invoice :
                    sluice.instances().query().atStep("await-payment").list()) {
                System.out.println(invoice.businessKey() + " has waited since " + invoice.startedAt());
            }
        }
    }
}
