package dev.sluice.internal.api;

import dev.sluice.Exchange;
import dev.sluice.Exchange.Receipt;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.SluiceException;
import dev.sluice.TaskAnswer;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.runtime.dispatch.Handover;
import dev.sluice.internal.runtime.dispatch.Handovers;
import dev.sluice.internal.runtime.dispatch.Workers;
import dev.sluice.internal.store.task.Lease;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out an {@link Exchange}. Its answers are decided side by side, so they share reads and commits. */
final class Exchanges {
    private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);

    private final Caller caller;
    private final TasksApi tasks;

    Exchanges(Caller caller, TasksApi tasks) {
        this.caller = caller;
        this.tasks = tasks;
    }

    Exchange.Result carryOut(Exchange request) {
        check(request);
        // Leases go first, so that none runs out behind a slow answer.
        List<Receipt> leases = request.leases().isEmpty()
                ? List.of()
                : extend(request.leases(), caller.millis("lease", request.extension(), 1));
        Fetch fetch = request.fetch();
        if (fetch == null || request.answers().isEmpty()) {
            return new Exchange.Result(
                    record(request.answers(), tasks), leases, fetch == null ? List.of() : fetchOrNone(fetch));
        }
        Handovers handovers = caller.node().handovers;
        Handover handover = handovers.begin(fetch, tasks::isOfWorkersFlow);
        List<Receipt> answers = record(request.answers(), new TasksApi(caller, handover));
        List<Workers.Leased> next = caller.holding(hold -> handovers.fetchAfter(handover, hold));
        return new Exchange.Result(
                answers, leases, next.stream().map(TasksApi::show).toList());
    }

    private void check(Exchange request) {
        if (Math.max(request.answers().size(), request.leases().size()) > Pages.LARGEST) {
            throw Rejections.badRequest("An exchange takes at most " + Pages.LARGEST + " answers and as many leases");
        }
        Fetch fetch = request.fetch();
        if (fetch != null) {
            tasks.check(fetch);
            if (!fetch.waitUpTo().isZero()) {
                throw Rejections.badRequest("The fetch of an exchange cannot wait. To wait for tasks, fetch alone");
            }
        }
    }

    private List<Receipt> record(List<TaskAnswer> answers, TasksApi tasks) {
        return each(answers, TaskAnswer::id, answer -> record(answer, tasks));
    }

    private static void record(TaskAnswer answer, TasksApi tasks) {
        switch (answer) {
            case TaskAnswer.Completed done -> tasks.complete(done.id(), done.token(), done.variables());
            case TaskAnswer.Failed failed -> tasks.fail(failed.id(), failed.token(), failed.message());
            case TaskAnswer.Raised raised -> tasks.fail(raised.id(), raised.token(), raised.error());
        }
    }

    private List<Receipt> extend(List<Exchange.Lease> leases, long millis) {
        List<Receipt> checked =
                each(leases, Exchange.Lease::id, lease -> tasks.requireLease(lease.id(), lease.token()));
        List<Lease> held = IntStream.range(0, leases.size())
                .filter(index -> checked.get(index).failure() == null)
                .mapToObj(leases::get)
                .map(lease -> new Lease(lease.id(), lease.token()))
                .distinct()
                .toList();
        long until = caller.node().now() + millis;
        Set<String> renewed = held.isEmpty() ? Set.of() : caller.node().workers.extend(held, until);
        caller.node()
                .permits
                .extend(
                        held.stream()
                                .filter(lease -> renewed.contains(lease.taskId()))
                                .toList(),
                        until);
        return checked.stream()
                .map(receipt -> receipt.failure() != null || renewed.contains(receipt.id())
                        ? receipt
                        : new Receipt(receipt.id(), Rejections.leaseLost(receipt.id())))
                .toList();
    }

    /** The leases are extended by now, and the worker must hear of that. */
    private List<FetchedTask> fetchOrNone(Fetch fetch) {
        try {
            return tasks.fetch(fetch);
        } catch (SluiceException e) {
            LOG.debug("The fetch of an exchange failed, and gives no tasks", e);
            return List.of();
        }
    }

    private <T> List<Receipt> each(List<T> items, Function<T, String> idOf, Consumer<T> work) {
        Receipt[] receipts = new Receipt[items.size()];
        caller.node().threads.forEach(IntStream.range(0, items.size()).boxed().toList(), index -> {
            T item = items.get(index);
            try {
                work.accept(item);
                receipts[index] = new Receipt(idOf.apply(item), null);
            } catch (RuntimeException e) {
                receipts[index] = new Receipt(idOf.apply(item), e);
            }
        });
        return List.of(receipts);
    }
}
