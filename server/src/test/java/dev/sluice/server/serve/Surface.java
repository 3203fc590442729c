package dev.sluice.server.serve;

import dev.sluice.Limits;
import dev.sluice.server.cli.SluiceCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** All that a script or a deployment can say to {@code sluice}, a line for each thing. It also runs on the last release. */
final class Surface {
    private static final String DEMAND = " demands ";

    private Surface() {}

    public static void main(String[] arguments) {
        lines().forEach(System.out::println);
    }

    static List<String> lines() {
        List<String> lines = new ArrayList<>();
        addCommand(lines, new CommandLine(new SluiceCommand()).getCommandSpec());
        Stream.concat(
                        Setting.ALL.stream(),
                        Stream.of(Section.values())
                                .flatMap(section ->
                                        section.fields().stream().map(field -> section.setting("name", field))))
                .forEach(setting -> {
                    lines.add("setting " + setting.name() + " as " + setting.variable());
                    if (setting.isList()) {
                        lines.add("setting " + setting.name() + " takes several");
                    }
                });
        for (Limits.Name limit : Limits.Name.values()) {
            lines.add("limit " + limit + " is " + Limits.defaults().get(limit));
        }
        return lines;
    }

    /** What could be said and no longer can, and what must now be said to a command that was there before. */
    static List<String> breaks(List<String> before, List<String> after) {
        return Stream.concat(
                        before.stream().filter(line -> !line.contains(DEMAND) && !after.contains(line)),
                        after.stream()
                                .filter(line -> line.contains(DEMAND) && !before.contains(line))
                                .filter(line -> before.contains(line.substring(0, line.indexOf(DEMAND)))))
                .toList();
    }

    private static void addCommand(List<String> lines, CommandSpec command) {
        String name = command.qualifiedName();
        lines.add(name);
        command.options()
                .forEach(option ->
                        Stream.of(option.names()).forEach(spelling -> addArgument(lines, name, spelling, option)));
        command.positionalParameters()
                .forEach(parameter ->
                        addArgument(lines, name, "#" + parameter.index().min(), parameter));
        command.subcommands().values().forEach(inner -> addCommand(lines, inner.getCommandSpec()));
    }

    private static void addArgument(List<String> lines, String command, String name, ArgSpec argument) {
        String use = command + " " + name;
        lines.add(use + (argument.isOption() && argument.arity().min() == 0 ? " alone" : " VALUE"));
        if (argument.isMultiValue()) {
            lines.add(use + " takes several");
        }
        if (!argument.splitRegex().isEmpty()) {
            lines.add(use + " splits at " + argument.splitRegex());
        }
        if (argument.defaultValue() != null) {
            lines.add(use + " is by default " + argument.defaultValue());
        }
        if (argument.completionCandidates() != null) {
            argument.completionCandidates().forEach(choice -> lines.add(use + " " + choice));
        }
        if (argument.required()) {
            lines.add(command + DEMAND + name);
        }
    }
}
