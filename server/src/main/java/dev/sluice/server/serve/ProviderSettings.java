package dev.sluice.server.serve;

import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Reach;
import dev.sluice.server.access.Access;
import dev.sluice.server.access.OidcSettings;
import dev.sluice.server.access.Role;
import dev.sluice.server.wire.Scalars;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The settings of single sign-on. */
final class ProviderSettings {
    private ProviderSettings() {}

    static Optional<OidcSettings> read(Settings settings) {
        Optional<String> issuer = settings.get(Setting.OIDC_ISSUER, ProviderSettings::url);
        List<String> rules = settings.entries(Section.ACCESS);
        if (issuer.isEmpty()) {
            Stream.concat(
                            Setting.ALL.stream()
                                    .filter(setting -> setting.name().startsWith("oidc.")),
                            rules.stream()
                                    .flatMap(rule -> Section.ACCESS.fields().stream()
                                            .map(field -> Section.ACCESS.setting(rule, field))))
                    .filter(settings::has)
                    .findFirst()
                    .ifPresent(setting -> {
                        throw settings.refusal(setting, "this needs oidc.issuer");
                    });
            return Optional.empty();
        }
        Optional<OidcSettings.Client> client = text(settings, Setting.OIDC_CLIENT_ID)
                .map(id -> new OidcSettings.Client(
                        id,
                        text(settings, Setting.OIDC_CLIENT_SECRET)
                                .orElseThrow(() ->
                                        settings.refusal(Setting.OIDC_CLIENT_ID, "this needs oidc.clientSecret"))));
        Optional<String> audience = text(settings, Setting.OIDC_AUDIENCE);
        if (client.isEmpty() && audience.isEmpty()) {
            throw settings.refusal(
                    Setting.OIDC_ISSUER, "this needs oidc.clientId for people, oidc.audience for programs, or both");
        } else if (rules.isEmpty()) {
            throw settings.refusal(Setting.OIDC_ISSUER, "nobody would have a role; say under 'access' who has which");
        }
        String groupsClaim = text(settings, Setting.OIDC_GROUPS_CLAIM).orElse("groups");
        return Optional.of(new OidcSettings(
                issuer.get(),
                client.orElse(null),
                audience.orElse(null),
                settings.get(Setting.OIDC_PUBLIC_URL, ProviderSettings::url).orElse(null),
                settings.has(Setting.OIDC_SCOPES)
                        ? all(settings, Setting.OIDC_SCOPES, scope -> scope)
                        : List.of("profile"),
                text(settings, Setting.OIDC_NAME_CLAIM).orElse("preferred_username"),
                groupsClaim,
                rules.stream().map(name -> rule(settings, name, groupsClaim)).toList()));
    }

    private static OidcSettings.Rule rule(Settings settings, String name, String groupsClaim) {
        Setting values = Section.ACCESS.setting(name, "values");
        Setting flows = Section.ACCESS.setting(name, "flows");
        List<Role> roles =
                all(settings, Section.ACCESS.setting(name, "roles"), role -> Scalars.constant(Role.class, role));
        List<String> patterns =
                all(settings, flows, pattern -> Reach.checked(List.of(pattern)).toString());
        if (roles.isEmpty() || (settings.has(flows) && patterns.isEmpty())) {
            throw Rejections.badRequest("access." + name + " needs roles, and its flows cannot be an empty list");
        }
        return new OidcSettings.Rule(
                text(settings, Section.ACCESS.setting(name, "claim")).orElse(groupsClaim),
                settings.has(values) ? all(settings, values, value -> value) : List.of(name),
                new Access.Permit(roles, settings.has(flows) ? new Reach(patterns) : Reach.ALL));
    }

    private static Optional<String> text(Settings settings, Setting setting) {
        return settings.get(setting, String::strip).filter(text -> !text.isEmpty());
    }

    private static <T> List<T> all(Settings settings, Setting setting, Function<String, T> read) {
        List<T> values = new ArrayList<>();
        settings.forEach(setting, text -> values.add(read.apply(text)));
        return values;
    }

    private static String url(String text) {
        if (!text.matches("https?://[^\\s?#/][^\\s?#]*")) {
            throw new IllegalArgumentException("expected a URL such as https://login.example.org");
        }
        return URI.create(text.replaceAll("/+$", "")).toString();
    }
}
