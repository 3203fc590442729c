package dev.sluice.bpmn.internal.expression;

import dev.sluice.bpmn.internal.expression.Term.Binding;
import dev.sluice.bpmn.internal.expression.Term.Sort;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.List;
import java.util.Map;

/** The methods and functions that models call on plain values. Any other is taken to be a bean's. */
final class Methods {
    private static final Map<String, String> PERIODS = Map.of(
            "Seconds", "PT1S", "Minutes", "PT1M", "Hours", "PT1H", "Days", "P1D", "Weeks", "P7D", "Months", "P1M",
            "Years", "P1Y");

    private Methods() {}

    static Term function(String name, List<Term> arguments) throws NeedsCode {
        return switch (name + "/" + arguments.size()) {
            case "now/0", "dateTime/0" -> Term.atom("now()", Sort.MOMENT);
            case "JSON/1" -> parsed(arguments.getFirst());
            default -> throw new NeedsCode();
        };
    }

    static Term parsed(Term json) {
        Term parsed = Term.call("from json", Sort.ANY, json);
        return json.type() == Sort.TEXT ? parsed : Term.choice(json.isA("string"), parsed, json);
    }

    static Term exists(String variable) {
        return Term.atom("list contains(get entries(variables()).key, " + FeelText.text(variable) + ")", Sort.BOOLEAN);
    }

    static Term ofExecution(String name, List<Term> arguments) throws NeedsCode {
        String variable = arguments.size() == 1 ? arguments.getFirst().literal() : null;
        if (variable != null && name.equals("getVariable")) {
            return Term.atom(FeelText.variable(variable), Sort.ANY);
        }
        if (variable != null && name.equals("hasVariable")) {
            return exists(variable);
        }
        if (arguments.isEmpty() && name.matches("(get)?(?i)(process(Instance)?)?BusinessKey")) {
            return Term.atom("business key()", Sort.ANY);
        }
        throw new NeedsCode();
    }

    static Term of(Term self, String name, List<Term> arguments) throws NeedsCode {
        Term other = arguments.isEmpty() ? Term.NULL : arguments.getFirst();
        if (self.type() == Sort.MOMENT) {
            return ofMoment(self, name, other);
        }
        return switch (name + "/" + arguments.size()) {
            case "equals/1" -> Term.call("is", Sort.BOOLEAN, self, other);
            case "equalsIgnoreCase/1" ->
                Term.call("lower case", Sort.TEXT, self).compare("=", Term.call("lower case", Sort.TEXT, other));
            case "isEmpty/0" -> Term.call("has value", Sort.BOOLEAN, self).not();
            case "size/0" ->
                Term.call(
                        "count",
                        Sort.NUMBER,
                        Term.choice(self.isA("context"), Term.call("get entries", Sort.ANY, self), self));
            case "length/0" -> Term.call("string length", Sort.NUMBER, self);
            case "contains/1" ->
                Term.choice(
                        self.isA("string"),
                        Term.call("contains", Sort.BOOLEAN, self, other),
                        Term.call("list contains", Sort.BOOLEAN, self, other));
            case "startsWith/1" -> Term.call("starts with", Sort.BOOLEAN, self, other);
            case "endsWith/1" -> Term.call("ends with", Sort.BOOLEAN, self, other);
            case "toUpperCase/0" -> Term.call("upper case", Sort.TEXT, self);
            case "toLowerCase/0" -> Term.call("lower case", Sort.TEXT, self);
            case "trim/0" -> Term.call("trim", Sort.TEXT, self);
            case "concat/1" -> self.infix("+", other.asText(), Sort.TEXT, Binding.SUM);
            case "prop/1" ->
                other.literal() == null ? Term.call("get value", Sort.ANY, self, other) : self.field(other.literal());
            case "stringValue/0", "numberValue/0", "boolValue/0", "elements/0" -> self;
            default -> throw new NeedsCode();
        };
    }

    private static Term ofMoment(Term self, String name, Term amount) throws NeedsCode {
        if (name.equals("toDate")) {
            return self;
        }
        String period = PERIODS.get(name.replaceFirst("^(plus|minus)", ""));
        if (period == null) {
            throw new NeedsCode();
        }
        Term span = Term.call("duration", Sort.ANY, Term.text(period))
                .infix("*", amount.asNumber(), Sort.ANY, Binding.PRODUCT);
        return self.infix(name.startsWith("plus") ? "+" : "-", span, Sort.MOMENT, Binding.SUM);
    }
}
