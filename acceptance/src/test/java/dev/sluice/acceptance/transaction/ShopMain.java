package dev.sluice.acceptance.transaction;

import dev.sluice.Event;
import dev.sluice.InTransaction;
import dev.sluice.Sluice;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;

/** A shop to be killed. It places orders until so many are stored, rolls some back, and ends with its input. */
final class ShopMain {
    static final String FLOW = """
            key: order
            start: reserve
            steps:
              reserve: { type: task, handler: write, retry: { attempts: 100, delay: 10ms, multiplier: 1 }, next: paid }
              paid: { type: receive, event: paid, next: charge }
              charge: { type: task, handler: write, retry: { attempts: 100, delay: 10ms, multiplier: 1 }, next: z }
              z: { type: end }
            """;

    private static final int CALLERS = 4;

    private ShopMain() {}

    /** The store's URL, the shop's name, and how many orders this process is to commit. */
    public static void main(String[] arguments) throws IOException {
        Shop shop = Shop.at(arguments[0], arguments[1], 10);
        Sluice sluice = Sluice.builder()
                .store(shop.store())
                .lease(Duration.ofSeconds(2))
                .pollInterval(Duration.ofMillis(200))
                .concurrency(16)
                .handler("write", task -> {
                    shop.insert(task, task.instanceId() + " " + task.step());
                    if (isUnlucky()) {
                        throw new IllegalStateException("After its write");
                    }
                    return null;
                })
                .start();
        Semaphore toPlace = new Semaphore(Integer.parseInt(arguments[2]));
        for (int i = 0; i < CALLERS; i++) {
            Thread.startVirtualThread(() -> {
                while (toPlace.tryAcquire()) {
                    while (!place(shop, sluice)) {
                        System.out.println("rolled back");
                    }
                    System.out.println("committed");
                }
            });
        }
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    private static boolean place(Shop shop, Sluice sluice) {
        try (Shop.Work work = shop.begin()) {
            InTransaction requests = sluice.within(work.handle());
            String id = requests.start("order", Map.of());
            work.insert(Shop.ORDERS, id);
            requests.sendTo(id, Event.of("paid"));
            if (isUnlucky()) {
                return false;
            }
            work.commit();
            return true;
        }
    }

    private static boolean isUnlucky() {
        return ThreadLocalRandom.current().nextInt(5) == 0;
    }
}
