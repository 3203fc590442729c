package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.ACKNOWLEDGED;
import static dev.sluice.acceptance.simulation.Promise.HELD;

import dev.sluice.BusinessError;
import dev.sluice.Exchange;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.TaskAnswer;
import dev.sluice.internal.state.LeftAttempt;
import dev.sluice.internal.store.task.TaskKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Workers and people, who answer external tasks: late, twice, or not at all. */
final class TaskDoers {
    private final World world;
    private final Dice dice;
    private final Checker checker;
    private final List<FetchedTask> fetched = new ArrayList<>();

    TaskDoers(World world, Checker checker) {
        this.world = world;
        this.dice = world.dice;
        this.checker = checker;
    }

    void work(Sluice api) {
        Fetch fetch = Fetch.of("worker", FlowGenerator.TOPIC)
                .max(dice.between(1, 3))
                .lease(Duration.ofSeconds(dice.oneOf(2, 30)));
        long asked = checker.commits();
        List<FetchedTask> tasks = given(api.tasks().fetch(fetch), asked);
        while (!tasks.isEmpty() && dice.chance(0.6)) {
            world.baton.pause();
            tasks = exchange(api, tasks, fetch);
        }
        for (FetchedTask task : tasks) {
            world.baton.pause();
            if (dice.chance(0.7)) {
                answer(api, task.id(), task.token());
            }
        }
    }

    /** Answers all at once, and gives the tasks that come back. */
    private List<FetchedTask> exchange(Sluice api, List<FetchedTask> tasks, Fetch fetch) {
        List<TaskAnswer> answers = tasks.stream().map(this::answerTo).toList();
        long asked = checker.commits();
        Exchange.Result result = api.tasks().exchange(Exchange.of(answers).thenFetch(fetch));
        HELD.require(result.tasks().size() <= fetch.max(), "a worker is given %s", result.tasks());
        List<FetchedTask> next = given(result.tasks(), asked);
        for (int index = 0; index < answers.size(); index++) {
            RuntimeException failure = result.answers().get(index).failure();
            if (failure instanceof SluiceException refusal && Clients.ORDINARY_REFUSALS.contains(refusal.code())) {
                requireRecordedIfLate(
                        answers.get(index).id(), answers.get(index).token(), refusal);
            } else if (failure != null) {
                throw failure;
            } else if (answers.get(index) instanceof TaskAnswer.Completed done) {
                requireStored(done.id() + " " + done.token());
            }
        }
        return next;
    }

    private TaskAnswer answerTo(FetchedTask task) {
        checker.throttles.answering(task.id(), task.token());
        Ledger.Attempt attempt = checker.ledger.answering(task.id(), task.token());
        int roll = dice.between(1, 10);
        if (roll == 1) {
            attempt.fail();
            return new TaskAnswer.Failed(task.id(), task.token(), "It did not work");
        }
        if (roll == 2) {
            attempt.raise();
            return new TaskAnswer.Raised(task.id(), task.token(), new BusinessError(dice.oneOf("declined", "odd")));
        }
        Map<String, Object> variables = Map.of(WorkCheck.COMPLETION, task.id() + " " + task.token());
        attempt.succeed(variables);
        return new TaskAnswer.Completed(task.id(), task.token(), variables);
    }

    /** {@code asked} is the number of commits before the request. */
    private List<FetchedTask> given(List<FetchedTask> tasks, long asked) {
        for (FetchedTask task : tasks) {
            HELD.require(
                    !checker.holds.wasHeldEverSince(asked, task.flow(), task.instanceId()),
                    "task %s was handed to a worker",
                    task.id());
            checker.work.sawKey(task.id(), task.idempotencyKey());
            checker.ledger.fetched(task);
            checker.throttles.fetched(task);
            fetched.add(task);
        }
        return tasks;
    }

    void answer(Sluice api) {
        if (!fetched.isEmpty() && dice.chance(0.3)) {
            FetchedTask task = dice.pick(fetched);
            answer(api, task.id(), task.token());
        } else {
            dice.pickIfAny(checker.tasks(TaskKind.PERSON))
                    .ifPresent(task -> answer(api.actingAs(dice.pick(InboxCheck.PEOPLE)), task.id(), null));
        }
    }

    /** Each worker whose task was taken from it answers after all, to two nodes at once. */
    void answerLateTwice() {
        for (FetchedTask task : fetched) {
            if (world.store.findDocument(LeftAttempt.key(task.id())).isPresent()) {
                world.totals.count("late answers given twice at once");
                world.nodes
                        .subList(0, 2)
                        .forEach(node -> world.baton.spawn(node.name, () -> answerInVain(node.api, task)));
            }
        }
    }

    private void answerInVain(Sluice api, FetchedTask task) {
        checker.throttles.answering(task.id(), task.token());
        try {
            api.tasks().complete(task.id(), task.token(), Map.of(WorkCheck.COMPLETION, task.id() + " " + task.token()));
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.NOT_FOUND && e.code() != SluiceException.Code.LEASE_LOST) {
                throw e;
            }
        }
    }

    private void answer(Sluice api, String task, String token) {
        checker.throttles.answering(task, token);
        int roll = dice.between(1, 10);
        if (roll == 3) {
            hold(api, task, token);
            return;
        }
        Ledger.Attempt attempt = checker.ledger.answering(task, token);
        try {
            switch (roll) {
                case 1 -> {
                    attempt.fail();
                    api.tasks().fail(task, token, "It did not work");
                }
                case 2 -> {
                    attempt.raise();
                    api.tasks().fail(task, token, new BusinessError(dice.oneOf("declined", "odd")));
                }
                default -> complete(api, task, token, attempt);
            }
        } catch (SluiceException e) {
            requireRecordedIfLate(task, token, e);
            throw e;
        }
    }

    private void requireRecordedIfLate(String task, String token, SluiceException refusal) {
        Promise.UNDONE.require(
                refusal.code() != SluiceException.Code.NOT_FOUND
                        || world.store
                                .findTask(task)
                                .filter(row -> token != null
                                        && token.equals(row.state().token()))
                                .isEmpty(),
                "the late answer for %s is not recorded",
                task);
    }

    private void hold(Sluice api, String task, String token) {
        if (token != null) {
            api.tasks().extend(task, token, Duration.ofSeconds(20));
        } else if (dice.chance(0.7)) {
            api.tasks().claim(task, dice.oneOf("clerk", "manager"));
        } else if (dice.chance(0.3)) {
            api.tasks().reassign(task, dice.oneOf("clerk", "manager"));
        } else {
            api.tasks().unclaim(task);
        }
    }

    private void complete(Sluice api, String task, String token, Ledger.Attempt attempt) {
        String signature = task + " " + (token == null ? dice.oneOf("clerk", "manager") : token);
        Map<String, Object> variables = Map.of(WorkCheck.COMPLETION, signature);
        attempt.succeed(variables);
        if (token == null) {
            api.tasks().complete(task, variables);
        } else {
            api.tasks().complete(task, token, variables);
        }
        requireStored(signature);
    }

    private void requireStored(String signature) {
        ACKNOWLEDGED.require(checker.work.hasCompletion(signature), "the completion %s is not stored", signature);
    }
}
