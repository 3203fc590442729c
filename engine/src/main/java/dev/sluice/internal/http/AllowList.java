package dev.sluice.internal.http;

import dev.sluice.internal.state.GrantList;
import java.net.URI;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The hosts that {@code http} steps may call: {@code host} for ports 80 and 443, or {@code host:port}. */
public final class AllowList {
    private final Set<String> entries;

    public AllowList(Collection<String> entries) {
        this.entries =
                entries.stream().map(host -> host.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    }

    public boolean allows(URI target) {
        boolean usualPort = portOf(target) == 80 || portOf(target) == 443;
        return entries.contains(addressOf(target)) || (usualPort && entries.contains(hostOf(target)));
    }

    /** To a flow, a host that is granted to others is one that is not on the list. */
    public static boolean isGranted(GrantList.Allowance allowance, URI target) {
        return allowance.hasHost(hostOf(target), addressOf(target));
    }

    public static String addressOf(URI target) {
        return hostOf(target) + ":" + portOf(target);
    }

    private static String hostOf(URI target) {
        return target.getHost().toLowerCase(Locale.ROOT);
    }

    private static int portOf(URI target) {
        return target.getPort() != -1 ? target.getPort() : target.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }
}
