package dev.sluice;

import java.util.List;
import java.util.stream.Collectors;

/** A flow that cannot be published, with all that is wrong with it. */
public final class InvalidFlowException extends SluiceException {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    /** Creates one whose message has a line per problem, each beginning with {@code source}, such as a file's name. */
    public InvalidFlowException(String source, List<Problem> problems) {
        super(
                Code.INVALID_FLOW,
                problems.stream().map(problem -> describe(source, problem)).collect(Collectors.joining("\n")));
        this.problems = List.copyOf(problems);
    }

    public List<Problem> problems() {
        return problems;
    }

    private static String describe(String source, Problem problem) {
        String line = problem.line() > 0 ? ":" + problem.line() : "";
        String path = problem.path().isEmpty() ? "" : " (at " + problem.path() + ")";
        return source + line + ": " + problem.message() + path;
    }
}
